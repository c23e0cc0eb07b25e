import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { SkillbookError, Warning } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { Library } from "../../ledger/library.js"
import { Store } from "../../ledger/store/port.js"
import { LinkChanged, PinChanged } from "../events.js"
import { addressOf } from "../plan/layout.js"
import { AgentFolders } from "../port.js"
import { linkId, pinId } from "../tables.js"
import { applySwaps } from "./apply-swaps.js"
import { followLibrary } from "./follow-library.js"
import { followProject } from "./follow-project.js"
import type { Receipt, Written } from "./receipt.js"

type FolderEvent = Event<typeof PinChanged | typeof LinkChanged>

export interface Followed {
  readonly written: ReadonlyArray<Written>
  /** What was left alone because the user had changed it. */
  readonly warnings: ReadonlyArray<Warning>
  /** What could not be written, and will be tried again. */
  readonly failures: ReadonlyArray<SkillbookError>
}

const nothing: Followed = { written: [], warnings: [], failures: [] }
const blank: Receipt = { position: 0, unfinished: [], written: [] }

/** A library is known by its first event, so that one made anew in the same place inherits no receipt. */
const libraryId = Effect.flatMap(Store, (store) => Effect.map(store.events({ limit: 1 }), ([first]) => first?.hash))

const readReceipt = Effect.gen(function* () {
  const id = yield* libraryId
  return (id === undefined ? undefined : yield* (yield* AgentFolders).readReceipt(id)) ?? blank
})

const subjectOf = ({ type, data }: FolderEvent) => (type === "PinChanged" ? pinId(data) : linkId(data))

const eventsToFollow = Effect.fnUntraced(function* (machine: string, { position, unfinished }: Receipt, head: number) {
  const events: Array<FolderEvent> = []
  const again = new Set(unfinished)
  const after = unfinished.reduce((least, at) => Math.min(least, at - 1), position)
  yield* scanEvents({ of: [PinChanged, LinkChanged], after, before: head + 1 }, (page) =>
    Effect.sync(() => {
      for (const event of page) {
        if (event.type !== "PinChanged" && event.type !== "LinkChanged") continue
        if (event.data.machine === machine && (event.position > position || again.has(event.position)))
          events.push(event)
      }
    }),
  )
  return events
})

/**
 * A subscription with a checkpoint: the ledger says what should be on disk, and this carries out whatever this
 * computer has yet to. An interrupted run is thereby completed by the next, whichever command that is.
 */
export const follow = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const machine = yield* disk.machine
  const id = machine && (yield* libraryId)
  if (!machine || !id) return nothing

  const catchUp = Effect.gen(function* () {
    const receipt = yield* readReceipt
    const { catalog, position } = yield* (yield* Library).view()
    const events = yield* eventsToFollow(machine, receipt, position)
    const left: Array<string> = []
    const failures: Array<SkillbookError> = []
    const failed = new Set<FolderEvent>()
    const attempt = <A, R>(work: Effect.Effect<A, SkillbookError, R>, causes: ReadonlyArray<FolderEvent>) =>
      Effect.tapError(work, (failure) =>
        Effect.sync(() => {
          failures.push(failure)
          for (const event of causes) failed.add(event)
        }),
      ).pipe(Effect.either)

    const pinEvents = events.filter((event) => event.type === "PinChanged")
    for (const [root, own] of Object.entries(Arr.groupBy(pinEvents, ({ data }) => data.project))) {
      const outcome = yield* attempt(
        followProject(
          root,
          own.map(({ data }) => data),
        ),
        own,
      )
      if (Either.isRight(outcome)) left.push(...outcome.right)
    }

    const swapped = new Set<string>()
    for (const event of events.filter(({ type }) => type === "LinkChanged")) {
      const steps = Either.getOrElse(yield* attempt(applySwaps(event.data.swaps), [event]), () => [])
      for (const { place, blocked } of steps) if (blocked.length === 0) swapped.add(addressOf(place))
    }
    const intend = (written: ReadonlyArray<Written>) => disk.writeReceipt(id, { ...receipt, written })
    const user = yield* followLibrary({ catalog, machine, written: receipt.written, swapped, intend })

    // A failed event that a later one has overtaken must not be carried out after it.
    const latest = new Map(events.map((event) => [subjectOf(event), event]))
    const unfinished = [...latest.values()].filter((event) => failed.has(event)).map((event) => event.position)
    if (events.length > 0 || user.changed) yield* disk.writeReceipt(id, { position, unfinished, written: user.written })
    const warnings = [...left, ...user.left].map((message) => ({ code: "left-alone", message }))
    const followed: Followed = { written: user.written, warnings, failures: [...failures, ...user.failures] }
    return followed
  })
  return yield* disk.exclusively(catchUp)
}).pipe(Effect.withSpan("follow"))
