import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { findNodeAtLocation, type JSONPath, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"
import validVersion from "semver/functions/valid.js"
import { Refused, reasonOf, type Warning } from "../../kernel/errors.js"
import { validTextOf } from "../../kernel/text.js"
import { entryPath, Format, idPattern, isJsonObject, type JsonObject, Manifest } from "./manifest.js"
import { parseRequirement } from "./requirement.js"

const maxManifestBytes = 256 * 1024

export interface ReadManifest {
  readonly manifest: Manifest
  /** Every field as written, known or not. */
  readonly fields: JsonObject
  readonly warnings: ReadonlyArray<Warning>
}

interface Fault {
  readonly path: JSONPath
  readonly message: string
}

const idFault = (id: string): string | undefined => {
  if (idPattern.test(id)) return undefined
  return /^[a-z][a-z0-9+.-]*:\/\/|^git@|^www\./i.test(id)
    ? "is a URL, but an id is namespace/name[:variant], such as acme/transcribe; a registry says where it lives"
    : "must be namespace/name[:variant] in lower-case letters, digits, dots, hyphens and underscores"
}

const faultsOf = (manifest: Manifest, files: ReadonlyArray<string>): ReadonlyArray<Fault> => {
  const fault = (path: JSONPath, message: string | undefined | false) => (message ? [{ path, message }] : [])
  const targets = Object.values(manifest.output_mapping ?? {})
  return [
    ...fault(["id"], idFault(manifest.id)),
    ...fault(["version"], validVersion(manifest.version) === null && "must be a semantic version, such as 1.0.0"),
    ...fault(["entry"], !files.includes(entryPath(manifest.entry)) && `${manifest.entry} is not a file of the package`),
    ...manifest.requires.flatMap((text, index) =>
      Either.match(parseRequirement(text), { onLeft: (why) => fault(["requires", index], why), onRight: () => [] }),
    ),
    ...fault(["output_mapping"], new Set(targets).size < targets.length && "renames two fields to one name"),
  ]
}

const shapeFaults = (error: ParseResult.ParseError): ReadonlyArray<Fault> =>
  ParseResult.ArrayFormatter.formatErrorSync(error).map(({ path, message }) => ({
    path: path.filter((key) => typeof key !== "symbol"),
    message: String(path[0]).endsWith("_format") ? `must be one of ${Format.literals.join(", ")}` : message,
  }))

const unknownFields = (file: string, fields: JsonObject): ReadonlyArray<Warning> =>
  Object.keys(fields)
    .filter((key) => !Object.hasOwn(Manifest.fields, key) && key !== "$schema")
    .map((key) => ({ code: "unknown-field", message: `${file}: "${key}" is not a manifest field, and has no effect` }))

/** Reads `skills.manifest.json`, or the `skills` field of `package.json`, against the paths of its package. */
export const readManifest = (
  file: string,
  bytes: Uint8Array,
  files: ReadonlyArray<string>,
): Either.Either<ReadManifest, Refused<"invalid-manifest">> =>
  Either.gen(function* () {
    const refuse = (where: string, why: string) =>
      new Refused({ code: "invalid-manifest", message: `${where}: ${why}` })
    if (bytes.length > maxManifestBytes) return yield* Either.left(refuse(file, "a manifest is at most 256 KiB"))
    const text = validTextOf(bytes)
    if (text === undefined) return yield* Either.left(refuse(file, "this is not UTF-8 text. Save it as UTF-8."))
    const errors: Array<ParseError> = []
    const root = yield* Either.try({
      try: () => parseTree(text, errors, { disallowComments: true }),
      catch: () => refuse(file, "the JSON is nested too deeply"),
    })
    const at = (offset: number) => `${file}:${text.slice(0, offset).split("\n").length}`
    const document: unknown = yield* Either.try({
      try: () => JSON.parse(text),
      catch: (cause) =>
        errors[0]
          ? refuse(at(errors[0].offset), `this is not valid JSON (${printParseErrorCode(errors[0].error)})`)
          : refuse(file, reasonOf(cause)),
    })

    const base = file === "package.json" ? ["skills"] : []
    const fields = base.length > 0 && isJsonObject(document) ? document.skills : document
    if (!isJsonObject(fields)) return yield* Either.left(refuse(file, "a manifest is a JSON object"))
    const located = ({ path, message }: Fault) => {
      const node = root && findNodeAtLocation(root, [...base, ...path])
      return refuse(node ? at(node.offset) : file, `"${[...base, ...path].join(".")}" ${message}`)
    }
    const decoded = Schema.decodeUnknownEither(Manifest)(fields)
    const [fault] = Either.isLeft(decoded) ? shapeFaults(decoded.left) : faultsOf(decoded.right, files)
    if (fault) return yield* Either.left(located(fault))
    const manifest = yield* Either.mapLeft(decoded, (error) => refuse(file, error.message))
    return { manifest, fields, warnings: unknownFields(file, fields) }
  })
