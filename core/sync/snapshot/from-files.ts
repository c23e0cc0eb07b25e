import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { toName } from "../../catalog/skill/name.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { packFiles } from "../../files/file-list.js"
import { collectionLimits, overLimits, skillLimits } from "../../files/tree/limits.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import { type LoadedFile, type ReadCode, type Tree, unsafeIn } from "../../files/tree/tree.js"
import { type FileListDigest, Sha256 } from "../../kernel/digest.js"
import { type Failed, Refused } from "../../kernel/errors.js"
import { validTextOf } from "../../kernel/text.js"
import { recordKinds } from "./records.js"
import {
  CheckedSkillRecord,
  type PluginEntry,
  PluginRecord,
  portable,
  type SkillEntry,
  SkillRecord,
  type Snapshot,
} from "./snapshot.js"
import { PARENTS, recordFile, skillFolder, suffixIn } from "./to-files.js"

type Entries = Either.Either<Omit<Tree, "name">, Refused<ReadCode>>

/** Where a snapshot's files are read from: a commit, or a server. */
export interface SnapshotFiles {
  /** The files in `RECORDS`, by path. */
  readonly records: ReadonlyMap<string, Uint8Array>
  /** The folders in `PARENTS`, by path, each with the digest of its files if that is known. Only the others are read. */
  readonly folders: ReadonlyMap<string, FileListDigest | undefined>
  /** The entries of some of those folders, in paths from each. */
  readonly list: (folders: ReadonlyArray<string>) => Effect.Effect<ReadonlyMap<string, Entries>, Failed>
  /** Is told the digest of each folder that had to be read. */
  readonly remember?: (folder: string, digest: FileListDigest) => void
}

export type Loaded = Either.Either<ReadonlyArray<LoadedFile>, Refused<ReadCode>>

const load = Effect.fnUntraced(function* (folder: string, listed: Entries) {
  const entries = yield* listed
  const limits = parentOf(folder) === PARENTS.plugins ? collectionLimits : skillLimits
  yield* unsafeIn(entries) ?? overLimits(folder, entries.files, limits) ?? Effect.void
  const suffix = suffixIn(folder)
  return yield* Effect.forEach(entries.files, ({ path, executable, read }) =>
    Effect.map(read, (bytes) => ({
      path: path.endsWith(suffix) ? path.slice(0, path.length - suffix.length) : path,
      executable,
      bytes,
    })),
  )
})

/** Each folder's files, or why its paths or its size refuse it. */
export const loadFolders = Effect.fnUntraced(function* (source: SnapshotFiles, folders: ReadonlyArray<string>) {
  const loaded = new Map<string, Loaded>()
  for (const [folder, entries] of folders.length > 0 ? yield* source.list(folders) : []) {
    const files = Effect.map(load(folder, entries), Either.right)
    loaded.set(folder, yield* Effect.catchTag(files, "Refused", (refusal) => Effect.succeed(Either.left(refusal))))
  }
  return loaded
})

/** A field that this build does not know is refused, since writing the file again would drop it. */
const parseRecords = <A, I>(
  { records }: SnapshotFiles,
  name: string,
  schema: Schema.Schema<A, I>,
  ...keys: ReadonlyArray<(record: A) => string>
) =>
  Either.gen(function* () {
    const path = recordFile(name)
    const invalid = (where: string, reason: string) =>
      new Refused({ code: "invalid-source", message: `${where} ${reason}.`, facts: { path } })
    const text = validTextOf(records.get(path) ?? new Uint8Array())
    if (text === undefined) return yield* Either.left(invalid(path, "is not UTF-8 text"))
    const decode = ParseResult.decodeUnknownEither(Schema.parseJson(schema), { onExcessProperty: "error" })
    const [parsed, seen] = [[] as A[], new Set<string>()]
    for (const [n, line] of text.split(/\r\n?|\n/).entries()) {
      if (line.trim() === "") continue
      const record = decode(line)
      if (Either.isLeft(record)) {
        const [issue] = ParseResult.ArrayFormatter.formatIssueSync(record.left)
        const field = issue?.path.length ? `"${issue.path.join(".")}" ` : ""
        return yield* Either.left(invalid(`${path}:${n + 1}`, `is no record: ${field}${issue?.message.slice(0, 200)}`))
      }
      for (const [k, key] of keys.map((keyOf) => keyOf(record.right)).entries()) {
        if (seen.has(`${k} ${key}`)) return yield* Either.left(invalid(`${path}:${n + 1}`, `repeats ${key}`))
        seen.add(`${k} ${key}`)
      }
      parsed.push(record.right)
    }
    return parsed
  })

