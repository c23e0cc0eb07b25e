import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it } from "vitest"
import { SkillImported } from "../../core/catalog/skill/events.js"
import { threadStream } from "../../core/conversation/threads/stream.js"
import { Store } from "../../core/ledger/store/port.js"
import { skillText } from "../support/scratch.js"
import { stores } from "../support/stores.js"
import { withStore } from "../support/with-store.js"
import { builds, openBuild } from "./builds.fixture.js"

const newerData = { code: "newer-data" }
const formatOf = (store) => withStore(store, (port) => Effect.map(port.read([], []), ({ format }) => format))

describe.each(stores)("builds that share a library on $name", ({ make }) => {
  /** An older build that keeps running, with the catalog in memory, and a newer one. */
  const pair = async (olderBuild, newerBuild) => {
    const store = await make()
    const older = openBuild(olderBuild, store)
    await older.create({ text: skillText("pdf") })
    await older.list()
    return { store, older, newer: openBuild(newerBuild, store) }
  }

  it("stays at format 1 until it holds a newer event", async () => {
    const { store, newer } = await pair(builds.present, builds.withNotes)
    await newer.disable({ name: "pdf" })
    expect(await formatOf(store)).toBe(1)
    await newer.note("n", "Hello.")
    expect(await formatOf(store)).toBe(2)
  })

  it("stops the older from writing the one stream that holds an event it must know", async () => {
    const { older, newer } = await pair(builds.present, builds.withNotes)
    await newer.note("n", "Hello.", threadStream(undefined, "theirs"))
    await expect(older.load({ name: "pdf", thread: "theirs" })).rejects.toMatchObject(newerData)
    await older.create({ text: skillText("still") })

    await newer.note("n", "Hello.")
    await expect(older.disable({ name: "pdf" })).rejects.toMatchObject(newerData)
    expect(await older.load({ name: "pdf", thread: "mine" })).toMatchObject({ status: "loaded" })
    expect(await older.list()).toMatchObject([{ name: "pdf", enabled: true }, { name: "still" }])
  })

  it.each(["withNotes", "withSkippableNotes"])("shows an event of %s as unknown, never as damage", async (name) => {
    const { older, newer } = await pair(builds.present, builds[name])
    await newer.note("n", "Hello.")
    expect(await older.log()).toMatchObject([
      { type: "SkillCreated" },
      { type: "NoteChanged", summary: expect.stringContaining("unknown") },
    ])
    expect(await older.list({ at: 2 })).toHaveLength(1)
    await expect(older.undo()).rejects.toMatchObject({ message: expect.stringContaining("newer Skillbook") })
    expect(await older.verify()).toMatchObject({ problems: [] })
    await older.rebuild()
    expect(await newer.noted("n")).toEqual({ text: "Hello." })
    expect(await newer.verify()).toMatchObject({ ok: true })

    const copy = openBuild(builds[name], await make())
    await copy.restoreBackup({ bytes: (await older.backup()).bytes })
    expect(await copy.noted("n")).toEqual({ text: "Hello." })
  })

  it("lets the older pass over a skippable event", async () => {
    const { older, newer } = await pair(builds.present, builds.withSkippableNotes)
    await newer.note("n", "Hello.")
    await older.disable({ name: "pdf" })
    expect(await newer.list()).toMatchObject([{ enabled: false }])
    expect(await newer.verify()).toMatchObject({ ok: true })
  })

  it("serves a skill whose origin is of an unknown kind", async () => {
    const { store, older, newer } = await pair(builds.present, builds.present)
    const [{ data }] = await newer.log()
    const skill = { ...data.skill, origin: { kind: "satellite", location: "orbit" } }
    await newer.commit([SkillImported.make({ skill, previous: data.skill })])
    expect(await formatOf(store)).toBe(2)
    expect(await older.load({ name: "pdf" })).toMatchObject({ status: "loaded" })
    expect((await older.log({ name: "pdf", library: true })).at(-1).summary).toContain("orbit")
    expect(await older.verify()).toMatchObject({ ok: true })
  })

  it("rebuilds rows of an older version once, after which undo still works", async () => {
    const { store, older } = await pair(builds.withNotes, builds.withNewRows)
    await older.note("n", "Two words")
    let rebuilds = 0
    const counted = Layer.map(store, (services) => {
      const port = Context.get(services, Store)
      const commit = (one) =>
        Effect.tap(port.commit(one), () => {
          rebuilds += one.clear.filter(({ stream }) => stream === "catalog").length
        })
      return Context.make(Store, { ...port, commit })
    })
    for (const _ of [1, 2])
      expect(await openBuild(builds.withNewRows, counted).noted("n")).toEqual({ words: ["Two", "words"] })
    expect(rebuilds).toBe(1)

    const newer = openBuild(builds.withNewRows, store)
    expect(await newer.undo()).toMatchObject({ undone: ["changed the note n"] })
    expect(await newer.noted("n")).toBeUndefined()
    expect(await newer.verify()).toMatchObject({ ok: true })
  })

  it("lets both go on writing when the newer has changed the rows' shape", async () => {
    const { store, older, newer } = await pair(builds.withNotes, builds.withNewRows)
    await newer.note("a", "From newer")
    await newer.load({ name: "pdf", thread: "t" })
    expect(await older.load({ name: "pdf", thread: "t" })).toMatchObject({ status: "already-loaded" })
    await older.threadReset({ thread: "t" })
    await older.note("b", "From older")
    await older.disable({ name: "pdf" })
    expect(await older.verify()).toMatchObject({ problems: [] })
    await older.rebuild()

    expect(await openBuild(builds.withNotes, store).noted("a")).toEqual({ text: "From newer" })
    expect(await newer.noted("b")).toEqual({ words: ["From", "older"] })
    expect(await newer.enable({ name: "pdf" })).toMatchObject({ changed: true })
    expect(await newer.load({ name: "pdf", thread: "t" })).toMatchObject({ status: "loaded" })
    expect(await newer.verify()).toMatchObject({ ok: true })
  })

  it("upcasts a record in old events, and undoes them", async () => {
    const { older, newer } = await pair(builds.withNotes, builds.withNewRecord)
    await older.note("n", "Hello.")
    expect(await newer.noted("n")).toEqual({ body: "Hello.", schema: 2 })
    await newer.undo()
    expect(await newer.noted("n")).toBeUndefined()
    await expect(older.note("m", "Too late.")).rejects.toMatchObject(newerData)
    expect(await older.load({ name: "pdf" })).toMatchObject({ status: "loaded" })
  })
})
