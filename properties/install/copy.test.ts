// A copy of a plugin's skill works without its plugin: each path that led to a file still does.

import { join, posix } from "node:path"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { corpus } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { ecosystem, pathsOf } from "./samples.fixture.js"

const ROOT = "$" + "{CLAUDE_PLUGIN_ROOT}"

const exported = async (library, name: string) => {
  const { files } = await library.export({ name, format: "dir" })
  return Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]))
}

it("takes along what it refers to, and nothing else", async () => {
  const library = await openLibrary()
  const body = `See [it](../../CONNECTORS.md#top), \`${ROOT}/docs/\` and [b](../b/SKILL.md). Run "${ROOT}/bin/go.sh".`
  const source = scratch(
    ecosystem("kit", {
      "skills/a/SKILL.md": skillText("a", body),
      "skills/a/references/more.md": "Back to [the top](../SKILL.md), or ../../../CONNECTORS.md.",
      "skills/b/SKILL.md": skillText("b", "[a](../a/SKILL.md)"),
      "skills/c/SKILL.md": skillText("c"),
      "commands/go.md": "Read [this](../CONNECTORS.md).",
      "CONNECTORS.md": "See [terms](<docs/all terms.md>).",
      "docs/all terms.md": "Terms.",
      "bin/go.sh": "true",
    }),
  )
  await library.add({ source, scripts: "keep" })
  expect(await library.copy({ name: "a", to: "mine" })).toMatchObject({ warnings: [] })
  await library.copy({ name: "go", to: "my-go" })
  await library.pluginRemove({ id: "kit" })

  expect(await exported(library, "mine")).toEqual({
    "SKILL.md": expect.stringContaining(
      `See [it](plugin-files/CONNECTORS.md#top), \`plugin-files/docs/\` and [b](plugin-files/skills/b/SKILL.copy.md). Run "\${CLAUDE_SKILL_DIR}/plugin-files/bin/go.sh".`,
    ),
    "references/more.md": "Back to [the top](../SKILL.md), or ../plugin-files/CONNECTORS.md.",
    "plugin-files/CONNECTORS.md": "See [terms](<docs/all terms.md>).",
    "plugin-files/docs/all terms.md": "Terms.",
    "plugin-files/skills/b/SKILL.copy.md": skillText("b", "[a](../../../SKILL.md)"),
    "plugin-files/bin/go.sh": "true",
  })
  expect(await library.show({ name: "my-go" })).toMatchObject({ raw: "Read [this](plugin-files/CONNECTORS.md)." })
  for (const path of ["plugin-files/CONNECTORS.md", "../../CONNECTORS.md", `${ROOT}/CONNECTORS.md`]) {
    expect((await library.readFile({ name: "mine", path })).content).toContain("See [terms]")
  }
})

describe.runIf(corpus).each(["knowledge-work-plugins", "claude-plugins-official", "superpowers", "agents"])(
  "in %s",
  (archive) => {
    const written = /(?<![\w./-])(?:\.\.\/|\$\{CLAUDE_\w+\}\/|plugin-files\/)[\w./-]*\w/g
    const fromRoot = (path: string) => path.replace(/^\$\{\w+\}\//, "")

    it("keeps every path out of a plugin's skill or command", { timeout: 120_000 }, async () => {
      const library = await openLibrary()
      await library.add({ source: join(corpus, `${archive}.zip`), all: true, scripts: "keep", onConflict: "rename" })
      let copied = 0
      for (const { id, assets } of await library.pluginList()) {
        const tree = pathsOf((await library.pluginShow({ id })).files)
        for (const { kind, name, path: place } of assets.filter(({ path }) => path !== undefined)) {
          const paths = (await library.show({ name })).raw.match(written) ?? []
          const home = kind === "command" ? posix.dirname(place) : place
          const targets = paths.map((path) =>
            path.includes("PLUGIN_ROOT") ? fromRoot(path) : posix.join(home, fromRoot(path)),
          )
          const working = targets.filter(
            (target) => tree.includes(target) && !target.startsWith(`${place}/`) && target !== place,
          )
          if (working.length === 0) continue
          const copy = await library.copy({ name, to: `copy-${++copied}` })
          const files = await exported(library, copy.name)
          const leading = files["SKILL.md"]
            .match(written)
            .filter((path) => fromRoot(path).startsWith("plugin-files/") && fromRoot(path) in files)
          expect(leading.length, name).toBe(working.length)
          await library.readFile({ name: copy.name, path: leading[0] })
        }
      }
      expect(copied).toBeGreaterThan(0)
    })
  },
)
