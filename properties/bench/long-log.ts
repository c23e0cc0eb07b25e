import * as Effect from "effect/Effect"
import { nodeHashing } from "../../adapters/sha256/node.js"
import { sqliteStore } from "../../adapters/sqlite/store.js"
import { SkillToggled } from "../../core/catalog/skill/events.js"
import { SkillLoadedInThread } from "../../core/conversation/threads/events.js"
import { threadStream } from "../../core/conversation/threads/stream.js"
import { newId } from "../../core/kernel/ids.js"
import type { Fact } from "../../core/ledger/events/definition.js"
import { readEvents } from "../../core/ledger/events/read-log.js"
import { seal } from "../../core/ledger/events/seal.js"
import { project, rowChanges } from "../../core/ledger/rows/project.js"
import { CATALOG } from "../../core/ledger/rows/rows.js"
import { type SealedEvent, Store } from "../../core/ledger/store/port.js"
import { openSkillbook } from "../../hosts/embed/node.js"
import { nodeLayer } from "../../hosts/node/layer.js"
import { skillsFolder } from "./skills-folder.js"

const SKILLS = 100
const LOADS_IN_A_THREAD = 20
const THREADS_AT_ONCE = 50
const BATCH = 50_000

/** A library whose skills have each been loaded once. Gives those loads, as patterns for more. */
export const startLog = async (path: string) => {
  const book = await openSkillbook({ store: path })
  await book.add({ source: skillsFolder(SKILLS), all: true })
  for (const { name } of await book.list()) await book.load({ name, thread: "first" })
  await book.close()
  const loads = readEvents({ of: [SkillLoadedInThread], limit: SKILLS })
  const events = await Effect.runPromise(Effect.provide(loads, nodeLayer({ host: "bench", store: path })))
  return events.map(({ data }) => data)
}

type Loads = Awaited<ReturnType<typeof startLog>>

/**
 * The event at a position. Threads have random ids and overlap in time, so the order of streams is not that of the
 * file. One event in ten is a change: a skill is switched off, or on again.
 */
const factAt = (loads: Loads, position: number): { stream: string; fact: Fact } => {
  const round = Math.floor(position / THREADS_AT_ONCE)
  const lane = position % THREADS_AT_ONCE
  const load = loads[(round + lane) % loads.length]
  if (position % 20 === 1 || position % 20 === 2) {
    const { id, name } = loads[Math.floor(position / 20) % loads.length]
    return { stream: CATALOG, fact: SkillToggled.make({ id, name, enabled: position % 20 === 2 }) }
  }
  const thread = nodeHashing.hex(`${Math.floor(round / LOADS_IN_A_THREAD)} ${lane}`).slice(0, 32)
  return { stream: threadStream(undefined, thread), fact: SkillLoadedInThread.make({ ...load, thread }) }
}

const appendBatch = Effect.fnUntraced(function* (loads: Loads, from: number, to: number) {
  const store = yield* Store
  const planned = Array.from({ length: to - from }, (_, n) => factAt(loads, from + n + 1))
  const streams = [...new Set(planned.map(({ stream }) => stream))]
  const { heads } = yield* store.read(streams, [])
  const [id, time, actor] = [yield* newId, new Date().toISOString(), { who: "bench", host: "mcp" }]
  const last = new Map<string, SealedEvent>()
  const events = planned.map(({ stream, fact }, n) => {
    const stamp = { change: `${id}-${n}`, time, actor }
    const [event] = seal(nodeHashing, stamp, stream, last.get(stream) ?? heads.get(stream), [fact])
    last.set(stream, event)
    return event
  })
  // A thread's rows are written in the order of the log, and so lie as scattered as use would leave them.
  const toggles = planned.flatMap(({ stream, fact }) => (stream === CATALOG ? project(fact) : []))
  const rows = [
    rowChanges(CATALOG, toggles),
    ...planned.flatMap(({ stream, fact }) => (stream === CATALOG ? [] : rowChanges(stream, project(fact)))),
  ]
  yield* store.commit({
    id,
    format: 1,
    expected: new Map(streams.map((stream) => [stream, heads.get(stream)?.version ?? 0])),
    events,
    blobs: [],
    erase: [],
    clear: [],
    remove: rows.flatMap(({ remove }) => remove),
    put: rows.flatMap(({ put }) => put),
  })
})

/** Adds real, sealed events until the library holds `size`, many to a commit where use would commit each alone. */
export const growLog = (path: string, loads: Loads, size: number) =>
  Effect.gen(function* () {
    const { position } = yield* (yield* Store).read([], [])
    for (let from = position; from < size; from += BATCH) yield* appendBatch(loads, from, Math.min(from + BATCH, size))
  }).pipe(Effect.provide(sqliteStore(path)), Effect.runPromise)
