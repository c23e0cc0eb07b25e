import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { Failed } from "../../core/kernel/errors.js"
import { Store } from "../../core/ledger/store/port.js"
import { openSkillbook } from "../../hosts/embed/node.js"
import { seed } from "../support/needs.js"
import { stores } from "../support/stores.js"
import { commands, filesOf } from "./commands.js"

const injected = new Failed({ code: "store", message: "injected" })

const faulty = (layer, control) =>
  Layer.effect(
    Store,
    Effect.map(Store, (store) => ({
      ...store,
      commit: (commit) =>
        control.fault === undefined
          ? store.commit(commit)
          : Effect.zipRight(control.fault === "after" ? store.commit(commit) : Effect.void, injected),
    })),
  ).pipe(Layer.provide(layer))

const stateOf = async (book) => ({
  skills: await book.list(),
  plugins: await book.pluginList(),
  presets: await book.presetList(),
  sites: await book.siteList(),
  servers: await book.promptServerList(),
})

const positionOf = async (book, library) => (await book.log({ limit: 1, library })).at(0)?.position ?? 0

const attempt = (call) =>
  call.then(
    (result) => ({ result }),
    (error) => {
      if (!["Refused", "NotFound"].includes(error._tag) && error.message !== "injected") throw error
      return { error }
    },
  )

const replayOf = (book, thread) =>
  book.threadShow({ thread }).then(
    ({ entries }) => entries,
    () => [],
  )

/** The model: what each thread has been given. */
const checkLoad = (given, { input, fault }, before, { result, error }) => {
  const skill = before.skills.find(({ name }) => name === input.name)
  if (!skill?.enabled || skill.kind !== "skill") return expect(error).toBeDefined()
  const key = `${input.thread} ${skill.id} ${skill.digest}`
  const due = input.reload || !given.has(key)
  if (!(due && fault)) expect(result?.status).toBe(due ? "loaded" : "already-loaded")
  if (fault !== "before") given.add(key)
}

const checkExport = async (book, { picked }, { result }) => {
  const name = result?.skills[0]?.name
  if (!name || !picked.skill) return
  const text = (file) => ({ ...file, bytes: Buffer.from(file.bytes).toString("latin1") })
  const renamed = filesOf({ ...picked.skill, name, body: "" })[0].bytes
  const stored = await book.show({ name })
  // Adding what was added before leaves the user's edits alone.
  if (result.skills[0].outcome === "unchanged") return
  const expected = filesOf(picked.skill).map(text)
  const exported = (await book.export({ name, format: "dir" })).files.map(text)
  if (name !== picked.skill.name) {
    const nameLine = (bytes) => /name: [^\r\n]*/.exec(Buffer.from(bytes).toString("latin1"))[0]
    expected[0].bytes = expected[0].bytes.replace(nameLine(filesOf(picked.skill)[0].bytes), nameLine(renamed))
  }
  expect(exported).toEqual(expected)
  expect(stored.files).toHaveLength(expected.length)
}

const checkCatalog = async (book, before, after, { method }) => {
  const taken = after.skills.flatMap(({ name, command }) => (command ? [name, command] : [name]))
  expect(new Set(taken).size).toBe(taken.length)
  const listed = (await book.index()).skills.map(({ name }) => name).sort()
  expect(listed).toEqual(
    after.skills.filter(({ enabled, kind }) => enabled && kind === "skill").map(({ name }) => name),
  )
  for (const { id, enabled, assets: _, ...plugin } of after.plugins) {
    const assets = ({ skills }) =>
      skills.filter((skill) => skill.plugin === id).map(({ id, name, digest }) => ({ id, name, digest }))
    if (!enabled) expect(after.skills.filter((skill) => skill.plugin === id && skill.enabled)).toEqual([])
    const stayed = before.plugins.some((earlier) => earlier.id === id && earlier.updatedAt === plugin.updatedAt)
    if (stayed && !["undo"].includes(method)) expect(assets(after)).toEqual(assets(before))
  }
}

const play = async (store, commands, seen) => {
  const control = { fault: undefined }
  const book = await openSkillbook({ store: faulty(await store.make(), control) })
  const given = new Set()
  const replays = new Map([
    ["t1", []],
    ["t2", []],
  ])
  try {
    for (const step of commands) {
      const [before, start, catalogStart] = [await stateOf(book), await positionOf(book), await positionOf(book, true)]
      control.fault = step.fault
      const outcome = await attempt(book[step.method](step.input))
      control.fault = undefined
      const after = await stateOf(book)

      if (outcome.error && !(outcome.error.message === "injected" && step.fault === "after")) {
        expect([after, await positionOf(book)]).toEqual([before, start])
      }
      if (step.method === "load") checkLoad(given, step, before, outcome)
      if (step.method === "threadReset" && (await positionOf(book)) > start) {
        for (const key of given) if (key.startsWith(step.input.thread)) given.delete(key)
      }
      if (step.method === "add") await checkExport(book, step, outcome)
      await checkCatalog(book, before, after, step)

      if ((await positionOf(book, true)) > catalogStart) {
        seen.add(step.method)
        await book.undo()
        expect(await stateOf(book)).toEqual(before)
        await book.undo()
        expect(await stateOf(book)).toEqual(after)
        expect(await book.list({ at: start })).toEqual(before.skills)
      }
      for (const [thread, earlier] of replays) {
        const replay = await replayOf(book, thread)
        expect(replay.slice(0, earlier.length)).toEqual(earlier)
        replays.set(thread, replay)
      }
    }
    expect(await book.verify()).toMatchObject({ ok: true, problems: [] })
    expect(await book.rebuild()).toMatchObject({ repaired: 0 })
  } finally {
    await book.close()
  }
}

describe.each(stores)("random commands on $name", (store) => {
  it("keep rows true to the log, names unique, loads once, bytes exact, and every change undoable", async () => {
    const seen = new Set()
    const numRuns = store.name === "memory" ? 100 : 4
    await fc.assert(
      fc.asyncProperty(commands, (steps) => play(store, steps, seen)),
      { seed, numRuns },
    )
    // Commands that are always refused would prove nothing.
    expect(seen.size).toBeGreaterThanOrEqual(store.name === "memory" ? 18 : 5)
  })
})
