import fc from "fast-check"
import { describe, expect, it, onTestFinished } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { read, snapshot, write } from "../support/folders.js"
import { githubStandIn } from "../support/github.js"
import { hasGit, seed } from "../support/needs.js"
import { scratch } from "../support/scratch.js"
import { entryOf, namesIn, text, upstream } from "./upstream.fixture.js"

const adopting = async (skills, global = false) => {
  const computer = newComputer()
  const folder = global ? computer.home : computer.project
  for (const [name, content] of Object.entries(skills)) write(folder, entryOf(name), content)
  await computer.must("adopt", { global })
  return { ...computer, folder }
}

describe.runIf(hasGit())("track", () => {
  it.each([false, true])("finds each base in the history and keeps the edits (global: %s)", async (global) => {
    const { repository, source } = upstream({ "skills/a/SKILL.md": text("a"), "skills/b/SKILL.md": text("b") })
    const second = repository.commit({ "skills/a/SKILL.md": text("a", { 1: "Second." }) })
    const third = repository.commit({ "skills/a/SKILL.md": text("a", { 1: "Third.", 2: "Third too." }) })
    const mine = { a: text("a", { 1: "Second.", 4: "Mine." }), b: text("b"), own: text("own") }
    const { must, folder } = await adopting(mine, global)
    const [before, skills] = [snapshot(folder)["skillbook.lock"], await must("list")]

    const { tracked, skipped } = await must("track", { source })
    expect(tracked.filter(({ scope }) => scope === "library")).toMatchObject([
      { name: "a", base: "history", commit: second, edited: true },
      { name: "b", base: "newest", commit: third, edited: false },
    ])
    expect(namesIn(skipped)).toEqual(["own"])
    expect(read(folder, entryOf("a"))).toBe(mine.a)
    expect((await must("log", { type: "SkillImported" })).at(-1).summary).toMatch(/^gave b the source /)
    expect((await must("track", { source })).tracked).toEqual([])
    await must("undo")
    expect([snapshot(folder)["skillbook.lock"], await must("list")]).toEqual([before, skills])

    await must("track", { source, names: ["a"] })
    expect(namesIn((await must("update", { yes: true })).updated)).toEqual(["a"])
    expect(read(folder, entryOf("a"))).toBe(text("a", { 1: "Third.", 2: "Third too.", 4: "Mine." }))
  })

  it("leaves a lock that another clone can install and update", async () => {
    const { repository, source } = upstream({ "a/SKILL.md": text("a") })
    repository.commit({ "a/SKILL.md": text("a", { 0: "New." }) })
    const { must, project } = await adopting({ a: text("a", { 4: "Mine." }) })
    await must("track", { source })
    expect(await must("checkInstall")).toMatchObject({ ok: true })
    const clone = newComputer()
    write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
    await clone.must("install")
    expect(read(clone.project, entryOf("a"))).toBe(text("a", { 4: "Mine." }))
    await clone.must("update", { yes: true })
    expect(read(clone.project, entryOf("a"))).toBe(text("a", { 0: "New.", 4: "Mine." }))
  })

  it("passes over a skill that shares only its name, unless it is named", async () => {
    const { source } = upstream({ "a/SKILL.md": text("a", {}, "music") })
    const { must, call } = await adopting({ a: text("a"), b: text("b") }, true)
    expect((await must("track", { source })).tracked).toEqual([])
    expect(await call("track", { source, names: ["a", "b"] })).toMatchObject({ code: "not-found" })
    expect(namesIn((await must("track", { source, names: ["a"] })).tracked)).toEqual(["a"])
  })

  it("does not take a script that the copy lacks as agreed to", async () => {
    const { source } = upstream({ "a/SKILL.md": text("a"), "a/run.sh": { script: "echo" } })
    const { must, call } = await adopting({ a: text("a") }, true)
    await must("track", { source })
    expect(await call("update", { yes: true })).toMatchObject({ code: "needs-script-consent" })
  })

  it("reads a GitHub repository's history through git", async () => {
    const github = await githubStandIn()
    onTestFinished(github.close)
    Object.assign(process.env, github.env)
    const repository = github.publish("acme/skills", { "a/SKILL.md": text("a") })
    repository.commit({ "a/SKILL.md": text("a", { 0: "New." }) })
    const { must } = await adopting({ a: text("a", { 4: "Mine." }) }, true)
    expect(await must("track", { source: "acme/skills" })).toMatchObject({
      tracked: [{ source: "github:acme/skills/a", commit: repository.first }],
      warnings: [],
    })
  })

  it("reads the history of a working folder", async () => {
    const { repository } = upstream({ "skills/a/SKILL.md": text("a") })
    repository.commit({ "skills/a/SKILL.md": text("a", { 0: "New." }) })
    const { must, project } = await adopting({ a: text("a", { 4: "Mine." }) })
    await must("track", { source: `${repository.folder}/skills` })
    await must("update", { yes: true })
    expect(read(project, entryOf("a"))).toBe(text("a", { 0: "New.", 4: "Mine." }))
  })

  it("gives the newest version with the edit, from a copy of any commit, however the folder has moved", async () => {
    const commit = fc.record({
      paragraph: fc.integer({ min: 0, max: 3 }),
      folder: fc.constantFrom("a", "skills/a", "x/y/a"),
    })
    const property = fc.asyncProperty(
      fc.array(commit, { minLength: 1, maxLength: 5 }),
      fc.nat(),
      async (commits, at) => {
        const { repository, source } = upstream({ "a/SKILL.md": text("a") })
        const versions = [{}]
        for (const { paragraph, folder } of commits) {
          versions.push({ ...versions.at(-1), [paragraph]: `Written in commit ${versions.length}.` })
          repository.commit({ a: null, skills: null, x: null, [`${folder}/SKILL.md`]: text("a", versions.at(-1)) })
        }
        const { must, project } = await adopting({ a: text("a", { ...versions[at % versions.length], 4: "Mine." }) })
        await must("track", { source })
        await must("update", { yes: true })
        const merged = text("a", { ...versions.at(-1), 4: "Mine." })
        expect([read(project, entryOf("a")), (await must("show", { name: "a" })).raw]).toEqual([merged, merged])
      },
    )
    await fc.assert(property, { seed, numRuns: 10 })
  })
})

it("says that it guessed where there is no history, and then drops no line of either side", async () => {
  const source = scratch({ "a/SKILL.md": text("a").replace("Step 1", "Theirs.\n\nStep 1") })
  const { must, home } = await adopting({ a: `${text("a")}Mine.\n` }, true)
  expect((await must("track", { source })).tracked).toMatchObject([{ base: "guessed" }])
  await must("update", { yes: true })
  expect(read(home, entryOf("a"))).toBe(`${read(source, "a/SKILL.md")}Mine.\n`)
})
