import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { Approval } from "../../core/delivery/update/approval.js"
import { read, replaceIn, snapshot, write } from "../support/folders.js"
import { hasGit } from "../support/needs.js"
import { entryOf, following, namesIn, text } from "./upstream.fixture.js"

/** `a` conflicts in the library, `b` in its folder, and `c` merges. */
const inConflict = async (options = {}) => {
  const computer = await following(["a", "b", "c"], options)
  await computer.must("edit", { name: "a", text: text("a", { 0: "Mine." }) })
  replaceIn(options.global ? computer.home : computer.project, entryOf("b"), "Step 0 of all b work.", "Mine.")
  computer.repository.commit(
    Object.fromEntries(["a", "b", "c"].map((name) => [`skills/${name}/SKILL.md`, text(name, { 0: "Theirs." })])),
  )
  const reviewed = (review, input = {}) => {
    const approval = { review: (proposals) => Effect.sync(() => new Map(review(proposals))) }
    return Effect.runPromise(
      computer.provided(Effect.provideService(computer.workOf("update", input), Approval, approval)),
    )
  }
  return { ...computer, reviewed }
}

describe.runIf(hasGit())("an update with conflicts", () => {
  it("shows everything in a dry run, and changes nothing without being told to keep going", async () => {
    const { must, call, home } = await inConflict({ global: true })
    const before = [snapshot(`${home}/.claude`), await must("log")]
    const places = (name) => [{ base: `Step 0 of all ${name} work.`, mine: "Mine.", theirs: "Theirs." }]
    expect(await must("update", { dryRun: true })).toMatchObject({
      updated: [{ name: "c", diff: expect.stringContaining("+Theirs.") }],
      conflicts: ["a", "b"].map((name) => ({ name, places: places(name), diff: expect.stringContaining("+Theirs.") })),
    })
    const refusal = await call("update", { yes: true })
    expect(refusal.code).toBe("merge-conflict")
    expect(refusal.remedies.map(({ input }) => input)).toContainEqual({ keepGoing: true })
    expect([snapshot(`${home}/.claude`), await must("log")]).toEqual(before)
  })

  it.each([true, false])("shows the user's lines that upstream's side discards (global: %s)", async (global) => {
    const { must } = await inConflict({ global })
    for (const dryRun of [true, false]) {
      const { updated } = await must("update", { yes: true, resolve: "theirs", dryRun })
      expect(namesIn(updated.filter(({ diff }) => diff.includes("-Mine."))).sort()).toEqual(["a", "b"])
    }
  })

  it("takes the rest as one change when told to keep going", async () => {
    const { must, home, raw } = await inConflict({ global: true })
    const before = snapshot(`${home}/.claude`)
    const { updated, conflicts } = await must("update", { yes: true, keepGoing: true })
    expect([namesIn(updated), namesIn(conflicts)]).toEqual([["c"], ["a", "b"]])
    expect(snapshot(`${home}/.claude`)).toEqual({ ...before, "skills/c/SKILL.md": text("c", { 0: "Theirs." }) })
    expect([await raw("a"), await raw("b")]).toEqual([text("a", { 0: "Mine." }), text("b")])
    expect(namesIn((await must("outdated")).outdated)).toEqual(["a", "b"])
    await must("undo")
    expect(snapshot(`${home}/.claude`)).toEqual(before)
  })

  it("keeps going past a new script and a file in the way", async () => {
    const { must, project, repository } = await following(["a", "b", "c"])
    write(project, ".claude/skills/b/notes.md/inner.md", "Mine.")
    repository.commit({ "skills/a/run.sh": "echo", "skills/b/notes.md": "Theirs.", "skills/c/notes.md": "Theirs." })
    const { updated, skipped } = await must("update", { yes: true, keepGoing: true, project: true })
    expect([namesIn(updated), namesIn(skipped)]).toEqual([["c"], ["a", "b"]])
    expect(read(project, ".claude/skills/b/notes.md/inner.md")).toBe("Mine.")
  })

  it("takes only what was agreed to, each settled in its own way", async () => {
    const { reviewed, project, raw } = await inConflict()
    const result = await reviewed((proposals) =>
      proposals
        .filter(({ name }) => name !== "c")
        .map((one) => [
          one,
          one.name === "a" ? "theirs" : new Map(one.conflicts.map(({ marked }) => [marked, text("b", { 0: "Both." })])),
        ]),
    )
    expect([namesIn(result.updated), namesIn(result.declined)]).toEqual([["a", "b"], ["c"]])
    expect([await raw("a"), await raw("c")]).toEqual([text("a", { 0: "Theirs." }), text("c")])
    expect(read(project, entryOf("b"))).toBe(text("b", { 0: "Both." }))
  })

  it("asks again when settling the library's conflict causes one in a folder", async () => {
    const { reviewed, home, raw } = await inConflict({ global: true })
    replaceIn(home, entryOf("a"), "Mine.", "In the folder.")
    const edited = new Map()
    const review = (proposals) =>
      proposals.map((one) => [one, edited.set(one.conflicts[0].marked, text("a", { 0: `Round ${edited.size}.` }))])
    await reviewed(review, { names: ["a"] })
    expect([await raw("a"), read(home, entryOf("a"))]).toEqual([
      text("a", { 0: "Round 0." }),
      text("a", { 0: "Round 1." }),
    ])
  })

  it.each([1, 80])("shows an appended line under a rewritten paragraph of %i long lines", async (length) => {
    const paragraph = (word) => Array.from({ length }, (_, n) => `${word} ${n} `.repeat(150)).join("\n")
    const old = text("a", { 4: paragraph("old") })
    const { must, call, repository } = await following([], { global: true }, { "a/SKILL.md": old })
    await must("edit", { name: "a", text: `${old}My own line.\n` })
    repository.commit({ "a/SKILL.md": text("a", { 4: paragraph("new") }) })
    const { details, facts } = await call("update", { yes: true })
    expect(details.map(({ note }) => note)).toEqual([
      expect.stringMatching(/^base:\sold 0/),
      expect.stringMatching(/^mine:\s.*My own line\.$/s),
      expect.stringMatching(/^theirs:\snew 0/),
    ])
    expect(facts.places).toMatchObject([
      { base: paragraph("old"), mine: `${paragraph("old")}\nMy own line.`, theirs: paragraph("new") },
    ])
  })
})
