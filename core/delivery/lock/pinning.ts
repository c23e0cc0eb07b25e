import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import * as Option from "effect/Option"
import { strictText } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { FOLLOWED, type Origin } from "../../kernel/origin.js"
import { bytesOf } from "../../kernel/text.js"
import { below } from "../paths.js"
import type { Fingerprint } from "../plan/fingerprints.js"
import type { Bundle } from "../plan/layout.js"
import { AgentFolders } from "../port.js"
import { type LocalFile, type Pin, type PinnedFile, suppliedTo } from "./pin.js"

export const pinnedFiles = (files: ReadonlyArray<LoadedFile>, fingerprint: Fingerprint): ReadonlyArray<PinnedFile> =>
  files.map(fingerprint).map(({ path, digest, executable }) => ({ path, digest, executable: executable || undefined }))

const carry = ({ path, executable, bytes }: LoadedFile): LocalFile => ({
  path,
  executable: executable || undefined,
  ...Option.match(strictText(bytes), {
    onSome: (text) => ({ lines: text.split("\n") }),
    onNone: () => ({ base64: Encoding.encodeBase64(bytes) }),
  }),
})

/** What has to be laid over `supplied`, the files that a source can be relied on for, to get `content`. */
export const localFiles = (
  base: ReadonlyArray<PinnedFile>,
  supplied: ReadonlyArray<PinnedFile>,
  content: ReadonlyArray<LoadedFile>,
  fingerprint: Fingerprint,
): ReadonlyArray<LocalFile> => {
  const digests = new Map(supplied.map(({ path, digest }) => [path, digest]))
  const paths = new Set(content.map(({ path }) => path))
  return [
    ...content.filter((file) => fingerprint(file).digest !== digests.get(file.path)).map(carry),
    ...base.filter(({ path }) => !paths.has(path)).map(({ path }) => ({ path })),
  ]
}

/** The files whose bytes are in the pin itself. */
export const carriedBy = ({ local = [] }: Pin): ReadonlyArray<LoadedFile> =>
  local.flatMap(({ path, executable = false, lines, base64 }) => {
    const bytes = lines ? bytesOf(lines.join("\n")) : Either.getOrUndefined(Encoding.decodeBase64(base64 ?? "?"))
    return bytes ? [{ path, executable, bytes }] : []
  })

/** A pin as agents get it, by digest. */
export const outlineOf = (pin: Pin, fingerprint: Fingerprint): Bundle<PinnedFile> & Pick<Pin, "generated"> => ({
  ...pin,
  files: [...suppliedTo(pin), ...pinnedFiles(carriedBy(pin), fingerprint)],
})

/** A folder inside the project is named from it, so that the lock holds in every clone. */
export const sourceFor = (project: string, origin: Origin | undefined) =>
  Effect.gen(function* () {
    if (origin?.kind !== "path") return origin?.kind === "upload" || origin?.kind === FOLLOWED ? undefined : origin
    const location = yield* (yield* AgentFolders).resolve(origin.location)
    const inside = below(project, location)
    return { ...origin, location: inside === undefined ? location : `./${inside}` }
  })

export const originOf = (project: string, source: Origin) =>
  Effect.gen(function* () {
    if (source.kind !== "path") return source
    return { ...source, location: yield* (yield* AgentFolders).resolve(source.location, project) }
  })
