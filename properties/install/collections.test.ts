import { symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import {
  ecosystem,
  idsOf,
  json,
  marketplace,
  namesOf,
  pathsOf,
  refusal,
  skillsNamed,
  under,
} from "./samples.fixture.js"

const addAll = async (files: Parameters<typeof scratch>[0], options = {}) =>
  (await openLibrary()).add({ source: scratch(files), all: true, ...options })

describe("a folder of skills", () => {
  it("needs a selection once it holds several", async () => {
    const [library, source] = [await openLibrary(), scratch(skillsNamed("a", "b"))]
    await expect(library.add({ source })).rejects.toMatchObject({
      code: "needs-selection",
      remedies: expect.arrayContaining([expect.objectContaining({ input: { all: true } })]),
    })
    await expect(library.add({ source, skills: ["aa"] })).rejects.toMatchObject(
      refusal("not-found", 'Did you mean "a"'),
    )
    expect(namesOf((await library.add({ source, skills: ["b"] })).skills)).toEqual(["b"])
  })

  it("reports an unusable skill and takes the rest, but refuses one that was named", async () => {
    const files = { ...skillsNamed("good"), "deep/er/bad/SKILL.md": "---\nname: bad\n---\n" }
    const { skills, skipped } = await addAll(files)
    expect(namesOf(skills)).toEqual(["good"])
    expect(skipped).toEqual([
      { name: "bad", path: "deep/er/bad", reason: expect.stringContaining("description"), unusable: true },
    ])
    await expect(addAll(files, { skills: ["bad"] })).rejects.toMatchObject(
      refusal("invalid-skill", "deep/er/bad/SKILL.md:1"),
    )
  })

  it("keeps a SKILL.md or a manifest below a skill as that skill's file", async () => {
    const library = await openLibrary()
    await library.add({
      source: scratch({ "SKILL.md": skillText("outer"), ...under("sample", ecosystem("inner", skillsNamed("x"))) }),
    })
    expect(namesOf(await library.list())).toEqual(["outer"])
    expect((await library.show({ name: "outer" })).files).toHaveLength(3)
  })

  it("gives a contested name to the first in path order", async () => {
    const files = {
      "b/SKILL.md": skillText("same"),
      ...under("a", ecosystem("first", { "skills/same/SKILL.md": skillText("same", "First") })),
      ...under("c", ecosystem("last", { "skills/same/SKILL.md": skillText("same", "Last") })),
    }
    const { skills } = await addAll(files, { onConflict: "rename" })
    expect(Object.fromEntries(skills.map(({ path, name }) => [path, name]))).toEqual({
      "a/skills/same": "same",
      b: "same-2",
      "c/skills/same": "last-same",
    })
  })

  it("holds each skill to the limits by itself", async () => {
    const many = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`skills/big/${n}.txt`, ""]))
    const { skills, skipped } = await addAll({ ...skillsNamed("big", "small"), ...many })
    expect(namesOf(skills)).toEqual(["small"])
    expect(skipped[0].reason).toContain("5,000 files")
  })

  it("refuses a source with nothing in it", async () => {
    await expect(addAll({ "README.md": "Hello" })).rejects.toMatchObject(refusal("nothing-to-add", "SKILL.md"))
  })

  it("changes nothing when added again, renames included", async () => {
    const library = await openLibrary()
    const source = scratch({
      "a/SKILL.md": skillText("same"),
      "b/SKILL.md": skillText("same", "Other"),
      ...under("p", ecosystem("p1", { "skills/same/SKILL.md": skillText("same", "Third") })),
    })
    await library.add({ source, all: true, onConflict: "rename" })
    const before = await library.log({ limit: 0 })
    const again = await library.add({ source, all: true })
    expect(again.skills.map(({ name, outcome }) => `${name} ${outcome}`).sort()).toEqual([
      "p1-same unchanged",
      "same unchanged",
      "same-2 unchanged",
    ])
    expect(await library.log({ limit: 0 })).toEqual(before)
  })
})

