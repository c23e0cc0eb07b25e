import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import { ecosystem, type Files, json, kitFiles, namesOf, pathsOf, refusal, skillsNamed } from "./samples.fixture.js"

const installed = async (files: Files, options = {}) => {
  const library = await openLibrary()
  return { library, report: await library.add({ source: scratch(files), ...options }) }
}

describe("an ecosystem plugin", () => {
  it.each([".codex-plugin/", ".claude-plugin/", ".cursor-plugin/", ".github/plugin/", ""])(
    "is found by %splugin.json",
    async (folder) => {
      const { library } = await installed({
        [`${folder}plugin.json`]: json({ name: "tools" }),
        ...skillsNamed("a", "b"),
      })
      expect(await library.pluginList()).toMatchObject([
        { id: "tools", version: null, enabled: true, assets: [{ name: "a" }, { name: "b" }] },
      ])
    },
  )

  it("is one plugin under several manifests, whose skills add to skills/", async () => {
    const { report } = await installed(
      ecosystem(
        "tools",
        {
          ".cursor-plugin/plugin.json": json({ name: "tools", version: 2, skills: "./more/" }),
          "more/b/SKILL.md": skillText("b"),
          "c/SKILL.md": skillText("c"),
          ...skillsNamed("a"),
        },
        { skills: [".\\c", "./gone", "../up"] },
      ),
    )
    expect(report).toMatchObject({
      plugins: [{ id: "tools", version: "2" }],
      skipped: [{ path: "gone" }, { path: "../up" }],
    })
    expect(namesOf(report.skills)).toEqual(["a", "b", "c"])
  })

  it("reads a manifest as editors save it", async () => {
    const manifest = `\ufeff${json({ name: " My Cafe\u0301 ", description: null }).replaceAll("\n", "\r\n")}`
    const { report } = await installed({ ".claude-plugin/plugin.json": manifest, ...skillsNamed("a") })
    expect(report).toMatchObject({ plugins: [{ id: "my-caf\u00e9" }], warnings: [{ code: "name-changed" }] })
  })

  it("is refused for a manifest that cannot be read", async () => {
    const files = { ".claude-plugin/plugin.json": Buffer.from('\ufeff{"name":"x"}', "utf16le"), ...skillsNamed("a") }
    await expect(installed(files)).rejects.toMatchObject(refusal("invalid-plugin", "UTF-8"))
  })

  it("brings commands, named by file, and renames one beside its own skill without asking", async () => {
    const { library } = await installed(
      ecosystem("tools", {
        ...skillsNamed("ship"),
        "commands/ship.md": "# Ship it\nNow.",
        "commands/check.md": "---\nname: other\ndescription: Checks.\n---\nCheck.",
      }),
    )
    expect((await library.list()).map(({ name, kind, description }) => [name, kind, description])).toEqual([
      ["check", "command", "Checks."],
      ["ship", "skill", "Does ship work."],
      ["tools-ship", "command", "Ship it"],
    ])
    expect(namesOf((await library.index({})).skills)).toEqual(["ship"])
  })

  it("lists all that it does not import", async () => {
    const { library, report } = await installed(
      ecosystem(
        "tools",
        {
          ...kitFiles,
          "skills/bad/SKILL.md": "No frontmatter",
          "presets/bad.json": "{}",
          "hooks/run.sh": "",
          "agents/a.md": "",
          ".app.json": "{}",
          "settings.json": "{}",
          "commands/deep/x.md": "X",
        },
        { mcpServers: { a: { command: "x" } } },
      ),
    )
    const left = [
      ".app.json",
      "agents",
      "commands/deep/x.md",
      "hooks",
      "plugin.json#mcpServers",
      "presets/bad.json",
      "settings.json",
      "skills/bad",
    ]
    expect(pathsOf(report.skipped)).toEqual(left)
    const shown = await library.pluginShow({ id: "tools" })
    expect(pathsOf(shown.skipped)).toEqual(left)
    expect(pathsOf(shown.files)).toEqual(Object.keys(kitFiles).sort())
  })

  const root = "$".concat("{CLAUDE_PLUGIN_ROOT}")
  const referring = ecosystem("tools", {
    "skills/a/SKILL.md": skillText(
      "a",
      `See [it](../../GUIDE.md#top), [that](<../../two words.md>), ../../ and ${root}/hooks/on.sh.`,
    ),
    "commands/go.md": `Run "${root}/bin/go.sh" with [forms](${root}/forms/).`,
    "GUIDE.md": "More in [terms](docs/terms.md).",
    "two words.md": "",
    "docs/terms.md": "Back to the [guide](../GUIDE.md).",
    "docs/unmentioned.md": "",
    "forms/a.txt": "",
    "bin/go.sh": "",
    "hooks/on.sh": "",
  })
  const data = ["GUIDE.md", "commands/go.md", "docs/terms.md", "forms/a.txt", "skills/a/SKILL.md", "two words.md"]

  it.each([
    ["keep", [...data, "bin/go.sh"].sort()],
    ["drop", data],
  ])("takes the files its assets refer to, with scripts: %s", async (scripts, paths) => {
    const { library } = await installed(referring, { scripts })
    const shown = await library.pluginShow({ id: "tools" })
    expect([pathsOf(shown.files), shown.scripts]).toEqual([paths, scripts])
  })

  it("needs consent for a script that is only referred to", async () => {
    await expect(installed(referring)).rejects.toMatchObject({
      code: "needs-script-consent",
      details: [{ subject: "plugin tools", note: "bin/go.sh" }],
    })
  })

  it("may take more files than a declared plugin", async () => {
    const many = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`site/${n}.txt`, ""]))
    const { library } = await installed(
      ecosystem("tools", { "skills/a/SKILL.md": skillText("a", "Read ../../site"), ...many }),
    )
    expect((await library.pluginShow({ id: "tools" })).files).toHaveLength(1001)
  })

  it("may be one skill at its root, which leaves the wiring behind", async () => {
    const { library } = await installed(
      ecosystem("solo", { "SKILL.md": skillText("solo"), "notes.md": "", ".mcp.json": "{}" }),
    )
    expect(pathsOf((await library.show({ name: "solo:solo" })).files)).toEqual(["SKILL.md", "notes.md"])
  })

  it("is not made of a skill by another program's plugin.json", async () => {
    const { report } = await installed({ "SKILL.md": skillText("solo"), "plugin.json": json({ type: "panel" }) })
    expect(report).toMatchObject({ plugins: [], skills: [{ name: "solo" }] })
  })

  it("is refused under --strict", async () => {
    await expect(installed(ecosystem("tools", skillsNamed("a")), { strict: true })).rejects.toMatchObject(
      refusal("invalid-plugin", "strict mode"),
    )
  })
})
