import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { toName } from "../../catalog/skill/name.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Hashing } from "../../kernel/digest.js"
import type { Refused } from "../../kernel/errors.js"
import type { Origin } from "../../kernel/origin.js"
import type { LockCode } from "./json-document.js"
import { decodeDocument, readDocument } from "./json-document.js"

const text = Schema.optional(Schema.NullOr(Schema.String))

const Entry = Schema.Struct({
  source: Schema.String,
  sourceType: Schema.String,
  sourceUrl: text,
  sourceBaseUrl: text,
  ref: text,
  skillPath: text,
  computedHash: text,
  skillFolderHash: text,
})

const Lock = Schema.Struct({ skills: Schema.Record({ key: Schema.String, value: Entry }) })

/** What the `skills` CLI remembers of a skill. It records no commit. */
export interface Provenance {
  readonly origin: Origin | undefined
  /** Whether `origin` is the skill's own folder, or else a source that has it somewhere. */
  readonly exact: boolean
  /** Of the folder as it was in the source. */
  readonly hash: string | undefined
}

const withoutCredentials = (url: string) =>
  url.replace(/^(https?:\/\/)[^/]*@|^([a-z+]+:\/\/[^/:@]*):[^/]*(?=@)/i, "$1$2")

const placeOf = ({ source, sourceUrl, sourceBaseUrl, ...entry }: typeof Entry.Type): Origin | undefined => {
  const sourceType = toName(entry.sourceType)
  const url = withoutCredentials(sourceBaseUrl ?? sourceUrl ?? source)
  if (sourceType === "local") return { kind: "path", location: source }
  if (sourceType === "well-known") return { kind: "well-known", location: url }
  if (sourceType === "github" && /^[\w.-]+\/[\w.-]+$/.test(source)) return { kind: "github", location: source }
  return ["github", "gitlab", "git"].includes(sourceType) ? { kind: "git", location: url } : undefined
}

const provenanceOf = (entry: typeof Entry.Type): Provenance => {
  const place = placeOf(entry)
  const path = entry.skillPath?.replaceAll("\\", "/").replace(/\/?skill\.md$/i, "")
  return {
    origin: place && { ...place, ...(entry.ref && { ref: entry.ref }), ...(path && { path }) },
    exact: path !== undefined,
    hash: entry.computedHash || entry.skillFolderHash || undefined,
  }
}

/** Reads `skills-lock.json` or `.skill-lock.json`. The keys are names in the library's form. */
export const parseSkillsCliLock = (
  bytes: Uint8Array,
  file: string,
): Either.Either<ReadonlyMap<string, Provenance>, Refused<LockCode>> =>
  readDocument(bytes, file, "Fix or remove the file and try again. Nothing was changed.").pipe(
    Either.flatMap((document) => decodeDocument(document, Lock, "ignore")),
    Either.map(
      ({ skills }) => new Map(Object.entries(skills).map(([name, entry]) => [toName(name), provenanceOf(entry)])),
    ),
  )

/** The hash that the `skills` CLI would record for these files. */
export const skillsCliHash = (sha256: Hashing, files: ReadonlyArray<LoadedFile>): string => {
  const hash = sha256.start()
  for (const { path, bytes } of files.toSorted((a, b) => a.path.localeCompare(b.path))) {
    hash.update(path)
    hash.update(bytes)
  }
  return hash.hex()
}
