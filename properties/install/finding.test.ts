import { mkdirSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import {
  declared,
  ecosystem,
  type Files,
  idsOf,
  json,
  namesOf,
  pathsOf,
  refusal,
  skillsNamed,
  under,
  zipOf,
} from "./samples.fixture.js"

const add = async (files: Files, options = {}) => (await openLibrary()).add({ source: scratch(files), ...options })
const adapted = (...folders: string[]) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/notes/SKILL.md`, skillText("notes", `For ${folder}.`)]))
const codesOf = ({ warnings }) => warnings.map(({ code }) => code)

describe("a skill that a source repeats", () => {
  it.each([
    [[".cursor/skills", ".claude/skills", ".agents/skills"], ".agents/skills"],
    [[".cursor/skills", "dist/claude/.claude/skills"], "dist/claude/.claude/skills"],
    [[".cursor/skills", ".pi/skills"], ".pi/skills"],
    [[".agents/skills", "a/long/way/to/the/source"], "a/long/way/to/the/source"],
  ])("among %j is taken from %s, and needs no selection", async (folders, taken) => {
    for (const options of [{}, { all: true }, { skills: ["notes"] }, { list: true }]) {
      const { skills, skipped } = await add(adapted(...folders), options)
      expect(pathsOf(skills)).toEqual([`${taken}/notes`])
      expect(skipped).toHaveLength(folders.length - 1)
    }
  })

  it("is taken from the folder of the one agent named, and the others are reported in one line", async () => {
    const source = scratch(adapted(".agents/skills", ".claude/skills", ".cursor/skills"))
    const taken = async (...agents) => (await newUser().json(["add", source, "-l", "-a", ...agents])).skills[0].path
    expect(await taken("cursor")).toBe(".cursor/skills/notes")
    expect(await taken("cursor", "claude-code")).toBe(".agents/skills/notes")
    const { stderr } = await newUser().run(["add", source])
    expect(stderr).toMatch(/\.claude\/skills\/notes, \.cursor\/skills\/notes: .+ once\.\n/)
  })

  it("is a plugin's before all others", async () => {
    const files = {
      ...adapted(".claude/skills", ".cursor/skills", "src"),
      ...under("kit", ecosystem("kit", adapted("skills"))),
    }
    expect((await add(files, { all: true })).skills).toMatchObject([{ name: "notes", plugin: "kit" }])
  })

  it("is taken from elsewhere if the preferred copy cannot be", async () => {
    const broken = { ...adapted(".cursor/skills"), ".agents/skills/notes/SKILL.md": "---\nname: notes\n---\n" }
    expect(pathsOf((await add(broken, { all: true })).skills)).toEqual([".cursor/skills/notes"])
    const files = { ...skillsNamed("a"), ...under("kit", ecosystem("kit", skillsNamed("a"))) }
    expect(pathsOf((await add(files, { all: true, strict: true })).skills)).toEqual(["skills/a"])
  })

  it("comes with one of two plugins, and the other is unchanged when added by itself", async () => {
    const library = await openLibrary()
    const source = scratch({
      ...under("a", ecosystem("aa", skillsNamed("shared"))),
      ...under("b", ecosystem("bb", skillsNamed("shared", "own"))),
      ...under("c", ecosystem("cc", skillsNamed("shared"))),
    })
    const { skills, plugins } = await library.add({ source, all: true })
    expect([namesOf(skills), idsOf(plugins)]).toEqual([
      ["own", "shared"],
      ["aa", "bb", "cc"],
    ])
    expect((await library.add({ source, plugins: ["bb"] })).plugins).toMatchObject([{ outcome: "unchanged" }])
  })

  it("may be the root, whose README does not make it another", async () => {
    const files = { "SKILL.md": skillText("a"), "README.md": "", ...skillsNamed("a", "b") }
    expect(pathsOf((await add(files, { all: true })).skills)).toEqual(["", "skills/b"])
  })

  it.each([
    adapted("a", "b"),
    adapted("a/.claude/skills", "b/.claude/skills"),
    adapted("skills/.curated", "skills/.experimental"),
    { "a/SKILL.md": skillText("same"), "a/x.md": "1", "b/SKILL.md": skillText("same"), "b/x.md": "2" },
  ])("is not any skill of the same name: %#", async (files) => {
    await expect(add(files, { all: true })).rejects.toMatchObject({ code: "name-taken" })
  })
})

describe("a SKILL.md at the root", () => {
  const files = { "SKILL.md": skillText("router"), "guide.md": "", "plan/SKILL.md": skillText("plan"), "plan/x.md": "" }
  const filesOf = async (options) => {
    const library = await openLibrary()
    const { skills } = await library.add({ source: scratch(files), ...options })
    const shown = await Promise.all(skills.map(({ name }) => library.show({ name })))
    return Object.fromEntries(shown.map(({ name, files }) => [name, pathsOf(files)]))
  }

  it("is one skill with all its files when nothing is selected", async () => {
    expect(await filesOf({})).toEqual({ router: Object.keys(files).sort() })
    expect(codesOf(await add(files, { dryRun: true }))).toEqual(["skills-below-root"])
  })

  it("hides nothing from a selection or a list", async () => {
    expect(await filesOf({ all: true })).toEqual({ router: ["SKILL.md", "guide.md"], plan: ["SKILL.md", "x.md"] })
    expect(await filesOf({ skills: ["plan"] })).toEqual({ plan: ["SKILL.md", "x.md"] })
    expect(namesOf((await add(files, { list: true })).skills)).toEqual(["plan", "router"])
  })

  it("is a skill of the plugin there, beside those in skills/", async () => {
    const { skills } = await add(ecosystem("kit", { "SKILL.md": skillText("router"), ...skillsNamed("a") }))
    expect(skills).toMatchObject([
      { name: "router", plugin: "kit" },
      { name: "a", plugin: "kit" },
    ])
  })
})

describe("a manifest that lists its skills", () => {
  const skills = {
    ...skillsNamed("direct"),
    "skills/live/a/SKILL.md": skillText("a"),
    "skills/old/b/SKILL.md": skillText("b"),
    "skills/old/c/SKILL.md": skillText("c"),
  }
  const files = ecosystem("kit", skills, { skills: ["./skills/live/a"] })

  it("gives those and the children of skills/, and says how to take the rest", async () => {
    for (const flags of [[], ["-p", "kit"]]) {
      const { skills, skipped } = await newUser().json(["add", scratch(files), ...flags])
      expect([namesOf(skills), pathsOf(skipped)]).toEqual([
        ["a", "direct"],
        ["skills/old/b", "skills/old/c"],
      ])
      expect(skipped[0].reason).toMatch(/^2 more skills lie outside the plugin.+--skill b c\..+--all/)
    }
    expect((await add(files, { all: true })).skills).toHaveLength(4)
  })

  it("gives all of skills/ where it has no list", async () => {
    expect((await add(ecosystem("kit", skills))).skills).toHaveLength(4)
  })
})

describe.each([
  ["a folder", (files) => ({ source: scratch(files) })],
  ["an archive", (files) => ({ upload: { name: "kit.zip", bytes: zipOf(under("kit", files)) } })],
])("in %s", (_, sourceOf) => {
  const addFrom = async (files: Files, options = {}) => (await openLibrary()).add({ ...sourceOf(files), ...options })
  const clash = { "A.md": "", "a.md": "" }

  it("paths that differ by case refuse the skill or declared plugin that holds them, and nothing else", async () => {
    const files = { ...skillsNamed("bad", "good"), ...under("skills/bad", clash), ...under(".github", clash) }
    for (const source of [files, ecosystem("kit", files)]) {
      const { skills, skipped } = await addFrom(source, { all: true })
      expect([namesOf(skills), pathsOf(skipped)]).toEqual([["good"], ["skills/bad"]])
    }
    await expect(addFrom(declared({ ...skillsNamed("a"), ...clash }))).rejects.toMatchObject(
      refusal("unsafe-path", "A.md and a.md"),
    )
  })

  it("an LFS pointer and a name that Windows cannot hold draw warnings", async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`
    const files = { "SKILL.md": skillText("a"), "logo.png": pointer, "aux.md": "", "a:b": "", "auxiliary.md": "" }
    expect((await addFrom(files)).warnings).toMatchObject([
      refusal("lfs-pointer", "logo.png"),
      refusal("windows-name", "a:b, aux.md."),
    ])
    await expect(addFrom({ "SKILL.md": pointer })).rejects.toMatchObject(refusal("invalid-skill", "Git LFS"))
    const { problems } = await (await openLibrary()).validate({ path: scratch(files) })
    expect(problems.map(({ code }) => code)).toEqual(["lfs-pointer", "windows-name", "thin-description"])
  })
})

