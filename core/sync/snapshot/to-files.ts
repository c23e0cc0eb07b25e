import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { FileListDigest } from "../../kernel/digest.js"
import { bytesOf } from "../../kernel/text.js"
import { recordKinds } from "./records.js"
import { byName, emptySnapshot, type Snapshot } from "./snapshot.js"

/** The folders whose subfolders each hold one file list. */
export const PARENTS = { skills: "skills", plugins: "plugins", upstream: ".skillbook/upstream" } as const

export const RECORDS = ".skillbook"

/** A runnable skill's name has a slash and may have a colon, which a folder's name cannot. */
export const skillFolder = (name: string, parent: string = PARENTS.skills): string =>
  `${parent}/${name.replace("/", "+").replace(":", "=")}`

export const recordFile = (name: string): string => `${RECORDS}/${name}.jsonl`

/** Ends each file of an upstream base, so that no installer takes that for a skill. */
export const suffixIn = (folder: string): string => (folder.startsWith(`${PARENTS.upstream}/`) ? ".orig" : "")

/** The folders of a snapshot by path, each with the file list that it holds. */
export const foldersOf = ({ skills, plugins }: Snapshot): ReadonlyMap<string, FileListDigest> =>
  new Map([
    ...skills.map(({ name, digest }) => [skillFolder(name), digest] as const),
    ...plugins.map(({ name, digest }) => [`${PARENTS.plugins}/${name}`, digest] as const),
    ...skills.flatMap(({ name, digest, upstream }) =>
      upstream && upstream !== digest ? [[skillFolder(name, PARENTS.upstream), upstream] as const] : [],
    ),
  ])

const isUsual = (field: string, value: unknown) =>
  Array.isArray(value) ? value.length === 0 : value === { enabled: true, kind: "skill", source: "user" }[field]

/** The name first, the other fields in order, and none that has its usual value. */
const shortened = <A extends { readonly name: string }>({ name, ...rest }: A) => ({
  name,
  ...Object.fromEntries(
    Object.entries(rest)
      .filter(([field, value]) => field !== "digest" && !isUsual(field, value))
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  ),
})

const lines = (records: ReadonlyArray<unknown>) => records.map((record) => `${JSON.stringify(record)}\n`).join("")

/** The text of each file of records, by path. */
export const recordFilesOf = (snapshot: Snapshot): ReadonlyMap<string, string> =>
  new Map([
    [recordFile("skills"), lines(snapshot.skills.toSorted(byName).map(shortened))],
    [
      recordFile("plugins"),
      lines(snapshot.plugins.toSorted(byName).map((one) => shortened({ ...one, skills: one.skills.map(shortened) }))),
    ],
    ...recordKinds.map((kind) => {
      const byKey = new Map(kind.in(snapshot).map((record) => [kind.key(record), record]))
      return [recordFile(kind.name), lines([...byKey.keys()].sort().map((key) => byKey.get(key)))] as const
    }),
  ])

/** Files and folders to remove, and then files to write. */
export interface Edits {
  readonly remove: ReadonlyArray<string>
  readonly put: ReadonlyArray<LoadedFile>
}

/** What turns the files of `from` into those of `to`. It reads only the folders that differ. */
export const filesOf = Effect.fnUntraced(function* <E, R>(
  to: Snapshot,
  read: (digest: FileListDigest, folder: string) => Effect.Effect<ReadonlyArray<LoadedFile>, E, R>,
  from: Snapshot = emptySnapshot,
) {
  const [before, after, texts] = [foldersOf(from), foldersOf(to), recordFilesOf(from)]
  const remove = [...before.keys()].filter((folder) => !after.has(folder))
  const put: Array<LoadedFile> = []
  for (const [folder, digest] of after) {
    if (before.get(folder) === digest) continue
    remove.push(folder)
    for (const file of yield* read(digest, folder))
      put.push({ ...file, path: `${folder}/${file.path}${suffixIn(folder)}` })
  }
  for (const [path, text] of recordFilesOf(to)) {
    if (text === texts.get(path)) continue
    if (text) put.push({ path, executable: false, bytes: bytesOf(text) })
    else remove.push(path)
  }
  const edits: Edits = { remove, put }
  return edits
})
