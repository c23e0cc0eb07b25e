// Reads and writes commits in a bare repository. With no work tree, no attribute, filter or hook touches a byte.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Entry, fieldText } from "../../core/files/archive/entry.js"
import { buildTree } from "../../core/files/tree/build.js"
import { collectionLimits, MiB } from "../../core/files/tree/limits.js"
import { parentOf } from "../../core/files/tree/path.js"
import type { ReadCode } from "../../core/files/tree/tree.js"
import { nearest } from "../../core/install/discover/listing.js"
import type { FileListDigest } from "../../core/kernel/digest.js"
import { Failed, Refused, reasonOf } from "../../core/kernel/errors.js"
import type { SnapshotFiles } from "../../core/sync/snapshot/from-files.js"
import { type Edits, PARENTS, RECORDS, suffixIn } from "../../core/sync/snapshot/to-files.js"
import { entriesOf, listCommit } from "./list-commit.js"
import { type GitContext, gitOutput } from "./run-git.js"

export const attempt = <A>(call: () => A) =>
  Effect.try({
    try: call,
    catch: (cause) => (cause instanceof Failed ? cause : new Failed({ code: "file", message: reasonOf(cause) })),
  })

/** Beyond this, listing the whole commit is quicker than naming each folder, and needs no long command line. */
const MOST_NAMED = 100
const MOST_RECORD_BYTES = 64 * MiB

/** The lines of `ls-tree` for the files of records, and for each folder a key that stands for its content. */
export const outlineOf = (context: GitContext, commit: string) => {
  const parents: ReadonlyArray<string> = Object.values(PARENTS)
  const args = ["ls-tree", "-l", "-z", commit, "--", ...[RECORDS, ...parents].map((folder) => `${folder}/`)]
  const lines = fieldText(gitOutput(context, args, 64 * MiB)).split("\0")
  const keys = new Map<string, string>()
  for (const line of lines) {
    const [, id, path = ""] = /^\d+ tree (\w+) +-\t(.+)$/s.exec(line) ?? []
    if (parents.includes(parentOf(path))) keys.set(path, id + suffixIn(path))
  }
  return { keys, records: lines.filter((line) => /\t\.skillbook\/[\w-]+\.jsonl$/.test(line)) }
}

const treeOf = (folder: string, entries: ReadonlyArray<Entry>) => {
  const own = entries.map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }))
  return Either.try({
    try: () => buildTree(folder, own, collectionLimits, { stripTop: false }),
    catch: (cause): Refused<ReadCode> =>
      new Refused({
        code: cause instanceof Refused && cause.code === "too-large" ? "too-large" : "unsafe-path",
        message: reasonOf(cause),
      }),
  })
}

/** `digests` are the known ones, by the keys of `outlineOf`. It gains those that are worked out. */
export const commitFiles = (
  context: GitContext,
  commit: string,
  digests: Map<string, FileListDigest>,
): SnapshotFiles => {
  const { keys, records } = outlineOf(context, commit)
  return {
    records: new Map(
      entriesOf(context, records).map((entry) => {
        if (entry.kind === "file" && entry.size <= MOST_RECORD_BYTES) return [entry.path, entry.read()]
        throw new Error(`${entry.path} is too large, or is not a plain file.`)
      }),
    ),
    folders: new Map(Array.from(keys, ([folder, key]) => [folder, digests.get(key)])),
    remember: (folder, digest) => digests.set(keys.get(folder) ?? "", digest),
    list: (folders) =>
      attempt(() => {
        const wanted = new Set(folders)
        const entries = listCommit(context, commit, folders.length > MOST_NAMED ? Object.values(PARENTS) : folders)
        const held = Arr.groupBy(entries, ({ path }) => `/${nearest(wanted, parentOf(path))}`)
        return new Map(folders.map((folder) => [folder, treeOf(folder, held[`/${folder}`] ?? [])]))
      }),
  }
}

const quoted = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`

const data = (bytes: Uint8Array) => [Buffer.from(`data ${bytes.length}\n`), bytes, Buffer.from("\n")]

/** Makes a commit under `ref`, as the user if git knows who that is. */
export const writeCommit = (
  context: GitContext,
  ref: string,
  parent: string | undefined,
  { remove, put }: Edits,
  message: string,
): string => {
  const committer = Either.getOrElse(
    Either.try(() => String(gitOutput(context, ["var", "GIT_COMMITTER_IDENT"], MiB)).trim()),
    () => `Skillbook <skillbook@localhost> ${Math.floor(Date.now() / 1000)} +0000`,
  )
  const stream = Buffer.concat([
    Buffer.from(`reset ${ref}\ncommit ${ref}\nmark :1\ncommitter ${committer}\n`),
    ...data(Buffer.from(message)),
    Buffer.from((parent ? `from ${parent}\n` : "") + remove.map((path) => `D ${quoted(path)}\n`).join("")),
    ...put.flatMap(({ path, executable, bytes }) => [
      Buffer.from(`M ${executable ? "100755" : "100644"} inline ${quoted(path)}\n`),
      ...data(bytes),
    ]),
    Buffer.from("\nget-mark :1\ndone\n"),
  ])
  return String(gitOutput(context, ["fast-import", "--quiet", "--force", "--done"], MiB, stream)).trim()
}
