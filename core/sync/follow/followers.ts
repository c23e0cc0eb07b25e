import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { lookUpMember } from "../../catalog/set/decide.js"
import { findSkill } from "../../catalog/skill/find.js"
import { Caller } from "../../kernel/caller.js"
import { blobOf, type Hashing, Sha256 } from "../../kernel/digest.js"
import { operation } from "../../kernel/operation.js"
import { textOf } from "../../kernel/text.js"
import { change } from "../../ledger/change.js"
import { currentCatalog, readContent, readView } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { segment } from "../../ledger/rows/table.js"
import { type Head, Store } from "../../ledger/store/port.js"
import { FollowerReported } from "./events.js"
import { FOLLOWERS, Held, LAST, type Report, reports } from "./tables.js"

const Label = Schema.String.pipe(Schema.minLength(1), Schema.maxLength(100))

export const FollowerId = Label.annotations({ description: "A random id that the follower's computer keeps" })

/** Under the caller's name, so that nobody can report for someone else. */
export const followerStream = (id: string) =>
  Effect.map(Caller, ({ owner = "" }) => `${FOLLOWERS}${segment(owner)}/${segment(id)}`)

export const lastReportIn = (stream: string) => ({ stream, prefix: reports.key(LAST) })

export const heldBlob = (sha256: Hashing, held: Held) =>
  blobOf(sha256, JSON.stringify(held.map(({ name, digest, enabled }) => ({ name, digest, enabled }))))

export const teamReport = operation({
  summary: "Say which versions of this library's skills a follower has",
  access: "read",
  input: Schema.Struct({ follower: FollowerId, computer: Label, held: Held }),
  output: Schema.Struct({ changed: Schema.Boolean }),
  run: Effect.fn("teamReport")(function* ({ follower, computer, held }) {
    const [stream, { actor }, blob] = [yield* followerStream(follower), yield* Caller, heldBlob(yield* Sha256, held)]
    return yield* change(
      (view, time) => {
        const changed = view.rowsOf(stream).get(reports, LAST)?.held !== blob.digest
        const facts = changed ? [FollowerReported.make({ who: actor.who, computer, held: blob.digest, time })] : []
        return Effect.succeed({ facts, blobs: [blob], result: { changed } })
      },
      { stream, catalog: selecting(), ranges: [lastReportIn(stream)] },
    )
  }),
})

const PAGE = 200

const lastReports = Effect.gen(function* () {
  const found: Array<Report> = []
  let page: ReadonlyArray<Head> = []
  do {
    page = yield* (yield* Store).heads({ prefix: FOLLOWERS, after: page.at(-1)?.stream, limit: PAGE })
    const view = yield* readView({ catalog: selecting(), ranges: page.map(({ stream }) => lastReportIn(stream)) })
    found.push(...page.flatMap(({ stream }) => view.rowsOf(stream).get(reports, LAST) ?? []))
  } while (page.length === PAGE)
  return found
})

const Holder = Schema.Struct({
  who: Schema.String,
  computer: Schema.String,
  digest: Schema.String,
  enabled: Schema.Boolean,
  reportedAt: Schema.String,
})

/** The followers whose last report has this name. */
const followersWith = Effect.fnUntraced(function* (name: string) {
  const all = yield* lastReports
  const blobs = yield* readContent([...new Set(all.map(({ held }) => held))])
  const entries = new Map(
    Array.from(blobs, ([digest, bytes]) => {
      const held: Held = JSON.parse(textOf(bytes))
      return [digest, held.find((entry) => entry.name === name)]
    }),
  )
  return all.flatMap(({ who, computer, held, time }) => {
    const entry = entries.get(held)
    return entry ? [{ who, computer, digest: entry.digest, enabled: entry.enabled, reportedAt: time }] : []
  })
})

export const Place = Schema.Struct({
  scope: Schema.Literal("project", "user"),
  /** Absolute. */
  folder: Schema.String,
  project: Schema.optional(Schema.String),
  /** The version that was written there, unless that is not known. */
  digest: Schema.optional(Schema.String),
  /** Whether that is the version which the library has. */
  current: Schema.Boolean,
  /** As in `status`. */
  state: Schema.String,
})
export type Place = typeof Place.Type

const Whereabouts = Schema.Struct({
  name: Schema.String,
  /** The library's version, if it has one. */
  digest: Schema.optional(Schema.String),
  /** On the caller's computer. A server gives none. */
  places: Schema.Array(Place),
  followers: Schema.Array(Holder),
})

/** What has left the library is still found where it remains. */
export const whereabouts = <E, R>(
  typed: string,
  placesOf: (name: string) => Effect.Effect<ReadonlyArray<Place>, E, R>,
) =>
  Effect.gen(function* () {
    const catalog = yield* currentCatalog
    const member = lookUpMember(catalog, typed)
    const name = member?.name ?? typed
    const [places, followers] = [yield* placesOf(name), yield* followersWith(name)]
    if (!member && places.length + followers.length === 0) yield* findSkill(catalog, typed)
    return { name, digest: member?.record.digest, places, followers }
  })

export const where = operation({
  summary: "Say which followers last reported which version of a skill or plugin, and when",
  access: "write",
  input: Schema.Struct({ name: Schema.String }),
  output: Whereabouts,
  errors: ["not-found"],
  run: Effect.fn("where")(({ name }) => whereabouts(name, () => Effect.succeed([]))),
})