it("says what is left out of a Gemini extension", async () => {
  const extension = {
    "gemini-extension.json": json({ name: "kit", mcpServers: { a: {} } }),
    "GEMINI.md": "",
    "commands/a/b.toml": "",
  }
  const said = "GEMINI.md, 1 TOML command, MCP servers"
  expect((await add({ ...extension, ...skillsNamed("a") })).warnings).toMatchObject([refusal("gemini-extension", said)])
  await expect(add(extension)).rejects.toMatchObject({ details: [{ note: expect.stringContaining(said) }] })
})

it("skips a plugin's skill for a link to nothing, and reports a link where a skill should be", async () => {
  const source = scratch(under("kit", ecosystem("kit", skillsNamed("bad", "good"))))
  for (const path of ["kit/skills/bad/x.md", "kit/NOTES.md", "skills/linked"]) {
    mkdirSync(dirname(join(source, path)), { recursive: true })
    symlinkSync("gone", join(source, path))
  }
  const { skills, skipped } = await (await openLibrary()).add({ source, all: true })
  expect([namesOf(skills), pathsOf(skipped)]).toEqual([["good"], ["kit/NOTES.md", "kit/skills/bad", "skills/linked"]])
})

it("names the shared files that a plugin's skill loses by coming alone", async () => {
  const text = skillText("a", "Read $CLAUDE_PLUGIN_ROOT/forms, ../../GUIDE.md and [this](own.md).")
  const files = { "skills/a/SKILL.md": text, "skills/a/own.md": "", "forms/x.txt": "", "GUIDE.md": "" }
  expect((await add(under("kit", ecosystem("kit", files)), { skills: ["a"] })).warnings).toMatchObject([
    { message: expect.stringContaining("kit/forms, kit/GUIDE.md."), remedies: [{ input: { plugins: ["kit"] } }] },
  ])
})
