import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { memoryStore } from "../../../adapters/memory/store.js"
import { skillbookLayer } from "../../../hosts/embed/node.js"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"
import { operations } from "../../app/operations.js"
import { Caller } from "../../kernel/caller.js"
import { perform } from "../../kernel/operation.js"

const withSkills = async (names, options = {}) => {
  const book = await openLibrary(options)
  for (const name of names) await book.create({ text: skillText(name) })
  const status = async (name, thread, reload) => (await book.load({ name, thread, reload })).status
  const replay = async (thread) => (await book.threadShow({ thread })).entries
  return { book, status, replay }
}

describe("loading", () => {
  it("gives the body once in each thread", async () => {
    const { book, status, replay } = await withSkills(["pdf"])
    expect(await book.load({ name: "pdf", thread: "a" })).toMatchObject({ status: "loaded", text: "Steps of pdf.\n" })
    const again = await book.load({ name: "pdf", thread: "a" })
    expect(again).toMatchObject({ status: "already-loaded", text: expect.stringContaining("reload") })
    expect(again.text).not.toContain("Steps")
    expect(await status("pdf", "b")).toBe("loaded")
    expect(await replay("a")).toHaveLength(1)
  })

  it("starts a new thread each time that it is given none", async () => {
    const { book, status } = await withSkills(["pdf"])
    const [first, second] = [await book.load({ name: "pdf" }), await book.load({ name: "pdf" })]
    expect([first.status, second.status, await status("pdf", first.thread)]).toEqual([
      "loaded",
      "loaded",
      "already-loaded",
    ])
  })

  it("records a reload, and a reset allows a load again", async () => {
    const { book, status, replay } = await withSkills(["pdf"])
    await status("pdf", "a")
    expect(await status("pdf", "a", true)).toBe("loaded")
    expect((await book.threadReset({ thread: "a" })).forgotten).toEqual(["pdf"])
    expect(await status("pdf", "a")).toBe("loaded")
    expect((await replay("a")).map(({ type, reload }) => (reload ? "reload" : type))).toEqual([
      "load",
      "reload",
      "reset",
      "load",
    ])
  })

  it("refuses what is disabled or kept from the model, and records nothing", async () => {
    const { book } = await withSkills(["pdf"])
    await book.disable({ name: "pdf" })
    await book.create({ text: skillText("ship", "Ship.", "disable-model-invocation: true\n") })
    await expect(book.load({ name: "pdf", thread: "a" })).rejects.toMatchObject({
      code: "disabled",
      remedies: [{ operation: "enable", input: { name: "pdf" } }],
    })
    await expect(book.load({ name: "ship", thread: "a" })).rejects.toMatchObject({
      remedies: [{ operation: "command", input: { line: "/ship" } }],
    })
    await expect(book.load({ name: "pfd", thread: "a" })).rejects.toThrow('Did you mean "pdf"')
    expect(await book.threadList()).toEqual([])
  })

  it.each(["", "a\nb", "x".repeat(201), "\ud800"])("refuses the thread id %j", async (thread) => {
    const { book } = await withSkills(["pdf"])
    await expect(book.load({ name: "pdf", thread })).rejects.toMatchObject({ code: "usage" })
  })
})

