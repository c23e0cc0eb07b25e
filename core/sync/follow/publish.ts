// What a server tells its followers: whether anything is new, its snapshot, and the content that they lack.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { perLibrary } from "../../catalog/entries.js"
import { parseFileList } from "../../files/file-list.js"
import { MiB, tooManyBytes } from "../../files/tree/limits.js"
import { isUsersPolicy, PolicyFiles } from "../../inspect/policy/policy-files.js"
import { Digest, Sha256 } from "../../kernel/digest.js"
import { Failed } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { textOf } from "../../kernel/text.js"
import { readContent, readView } from "../../ledger/library.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import { snapshotOf } from "../snapshot/from-library.js"
import { revocationRecords } from "../snapshot/records.js"
import { Snapshot } from "../snapshot/snapshot.js"
import { FollowerId, followerStream, lastReportIn } from "./followers.js"
import { entriesOf } from "./held.js"
import { LAST, reports } from "./tables.js"

const Published = Schema.Struct({
  /** A hash of the rest, so it is the same on every server, and changes only with what followers get. */
  head: Schema.String,
  snapshot: Snapshot,
  policy: Schema.optional(Schema.Uint8ArrayFromBase64),
})

const lastPublished = perLibrary((): { key?: string; published?: typeof Published.Type } => ({}))

/** Worked out again only when the catalog has moved from `catalogHead`, or the policy was edited. */
const publishedAt = Effect.fnUntraced(function* (catalogHead: string | undefined) {
  const file = (yield* (yield* PolicyFiles).find([], { quick: true })).find(isUsersPolicy)
  if (file && "fault" in file) {
    return yield* new Failed({ code: "file", message: `The server's policy cannot be used. ${file.fault}` })
  }
  const [last, policy] = [yield* lastPublished, file?.bytes]
  const policyText = policy ? textOf(policy) : ""
  if (last.published && last.key === `${catalogHead} ${policyText}`) return last.published

  const { catalog, heads } = yield* readView()
  const all = yield* snapshotOf(catalog)
  const snapshot = {
    skills: all.skills.map(({ origin: _, upstream: __, ...entry }) => ({ ...entry, sets: [] })),
    plugins: all.plugins.map((entry) => ({ ...entry, sets: [] })),
    records: { [revocationRecords.name]: revocationRecords.in(all) },
  }
  // Followers do not take what is disabled, so editing it is nothing new to them.
  const taken = Array.from(entriesOf(snapshot), ([folder, entry]) => (entry.enabled ? entry : folder))
  const head = (yield* Sha256).hex(JSON.stringify([taken, snapshot.records, policyText]))
  last.published = { head, snapshot, policy }
  last.key = `${heads.get(CATALOG)?.hash} ${policyText}`
  return last.published
})

const publishedNow = Effect.flatMap(readView({ catalog: selecting() }), ({ heads }) =>
  publishedAt(heads.get(CATALOG)?.hash),
)

export const teamHead = operation({
  summary: "Tell a follower whether there is anything new, and what it last reported",
  access: "read",
  input: Schema.Struct({ follower: FollowerId }),
  output: Schema.Struct({ head: Schema.String, reported: Schema.optional(Schema.String) }),
  errors: ["purged"],
  run: Effect.fn("teamHead")(function* ({ follower }) {
    const stream = yield* followerStream(follower)
    const view = yield* readView({ catalog: selecting(), ranges: [lastReportIn(stream)] })
    const { head } = yield* publishedAt(view.heads.get(CATALOG)?.hash)
    return { head, reported: view.rowsOf(stream).get(reports, LAST)?.held }
  }),
})

export const teamSnapshot = operation({
  summary: "Give a follower the skills, plugins, revocations and policy, with files named by their digests",
  access: "read",
  input: Schema.Struct({}),
  output: Published,
  errors: ["purged"],
  run: () => publishedNow,
})

/** One file may be larger, if it is asked for alone. */
export const MOST_BYTES = 16 * MiB

export const teamContent = operation({
  summary: "Give a follower file lists of the snapshot, or files that they name",
  access: "read",
  input: Schema.Struct({
    lists: Schema.Array(Digest),
    files: Schema.optional(Schema.Array(Digest).annotations({ description: "Without them, the lists are given" })),
  }),
  output: Schema.Array(Schema.Uint8ArrayFromBase64),
  errors: ["purged"],
  run: Effect.fn("teamContent")(function* ({ lists, files }) {
    // The store also holds threads and what was removed, which are not for followers.
    const { snapshot } = yield* publishedNow
    const offered = new Set<Digest>([...snapshot.skills, ...snapshot.plugins].map(({ digest }) => digest))
    const found = [...(yield* readContent([...new Set(lists)].filter((digest) => offered.has(digest)))).values()]
    if (!files) return found
    const sizes = new Map(found.flatMap(parseFileList).map(({ digest, size }) => [digest, size]))
    const wanted = [...new Set(files)].filter((digest) => sizes.has(digest))
    const bytes = wanted.reduce((sum, digest) => sum + (sizes.get(digest) ?? 0), 0)
    if (wanted.length > 1 && bytes > MOST_BYTES) return yield* tooManyBytes("The answer", MOST_BYTES)
    return [...(yield* readContent(wanted)).values()]
  }),
})
