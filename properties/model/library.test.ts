import { isDeepStrictEqual } from "node:util"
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

/** A thread exists once it has an event. From then on, its replay must work. */
const replayOf = async (book, thread) =>
  (await book.log({ thread, limit: 1 })).length > 0 ? (await book.threadShow({ thread })).entries : []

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

/** The skills that differ between two states, by id, each as it was and as it is. */
const differences = (before, after) => {
  const [old, next] = [before, after].map(({ skills }) => new Map(skills.map((skill) => [skill.id, skill])))
  return [...new Set([...old.keys(), ...next.keys()])]
    .map((id) => ({ id, was: old.get(id), is: next.get(id) }))
    .filter(({ was, is }) => !isDeepStrictEqual(was, is))
}

const apartFromSkills = ({ skills: _, ...rest }) => rest

/** Undo answers with the change that the log shows there, and touches only what that change named. */
const checkUndo = async (book, { position }, before, after, result) => {
  const events = (await book.log({ limit: 0 })).filter(({ change }) => change === result.change)
  expect(result).toMatchObject({ undone: events.map(({ summary }) => summary), extent: events[0].extent })
  expect(result.extent.events).toBe(events.length)
  expect(events.map((event) => event.position)).toContain(position ?? result.position)
  const names = events.flatMap(({ names }) => names)
  const changed = differences(before, after).map(({ was, is }) => was ?? is)
  // A switch goes by id, and its skill may have been renamed since.
  const isNamed = ({ id, name, plugin }) =>
    names.includes(name) || names.includes(plugin) || events.some(({ data }) => data.id === id)
  expect(changed.filter((skill) => !isNamed(skill))).toEqual([])
  if (result.extent.plugins === 0) expect(changed.length).toBeLessThanOrEqual(result.extent.skills)
}

/** Restore makes one skill what the list showed of it then, and touches nothing else. */
const checkRestore = async (book, { to }, before, after, { id, name, digest, changed }) => {
  expect(await book.list({ at: to })).toContainEqual(expect.objectContaining({ id, name, digest }))
  expect(differences(before, after)).toMatchObject(changed ? [{ id, is: { name, digest } }] : [])
  expect(apartFromSkills(after)).toEqual(apartFromSkills(before))
}

/** A dry run of a purge changes nothing, and the purge then does what it said, to that skill alone. */
const checkPurge = async (book, name, seen) => {
  const filesOfAll = async (skills) => Promise.all(skills.map(({ name }) => book.export({ name, format: "dir" })))
  const [before, { head, blobs }] = [await stateOf(book), await book.verify()]
  const others = before.skills.filter((skill) => skill.name !== name)
  const files = await filesOfAll(others)
  const preview = await attempt(book.purge({ name, dryRun: true }))
  expect(await book.verify()).toMatchObject({ head, blobs })
  expect(await attempt(book.purge({ name }))).toEqual(preview)
  expect(await stateOf(book)).toEqual(preview.error ? before : { ...before, skills: others })
  expect(await filesOfAll(others)).toEqual(files)
  expect(await book.verify()).toMatchObject({ ok: true, blobs: blobs - (preview.result?.erased ?? 0) })
  if (preview.result?.erased) seen.add("purge")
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
      if (step.method === "undo" && outcome.result) await checkUndo(book, step.input, before, after, outcome.result)
      if (step.method === "restore" && outcome.result)
        await checkRestore(book, step.input, before, after, outcome.result)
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
        if (earlier.length > 0) seen.add("replay")
      }
    }
    expect(await book.verify()).toMatchObject({ ok: true, problems: [] })
    expect(await book.rebuild()).toMatchObject({ repaired: 0 })
    for (const name of ["pdf", "notes"]) await checkPurge(book, name, seen)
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
    expect(seen.size).toBeGreaterThanOrEqual(store.name === "memory" ? 20 : 5)
    expect([...seen]).toEqual(
      expect.arrayContaining(store.name === "memory" ? ["undo", "restore", "purge", "replay"] : ["add"]),
    )
  })
})
