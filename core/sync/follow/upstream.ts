// A followed library, whether it is behind a server or in a git repository.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { isPlainPath } from "../../delivery/paths.js"
import { FileEntry } from "../../files/file-list.js"
import { collectionLimits, overLimits } from "../../files/tree/limits.js"
import { type Digest, digestOf, Sha256 } from "../../kernel/digest.js"
import { Failed, NotFound } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { readBlobs } from "../../ledger/library.js"
import { Repositories } from "../repository.js"
import { loadFolders, readSnapshot, type SnapshotFiles } from "../snapshot/from-files.js"
import type { Snapshot } from "../snapshot/snapshot.js"
import { foldersOf } from "../snapshot/to-files.js"
import { teamReport } from "./followers.js"
import { type TeamServer, TeamServers } from "./port.js"
import { MOST_BYTES, teamContent, teamHead, teamSnapshot } from "./publish.js"
import type { Held, Team } from "./tables.js"

/** The blobs that the library holds, and the rest from the server. Each goes by its own hash. */
const fetchMissing = Effect.fnUntraced(function* (
  server: TeamServer,
  wanted: ReadonlyArray<{ readonly digest: Digest; readonly size: number; readonly list?: Digest }>,
) {
  const sha256 = yield* Sha256
  const blobs = new Map(yield* readBlobs(wanted.map(({ digest }) => digest)))
  const batches: Array<Array<(typeof wanted)[number]>> = []
  let room = 0
  for (const blob of new Map(wanted.map((one) => [one.digest, one])).values()) {
    if (blobs.has(blob.digest)) continue
    // Counting each as a few kilobytes also bounds the request.
    const size = Math.max(blob.size, 4096)
    if (size > room) {
      batches.push([])
      room = MOST_BYTES
    }
    batches.at(-1)?.push(blob)
    room -= size
  }
  for (const batch of batches) {
    const digests = batch.map(({ digest }) => digest)
    const lists = Arr.dedupe(batch.flatMap(({ list }) => list ?? []))
    const input = lists.length > 0 ? { lists, files: digests } : { lists: digests }
    for (const bytes of yield* server.call("teamContent", teamContent, input)) blobs.set(digestOf(sha256, bytes), bytes)
  }
  if (wanted.every(({ digest }) => blobs.has(digest))) return (digest: Digest) => blobs.get(digest) ?? new Uint8Array()
  const message = `${server.location} no longer has all that it offered a moment ago. Try again.`
  return yield* new Failed({ code: "busy", message })
})

const decodeList = Schema.decodeEither(Schema.parseJson(Schema.Array(FileEntry)))

const loadFromServer = Effect.fnUntraced(function* (
  server: TeamServer,
  snapshot: Snapshot,
  asked: ReadonlyArray<string>,
) {
  const folders = foldersOf(snapshot)
  const wanted = asked.flatMap((folder) => {
    const digest = folders.get(folder)
    return digest ? [{ folder, digest, size: 0 }] : []
  })
  const listOf = yield* fetchMissing(server, wanted)
  const unreadable = () => new Failed({ code: "network", message: `${server.location} sent a damaged list of files.` })
  const lists = yield* Effect.forEach(wanted, ({ folder, digest: list }) =>
    Effect.mapBoth(decodeList(textOf(listOf(list))), {
      onFailure: unreadable,
      onSuccess: (files) => ({ folder, files: files.map((file) => ({ ...file, list })) }),
    }),
  )
  const all = lists.flatMap(({ files }) => files)
  yield* overLimits(server.location, all, collectionLimits) ?? Effect.void
  const bytesOf = yield* fetchMissing(server, all)
  const entries = lists.map(({ folder, files }) => {
    const [unsafe, plain] = Arr.partition(files, ({ path }) => isPlainPath(path))
    const tree = {
      files: plain.map(({ path, executable, digest }) => {
        const bytes = bytesOf(digest)
        return { path, executable, size: bytes.length, read: Effect.succeed(bytes) }
      }),
      unsafe: unsafe.map(({ path }) => ({ path, reason: "is not a path inside its folder" })),
    }
    return [folder, Either.right(tree)] as const
  })
  const source: SnapshotFiles = { records: new Map(), folders, list: () => Effect.succeed(new Map(entries)) }
  return yield* loadFolders(source, asked)
})

const onServer = Effect.fnUntraced(function* (url: string, follower: string) {
  const server = yield* (yield* TeamServers).open(url)
  const { head, reported } = yield* server.call("teamHead", teamHead, { follower })
  const read = Effect.map(server.call("teamSnapshot", teamSnapshot, {}), (published) => ({
    ...published,
    policy: published.policy,
    refused: new Map<string, string>(),
    load: (folders: ReadonlyArray<string>) => loadFromServer(server, published.snapshot, folders),
  }))
  const report = (computer: string, held: Held) => server.call("teamReport", teamReport, { follower, computer, held })
  return { url: server.location, head, read, reporting: { reported, report } }
})

const inRepository = Effect.fnUntraced(function* (url: string) {
  const repository = yield* (yield* Repositories).open(url)
  const branch = yield* repository.head
  const empty = new NotFound({ code: "not-found", message: `The repository ${repository.location} is empty.` })
  const read = Effect.gen(function* () {
    const head = (yield* repository.fetch(branch)) ?? (yield* empty)
    const source = yield* repository.files(head)
    const { snapshot, refused } = yield* readSnapshot(source)
    const policy = yield* repository.readFile(head, "policy.yaml")
    return { head, snapshot, policy, refused, load: (folders: ReadonlyArray<string>) => loadFolders(source, folders) }
  })
  return { url: repository.location, head: branch.commit ?? (yield* empty), read, reporting: undefined }
})

/** Asks where a followed library stands, in one small request. Nothing more is fetched until `read`. */
export const openUpstream = Effect.fnUntraced(function* ({ url, kind }: Pick<Team, "url" | "kind">, follower: string) {
  return kind === "server" ? yield* onServer(url, follower) : yield* inRepository(url)
})

export type Upstream = Effect.Effect.Success<ReturnType<typeof openUpstream>>
export type Offered = Effect.Effect.Success<Upstream["read"]>
