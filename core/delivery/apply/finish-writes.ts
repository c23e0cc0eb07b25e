import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { skills } from "../../catalog/skill/tables.js"
import { Library, readCatalog } from "../../ledger/library.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import { Store } from "../../ledger/store/port.js"
import type { Planned } from "../plan/context.js"
import { readLinked } from "../plan/links.js"
import { isPluginKey, pluginKey } from "../plan/subject.js"
import { libraryState } from "../plan/written.js"
import { AgentFolders, type LibraryState } from "../port.js"
import type { ChangeRef, Write } from "../state.js"
import { importReceipt } from "./import-receipt.js"
import type { Applied } from "./pending.js"
import { pluginsHolding, revokedNamesIn, WriteQueue } from "./queue.js"
import { writeProject } from "./write-project.js"
import { writeUserFolders } from "./write-user-folders.js"

/** The last events of a change, if the library in use has that change. */
const eventsOf = Effect.fnUntraced(function* ({ version, hash }: ChangeRef, limit = 1) {
  const events = yield* (yield* Store).eventsByStream({ after: { stream: CATALOG, version: version - limit }, limit })
  return events.at(-1)?.hash === hash ? events : undefined
})

/** Queues this library's pending writes and noted changes. Those of another copy of it are left for that copy. */
const loadQueue = Effect.fnUntraced(function* (state: LibraryState, machine: string, newest: ChangeRef | undefined) {
  const [own, foreign]: [Array<Write>, Array<Write>] = [[], []]
  for (const group of Object.values(Arr.groupBy(yield* state.pending, ({ change }) => change.hash))) {
    const list = (yield* eventsOf(group[0].change)) ? own : foreign
    for (const write of group) list.push(write)
  }
  const noted = []
  for (const note of yield* (yield* AgentFolders).notes) {
    const events = yield* eventsOf(note, note.events)
    if (events) noted.push({ note, events })
  }

  const queue = new WriteQueue(machine, own)
  const receipt = yield* state.receipt
  if (receipt) {
    const imported = yield* importReceipt(receipt, machine, queue, noted[0]?.events[0]?.position)
    yield* state.save({ ...imported, pending: [...foreign, ...queue.all] })
  }
  for (const { note, events } of noted) {
    const facts = yield* Either.all(events.map(yield* (yield* Library).decoder))
    const { version, hash } = note
    const [isNew, revoked] = [hash === newest?.hash, revokedNamesIn(facts)]
    queue.addChange({ version, hash }, facts, isNew)
    const linked = revoked.length > 0 ? (yield* readLinked(machine)).subjects : []
    for (const key of pluginsHolding(linked, revoked)) queue.addSubject({ version, hash }, key, { isNew })
  }
  return { queue, foreign, notes: noted.map(({ note }) => note) }
})

/** A change to a plugin's skill is a change to the plugin. */
const addPlugins = Effect.fnUntraced(function* (queue: WriteQueue) {
  const writes = [...queue.links.values()].filter(({ subject }) => !isPluginKey(subject))
  if (writes.length === 0) return
  const catalog = yield* readCatalog(
    selecting(...(writes.length > 500 ? [skills.all] : writes.map(({ subject }) => skills.row(subject)))),
  )
  for (const write of writes) {
    const plugin = catalog.get(skills, write.subject)?.plugin
    if (!plugin) continue
    const own = queue.links.get(pluginKey(plugin.id))
    const options = { erased: write.erased, isNew: queue.untried.has(write) }
    if (!own || write.folders.length > 0)
      queue.addSubject(own?.change ?? write.change, pluginKey(plugin.id), options, write.folders)
  }
})

const nothing: Applied = { pending: [], warnings: [] }

/** `after` is what has just happened in this process: a change that did not look at folders, or a command that did. */
const applyQueue = Effect.fnUntraced(function* (state: LibraryState, machine: string, after?: "change" | Planned) {
  const head = after && (yield* (yield* Store).read([CATALOG], [])).heads.get(CATALOG)
  const newest = head && { version: head.version, hash: head.hash }
  const { queue, foreign, notes } = yield* loadQueue(state, machine, after === "change" ? newest : undefined)
  const planned = after === "change" ? undefined : after
  for (const subject of planned?.subjects ?? []) {
    if (newest && !queue.links.has(subject)) queue.addSubject(newest, subject, {})
  }
  yield* addPlugins(queue)
  if (queue.all.length + notes.length === 0) return nothing

  // Only a change that never looked at a folder leaves an edited one behind for good.
  const yieldsToEdits = (write: Write) => queue.untried.has(write)
  const results: Array<Applied> = []
  for (const [root, writes] of Object.entries(Arr.groupBy(queue.pins.values(), ({ project }) => project))) {
    results.push(yield* writeProject(root, writes, yieldsToEdits, planned?.project))
  }
  const links = [...queue.links.values()]
  if (links.length > 0) {
    const user = yield* Effect.either(writeUserFolders(state, machine, links, yieldsToEdits))
    results.push(
      Either.getOrElse(user, (cause) => ({
        pending: links.map((write) => ({ write, places: [], cause })),
        warnings: [],
      })),
    )
  }

  const pending = results.flatMap(({ pending }) => pending)
  // If this cannot be saved, as on a full disk, the notes stay and give the same writes next time.
  const unsaved = yield* state
    .save({ pending: [...foreign, ...new Set(pending.map(({ write }) => write))] })
    .pipe(
      Effect.zipRight((yield* AgentFolders).removeNotes(notes)),
      Effect.match({ onSuccess: () => [], onFailure: ({ code, message }) => [{ code, message }] }),
    )
  const applied: Applied = { pending, warnings: [...results.flatMap(({ warnings }) => warnings), ...unsaved] }
  return applied
})

/**
 * Makes the writes that this library's changes have left on this computer, and no others. A note is saved before each
 * change commits, so a write that was interrupted is finished by the next call, whichever command makes it.
 */
export const finishWrites = Effect.fn("finishWrites")(function* (after?: "change" | Planned) {
  const disk = yield* AgentFolders
  const [machine, state] = [yield* disk.machine, yield* libraryState]
  return machine && state ? yield* disk.exclusively(applyQueue(state, machine, after)) : nothing
})