describe("threads", () => {
  it("replay the texts that were served, after an edit and a removal", async () => {
    const { book, status, replay } = await withSkills(["pdf"])
    const index = await book.index({ thread: "a" })
    await status("pdf", "a")
    await book.edit({ name: "pdf", text: skillText("pdf", "Open $1.") })
    await book.command({ line: "/pdf a.pdf", thread: "a" })
    expect(await status("pdf", "a")).toBe("already-loaded")
    await book.remove({ name: "pdf" })
    expect((await replay("a")).map(({ type, name, text }) => [type, name, text])).toEqual([
      ["index", null, index.text],
      ["load", "pdf", "Steps of pdf.\n"],
      ["command", "pdf", "Open a.pdf.\n"],
    ])
  })

  it("inherit what came before a fork, and nothing after it", async () => {
    const { book, status, replay } = await withSkills(["one", "two", "three"])
    await status("one", "a")
    await book.threadFork({ thread: "a", to: "b" })
    await status("two", "a")
    await status("three", "b")
    await book.threadFork({ thread: "b", to: "c" })
    await book.threadReset({ thread: "a" })
    expect([await status("one", "c"), await status("two", "c")]).toEqual(["already-loaded", "loaded"])
    expect((await replay("c")).map(({ type, name, thread }) => `${thread}: ${type} ${name}`)).toEqual([
      "a: load one",
      "b: fork a",
      "b: load three",
      "c: fork b",
      "c: load two",
    ])
    await expect(book.threadFork({ thread: "a", to: "b" })).rejects.toMatchObject({ code: "name-taken" })
    await expect(book.threadFork({ thread: "z", to: "y" })).rejects.toMatchObject({ code: "not-found" })
  })

  it("are listed by their last activity", async () => {
    const { book, status } = await withSkills(["one", "two"])
    for (const [name, thread] of [
      ["one", "会话/1"],
      ["one", "b"],
      ["one", "__proto__"],
      ["two", "会话/1"],
    ])
      await status(name, thread)
    expect(await book.threadList({ limit: 2 })).toMatchObject([
      { id: "会话/1", events: 2, loaded: ["one", "two"] },
      { id: "__proto__", events: 1, loaded: ["one"] },
    ])
  })

  it("belong to their owner", async () => {
    const store = memoryStore()
    const { book, status } = await withSkills(["pdf"], { store })
    const as = (owner, name, input) =>
      perform(operations[name], input).pipe(
        Effect.provideService(Caller, { actor: { who: owner, host: "test" }, owner, scopes: ["read"] }),
        Effect.provide(skillbookLayer({ store })),
        Effect.merge,
        Effect.runPromise,
      )
    await as("first", "load", { name: "pdf", thread: "a" })
    expect([await as("second", "threadList", {}), await book.threadList()]).toEqual([[], []])
    for (const thread of ["a", "../first/a", "first/a"])
      for (const [name, more] of [["threadShow"], ["threadReset"], ["threadFork", { to: "b" }]])
        expect(await as("second", name, { thread, ...more })).toMatchObject({ code: "not-found" })
    expect(await status("pdf", "a")).toBe("loaded")
    expect(await as("first", "load", { name: "pdf", thread: "a" })).toMatchObject({ status: "already-loaded" })
  })
})

describe("use", () => {
  it("decides which skills stay in a full index, whichever process used them", async () => {
    const store = memoryStore()
    const names = Array.from({ length: 9 }, (_, n) => `skill-${n}`)
    const { book } = await withSkills(names, { store })
    const listed = async () => (await book.index({ budget: 250 })).skills.map(({ name }) => name)
    expect(await listed()).toEqual(["skill-0", "skill-1"])
    const other = await openLibrary({ store })
    await other.load({ name: "skill-7" })
    expect(await listed()).toEqual(["skill-0", "skill-7"])
    await other.command({ line: "/skill-5", thread: "a" })
    expect(await listed()).toEqual(["skill-5", "skill-7"])
  })

  it("over budget costs what the index holds, line for line", async () => {
    const book = await openLibrary()
    for (let n = 0; n < 150; n++)
      await book.create({ text: `---\nname: s${n}\ndescription: ${"word ".repeat(60)}\n---\nText.` })
    const [{ skills, index }, { text }] = [await book.stats(), await book.index()]
    expect(index.omitted).toBeGreaterThan(0)
    const lines = text.split("\n")
    const costOf = (name) => (lines.find((line) => line.startsWith(`- ${name}: `))?.length ?? -1) + 1
    expect(skills.map(({ listedChars }) => listedChars)).toEqual(skills.map(({ name }) => costOf(name)))
  })

  it("is counted by day and host, and stays with its thread after a reset", async () => {
    const { book } = await withSkills(["pdf"])
    for (const thread of ["a", "b"]) await book.load({ name: "pdf", thread })
    await book.threadReset({ thread: "a" })
    const [{ time, actor }] = await book.log({ thread: "b" })
    expect((await book.stats()).days).toEqual([{ day: time.slice(0, 10), agent: actor.host, uses: 2 }])
    expect((await book.threadList()).find(({ id }) => id === "a")).toMatchObject({ loaded: [], used: ["pdf"] })
  })

  it("is counted beside each skill's cost", async () => {
    const { book, status } = await withSkills(["idle", "off", "pdf"])
    await book.disable({ name: "off" })
    for (const thread of ["a", "a", "b"]) await status("pdf", thread)
    await book.command({ line: "/pdf", thread: "a" })
    expect(await book.stats()).toMatchObject({
      index: { chars: (await book.index()).text.length, listed: 2, omitted: 0 },
      skills: [
        { name: "pdf", loads: 2, commands: 1, indexChars: "- pdf: Does pdf work.\n".length },
        { name: "idle", loads: 0, lastUsedAt: null, listed: true },
        { name: "off", enabled: false, indexChars: 0, listed: false },
      ],
    })
  })
})
