// The library's search index, kept in the stream INDEXES. No commit waits for it: a search first adds a segment for
// the skills that events have written since the last search, and marks their earlier documents as removed.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { parseCard, perLibrary } from "../../catalog/entries.js"
import { bodyOf } from "../../catalog/skill/read/body.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByPlugin } from "../../catalog/skill/tables.js"
import { parseFileList } from "../../files/file-list.js"
import type { Failed } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { textOf } from "../../kernel/text.js"
import { isUnknown } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import { currentReader, eventsBetween } from "../../ledger/events/find-events.js"
import { currentCatalog, Library, readCatalog, readContent } from "../../ledger/library.js"
import { saveDerived } from "../../ledger/read/stream-rows.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import { type Head, INDEXES, PAGE, type Range, type Row, Store, VersionConflict } from "../../ledger/store/port.js"
import { summaryOf } from "../index/skill-index.js"
import { type Document, type Indexed, SEGMENT_SIZE, type Segment, segmentOf } from "./postings.js"
import { emptyIndex, type Index, without, withSegment } from "./segments.js"
import { DOCUMENTS, PREFIX, partOf, type State } from "./stored-rows.js"

const STATE: Range = { stream: INDEXES, prefix: `${PREFIX}state`, exact: true }
/** Written only when the index is made whole. If it is not the state's, the index was cleared under that writer. */
const BASE: Range = { stream: INDEXES, prefix: `${PREFIX}base`, exact: true }
const partsNamed = (name: string): Range => ({ stream: INDEXES, prefix: `${PREFIX}${name}/` })

export type StoredIndex = Index<Failed | VersionConflict>

const valueIn = (rows: ReadonlyArray<Row>, { prefix }: Range) => rows.find(({ key }) => key === prefix)?.value

const stateIn = (rows: ReadonlyArray<Row>) => {
  const state = Either.getOrUndefined(Either.try((): State => JSON.parse(valueIn(rows, STATE) ?? "")))
  return state?.base === valueIn(rows, BASE) ? state : undefined
}

const documentsOf = Effect.fnUntraced(function* (some: ReadonlyArray<Skill>) {
  const blobs = yield* readContent(some.flatMap(({ card, digest }) => [card, digest]))
  const read = some.map((skill) => {
    const [card, list] = [parseCard(blobs.get(skill.card)), blobs.get(skill.digest)]
    return { skill, card, entry: list && parseFileList(list).find(({ path }) => path === card.entry)?.digest }
  })
  const texts = yield* readContent(read.flatMap(({ entry }) => entry ?? []))
  return read.map(({ skill, card, entry }): Document => {
    const bytes = entry && texts.get(entry)
    return {
      id: skill.id,
      name: skill.name,
      aliases: [...(skill.command ? [skill.command] : []), ...skillsByPlugin.valuesOf(skill)],
      description: summaryOf(card),
      body: bytes ? bodyOf(textOf(bytes)) : "",
    }
  })
})

/** In the order of their ids, so that processes which index the same events at once write the same rows. */
const segmentsOf = Effect.fnUntraced(function* (some: ReadonlyArray<Skill>) {
  const progress = yield* Progress
  const sorted = some.toSorted((a, b) => (a.id < b.id ? -1 : 1))
  return yield* Effect.forEach(Arr.chunksOf(sorted, SEGMENT_SIZE), (chunk, n) => {
    if (some.length > SEGMENT_SIZE) progress.report({ label: "Indexing", done: n * SEGMENT_SIZE, total: some.length })
    return Effect.map(documentsOf(chunk), segmentOf)
  })
})

const rowsOf = (segments: ReadonlyArray<Segment>, size: number): ReadonlyArray<Row> =>
  segments.flatMap(({ documents, parts }, n) =>
    [[DOCUMENTS, JSON.stringify(documents)] as const, ...parts].map(([name, value]) => ({
      stream: INDEXES,
      key: partsNamed(name).prefix + (size + n * SEGMENT_SIZE),
      value,
    })),
  )

const held = perLibrary(
  (): {
    stored?: { readonly key: string; readonly index: StoredIndex }
    /** What could not be saved, as in a read-only library, with the base of the rows that were stored then. */
    unsaved?: { readonly hash: string; readonly base: string | undefined; readonly index: StoredIndex } | undefined
    builtins?: { readonly key: string; readonly segments: ReadonlyArray<Segment> }
  } => ({}),
)

/** The index as a state has it. Undefined if its list of documents is damaged. */
const open = Effect.fnUntraced(function* ({ base, edition, size, removed }: State) {
  const [store, cache, key] = [yield* Store, yield* held, `${base} ${edition}`]
  if (cache.stored?.key === key) return cache.stored.index
  const read: StoredIndex["read"] = (names) =>
    Effect.flatMap(store.read([], [BASE, ...names.map(partsNamed)]), ({ rows }) => {
      if (valueIn(rows, BASE) !== base) return Effect.fail(new VersionConflict({ stream: INDEXES }))
      // Another process may have added segments since.
      return Effect.succeed(rows.map(partOf).filter(({ first }) => first < size))
    })
  const lists = (yield* read([DOCUMENTS])).toSorted((a, b) => a.first - b.first)
  const parsed = Either.try(() => lists.flatMap(({ text }): ReadonlyArray<Indexed> => JSON.parse(text)))
  if (Either.isLeft(parsed) || parsed.right.length !== size) return undefined
  const gone = new Set(removed)
  cache.stored = { key, index: without({ documents: parsed.right, read }, (_, number) => gone.has(number)) }
  return cache.stored.index
})