describe("a marketplace", () => {
  it("takes listed and unlisted plugins and loose skills, and reports the rest", async () => {
    const { plugins, skills, skipped, remote } = await addAll({
      ...ecosystem("the-repository", {}),
      ...marketplace(
        { name: "bare", source: "./bare" },
        { name: "gone", source: { source: "local", path: "./gone" } },
        { name: "hollow", source: { source: "url", url: "./hollow" } },
        { name: "far", source: { source: "github", repo: "some/where" } },
        { name: "packaged", source: { source: "npm", package: "x" } },
        { name: "outside", source: "../outside" },
        "not an entry",
      ),
      ...under("bare", skillsNamed("one")),
      ...under("hollow", ecosystem("hollow", { ".mcp.json": "{}" })),
      ...under("unlisted", ecosystem("unlisted", skillsNamed("two"))),
      ...skillsNamed("loose"),
    })
    expect(idsOf(plugins)).toEqual(["bare", "unlisted"])
    expect(skills.map(({ name, plugin }) => [name, plugin])).toEqual([
      ["one", "bare"],
      ["two", "unlisted"],
      ["loose", undefined],
    ])
    expect(pathsOf(skipped)).toEqual(["entry 7", "far", "gone", "hollow", "outside", "packaged"])
    expect(idsOf(remote)).toEqual(["far"])
  })

  it.each(["npm", "command"])("refuses a %s source by name", async (kind) => {
    const files = marketplace({ name: "x1", source: { source: kind } })
    await expect(addAll(files, { plugins: ["x1"] })).rejects.toMatchObject(
      refusal("invalid-plugin", `"${kind}" sources`),
    )
  })

  it("makes a root entry's list of skills its whole content", async () => {
    const { skills, commands } = await addAll({
      ...marketplace(
        { name: "left", source: "./", skills: ["./skills/a"] },
        { name: "right", source: "./", skills: ["./skills/b"] },
      ),
      ...skillsNamed("a", "b", "c"),
      "commands/go.md": "Go.",
    })
    expect(skills.map(({ name, plugin }) => [name, plugin])).toEqual([
      ["a", "left"],
      ["b", "right"],
      ["c", undefined],
    ])
    expect(commands).toEqual([])
  })

  it("cannot multiply a source past the limits by listing its files again and again", async () => {
    const many = Object.fromEntries(Array.from({ length: 999 }, (_, n) => [`skills/big/${n}.txt`, ""]))
    const entries = Array.from({ length: 51 }, (_, n) => ({ name: `copy-${n}`, source: "./", skills: "skills" }))
    await expect(addAll({ ...marketplace(...entries), ...skillsNamed("big"), ...many })).rejects.toMatchObject(
      refusal("too-large", "50,000"),
    )
  })

  it("merges files by name, a local entry winning", async () => {
    const { plugins, remote } = await addAll({
      ...marketplace({ name: "both", source: { source: "github", repo: "some/where" } }),
      ".agents/plugins/marketplace.json": json({
        metadata: { pluginRoot: "./plugins" },
        plugins: [{ name: "both", source: "both" }],
      }),
      ...under("plugins/both", skillsNamed("a")),
    })
    expect([idsOf(plugins), remote]).toEqual([["both"], []])
  })

  it("goes on without a file that is not JSON, and names its line", async () => {
    const { skills, skipped } = await addAll({
      ".claude-plugin/marketplace.json": '{\n"plugins": [],\n}',
      ...skillsNamed("a", "b"),
    })
    expect(skills).toHaveLength(2)
    expect(skipped[0].reason).toContain("marketplace.json:3 is not valid JSON")
  })

  it("lets -s take one skill out of a plugin, by a name that is clear", async () => {
    const library = await openLibrary()
    const text = skillText("same", "See [this](../../GUIDE.md).")
    const source = scratch({
      ...under("a", ecosystem("aa", skillsNamed("same"))),
      ...under("b", ecosystem("bb", { "skills/same/SKILL.md": text, "GUIDE.md": "" })),
    })
    await expect(library.add({ source, skills: ["same"] })).rejects.toMatchObject({
      code: "needs-selection",
      details: [{ subject: "aa:same" }, { subject: "bb:same" }],
    })
    const { warnings } = await library.add({ source, skills: ["bb:same"] })
    expect(warnings).toMatchObject([{ code: "missing-companions", message: expect.stringContaining("b/GUIDE.md") }])
    expect(await library.list()).toMatchObject([{ name: "same", source: "imported" }])
  })
})

describe("a symlink", () => {
  it("is read as its target inside the source, and refuses only its holder when it leaves", async () => {
    const source = scratch({
      ...under("in", ecosystem("inside", skillsNamed("a"))),
      ...under("out", ecosystem("outside", skillsNamed("b"))),
      "shared.md": "Shared",
    })
    const elsewhere = join(scratch(), "private.md")
    writeFileSync(elsewhere, "Private")
    symlinkSync("../../../shared.md", join(source, "in/skills/a/shared.md"))
    symlinkSync(elsewhere, join(source, "out/notes.md"))
    const library = await openLibrary()
    const { plugins, skipped } = await library.add({ source, all: true })
    expect([idsOf(plugins), pathsOf(skipped)]).toEqual([["inside"], ["out"]])
    expect(pathsOf((await library.show({ name: "a" })).files)).toEqual(["SKILL.md", "shared.md"])
  })
})

describe("a preview", () => {
  it("shows names, conflicts, scripts and what is still to decide, and writes nothing", async () => {
    const library = await openLibrary()
    await library.add({ source: scratch(skillsNamed("a")) })
    const before = await library.log({ limit: 0 })
    const source = scratch({ ...skillsNamed("a", "b"), "skills/b/run.py": "" })
    expect(await library.add({ source, list: true })).toMatchObject({
      skills: [
        { name: "a", outcome: "refused", conflict: expect.stringContaining("taken") },
        { name: "b", scripts: ["run.py"] },
      ],
      needs: ["selection", "scripts", "conflicts"],
    })
    expect(await library.add({ source, dryRun: true, all: true, scripts: "drop", onConflict: "rename" })).toMatchObject(
      {
        skills: [{ name: "a-2" }, { name: "b", scripts: [] }],
        needs: [],
      },
    )
    expect(await library.log({ limit: 0 })).toEqual(before)
  })
})