const UNRECORDED = "folder:"

/** Whether the skill is a folder that was put there by hand, and still has the id that its name gave it. */
export const isUnrecorded = ({ id, name }: SkillEntry): boolean => id === UNRECORDED + name

export interface ReadSnapshot {
  /** Without the folders that are refused. */
  readonly snapshot: Snapshot
  /** Why each of those is, by path. */
  readonly refused: ReadonlyMap<string, string>
  /** The records that go with them. */
  readonly unread: {
    readonly skills: ReadonlyArray<typeof SkillRecord.Type>
    readonly plugins: ReadonlyArray<typeof PluginRecord.Type>
  }
  /** The folders that had to be read. */
  readonly loaded: ReadonlyMap<string, Loaded>
}

/**
 * The snapshot that some files hold, with paths and limits checked. The folders say what there is: one without a
 * record is a new skill, and a record without a folder is nothing. A skill's text is read when it is prepared.
 */
export const readSnapshot = Effect.fn("readSnapshot")(function* (source: SnapshotFiles) {
  const nameOf = ({ name }: { readonly name: string }) => name
  const skillRecords = yield* parseRecords(source, "skills", CheckedSkillRecord, nameOf, ({ id }) => id)
  const pluginRecords = yield* parseRecords(source, "plugins", PluginRecord, nameOf)
  const records = yield* Effect.forEach(recordKinds, (kind) =>
    Effect.map(parseRecords(source, kind.name, kind.schema, kind.key), (found) => [kind.name, found] as const),
  )

  const recorded = new Map(skillRecords.map((record) => [skillFolder(record.name), record]))
  const [sha256, digests, refused] = [yield* Sha256, new Map(source.folders), new Map<string, string>()]
  const unknown = [...digests].flatMap(([folder, digest]) => (digest ? [] : [folder]))
  const loaded = yield* loadFolders(source, unknown)
  for (const [folder, files] of loaded) {
    if (Either.isLeft(files)) refused.set(folder, files.left.message)
    else if (parentOf(folder) !== PARENTS.skills || recorded.has(folder) || files.right.some((f) => isEntry(f.path))) {
      const { digest } = packFiles(sha256, files.right)
      digests.set(folder, digest)
      source.remember?.(folder, digest)
    } else refused.set(folder, "It has no SKILL.md.")
  }

  const ids = new Set(skillRecords.flatMap(({ id, name }) => (digests.has(skillFolder(name)) ? [id] : [])))
  const byId = new Map(pluginRecords.map((record) => [record.name, record]))
  const [skills, plugins] = [[] as SkillEntry[], [] as PluginEntry[]]
  for (const [folder, digest] of digests) {
    const [parent, name] = [parentOf(folder), lastPart(folder)]
    if (!digest || parent === PARENTS.upstream) continue
    if (parent === PARENTS.plugins) {
      const record = byId.get(name)
      if (record) plugins.push({ ...record, origin: portable(record.origin), digest })
      else refused.set(folder, `It has no record in ${recordFile("plugins")}. Add the plugin on one machine instead.`)
    } else if (name !== toName(name) && !recorded.has(folder)) {
      refused.set(folder, `Its folder must be named in lower case and hyphens, such as ${toName(name) || "my-skill"}.`)
    } else {
      let id = UNRECORDED + name
      while (ids.has(id)) id += "+"
      const record = recorded.get(folder) ?? SkillRecord.make({ id, name })
      // After an edit by hand the base is in no folder, until a machine that has it sends it.
      const base = digests.get(skillFolder(record.name, PARENTS.upstream))
      const upstream = record.upstream === digest || record.upstream === base ? record.upstream : undefined
      skills.push({ ...record, origin: record.origin && portable(record.origin), upstream, digest })
    }
  }
  const unread = {
    skills: skillRecords.filter(({ name }) => refused.has(skillFolder(name))),
    plugins: pluginRecords.filter(({ name }) => refused.has(`${PARENTS.plugins}/${name}`)),
  }
  const snapshot = { skills, plugins, records: Object.fromEntries(records) }
  const read: ReadSnapshot = { snapshot, refused, unread, loaded }
  return read
})