const save = Effect.fnUntraced(function* (head: Head, state: State, index: StoredIndex, put: ReadonlyArray<Row>) {
  const isWhole = state.updates === 0 && state.base === head.hash
  const row = ({ stream, prefix }: Range, value: string) => ({ stream, key: prefix, value })
  const saved = yield* saveDerived(yield* currentReader, head, {
    clear: isWhole ? [{ stream: INDEXES, prefix: PREFIX }] : [],
    remove: [],
    put: [...put, row(STATE, JSON.stringify(state)), ...(isWhole ? [row(BASE, state.base)] : [])],
  })
  return { index, isUnsaved: !saved }
})

const makeWhole = Effect.fnUntraced(function* (head: Head) {
  const stored = [...(yield* currentCatalog).all(skills).values()].filter(({ source }) => source !== "builtin")
  const segments = yield* segmentsOf(stored)
  const { version, hash } = head
  const state = { version, hash, base: hash, edition: hash, size: stored.length, updates: 0, removed: [] }
  return yield* save(head, state, segments.reduce<StoredIndex>(withSegment, emptyIndex), rowsOf(segments, 0))
})

/** The ids of the skills written since a state. Undefined if the events do not tell, or if content was erased. */
const writtenSince = Effect.fnUntraced(function* (state: State, head: Head) {
  if (head.version - state.version > PAGE) return undefined
  // The rows may be sound though an event is not.
  const events = yield* Effect.orElseSucceed(eventsBetween(state.version + 1, head.version), () => [])
  if (events[0]?.previous !== state.hash) return undefined
  if (events.some((event) => isUnknown(event) || event.definition.erases?.(event.data).length)) return undefined
  return new Set(events.flatMap(keysWritten).flatMap((key) => (key.startsWith(skills.prefix) ? [idOf(key)] : [])))
})

const catchUp = Effect.fnUntraced(function* (head: Head, state: State, index: StoredIndex) {
  const ids = yield* writtenSince(state, head)
  if (!ids) return yield* makeWhole(head)
  const moved = { ...state, version: head.version, hash: head.hash }
  if (ids.size === 0) return yield* save(head, moved, index, [])

  const removed = state.removed.concat(
    index.documents.flatMap((one, number) => (one && ids.has(one[0]) ? [number] : [])),
  )
  // Each update and each removed document makes every search read a little more.
  if (state.updates * 20 + removed.length * 2 > state.size + 1_000) return yield* makeWhole(head)
  const catalog = yield* readCatalog(selecting(...Array.from(ids, skills.row)))
  const present = [...ids].flatMap((id) => catalog.get(skills, id) ?? [])
  const segments = yield* segmentsOf(present)
  const next = { ...moved, edition: head.hash, size: state.size + present.length, updates: state.updates + 1, removed }
  const rest = without(index, ([id]) => ids.has(id))
  return yield* save(head, next, segments.reduce(withSegment, rest), rowsOf(segments, state.size))
})

const storedIndex = Effect.gen(function* () {
  const { heads, rows } = yield* (yield* Store).read([CATALOG], [STATE, BASE])
  const [head, state, cache] = [heads.get(CATALOG), stateIn(rows), yield* held]
  const { unsaved } = cache
  if (!head) return emptyIndex
  if (unsaved?.hash === head.hash && unsaved.base === state?.base) return unsaved.index
  const index = state && (yield* open(state))
  if (index && state.hash === head.hash) return index
  const made = index ? yield* catchUp(head, state, index) : yield* makeWhole(head)
  cache.unsaved = made.isUnsaved ? { hash: head.hash, base: state?.base, index: made.index } : undefined
  return made.index
}).pipe(Effect.updateService(Library, (library) => library.beneath ?? library))

/** Searches take turns at the index, so that those which come while it is being made do not each make it again. */
const turn = perLibrary(() => Effect.unsafeMakeSemaphore(1))
const storedIndexInTurn = Effect.flatMap(turn, (semaphore) => semaphore.withPermits(1)(storedIndex))

/** How the ids of skills that no store holds begin. */
const UNSTORED = ["builtin:", "dev:"]

/** Hosts that share a store may have different builtins, so those are indexed in memory. */
const builtinSegments = Effect.gen(function* () {
  const catalog = yield* readCatalog(selecting(...UNSTORED.map((start) => skills.startingWith(start))))
  const [builtins, cache] = [UNSTORED.flatMap((start) => catalog.startingWith(skills, start)), yield* held]
  const key = builtins.map(({ digest }) => digest).join()
  if (cache.builtins?.key !== key) cache.builtins = { key, segments: yield* segmentsOf(builtins) }
  return cache.builtins.segments
})

/** The index of every skill, command and runnable. It fails with a conflict if it is made anew while being read. */
export const libraryIndex = Effect.zipWith(storedIndexInTurn, builtinSegments, (index, builtins) =>
  builtins.reduce<StoredIndex>(withSegment, index),
)
