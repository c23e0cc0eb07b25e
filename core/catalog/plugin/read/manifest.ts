import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Refused } from "../../../kernel/errors.js"
import { checkJson, Filled, maybe, parseJson, Text } from "./json-file.js"

export const declaredManifestPath = ".codex-plugin/plugin.json"

/** Where a plugin's manifests may be. Where they disagree, the earlier one wins. */
export const manifestPaths = [
  declaredManifestPath,
  ".claude-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "plugin.json",
]

const Version = Schema.transform(Schema.Union(Text, Schema.Number), Schema.String, {
  decode: String,
  encode: (text) => text,
}).pipe(Schema.maxLength(128))

const AssetKind = Schema.Literal("skill", "preset", "site-instruction", "other").annotations({
  message: () => ({ message: "must be skill, preset, site-instruction or other", override: true }),
})

export const DeclaredManifest = Schema.Struct({
  id: Text.pipe(
    Schema.pattern(/^[a-z0-9][a-z0-9._-]{1,63}$/, {
      message: () => 'must be 2 to 64 lower-case letters, digits, ".", "_" or "-", starting with a letter or digit',
    }),
  ),
  name: Filled.pipe(Schema.maxLength(200)),
  version: Schema.compose(Version, Filled),
  description: maybe(Text),
  assets: Schema.Array(
    Schema.Struct({ path: Filled, kind: Schema.compose(Text, AssetKind) }).annotations({
      identifier: "{path, kind}",
    }),
  ),
}).annotations({ identifier: "an object" })
export type DeclaredManifest = typeof DeclaredManifest.Type

const Paths = Schema.ArrayEnsure(Text).annotations({
  message: () => ({ message: "must be a path or a list of paths", override: true }),
})

const Described = Schema.Struct({
  name: maybe(Text),
  displayName: maybe(Text),
  version: maybe(Version),
  description: maybe(Text),
  skills: maybe(Paths),
}).annotations({ identifier: "an object" })

/** Fields that wire a plugin into an agent. Unless it is taken whole, these are only reported. */
const wiringFields = [
  "mcpServers",
  "lspServers",
  "monitors",
  "hooks",
  "agents",
  "apps",
  "permissions",
  "rules",
  "outputStyles",
]

export interface EcosystemManifest extends Schema.Schema.Type<typeof Described> {
  readonly commands: ReadonlyArray<string>
  /** The fields it has that are not imported. */
  readonly unused: ReadonlyArray<string>
}

export type Manifest =
  ({ readonly format: "declared" } & DeclaredManifest) | ({ readonly format: "ecosystem" } & EcosystemManifest)

export const hasContent = (value: unknown) =>
  Predicate.isObject(value) ? Object.keys(value).length > 0 : Boolean(value)

/** Reads the fields that manifests and marketplace entries share. */
export const describedBy = (
  json: unknown,
  where: string,
): Either.Either<EcosystemManifest, Refused<"invalid-plugin">> =>
  Either.map(checkJson(Described, json, where), (described) => {
    const field = (name: string) => (Predicate.hasProperty(json, name) ? json[name] : undefined)
    const commands = Schema.decodeUnknownEither(Paths)(field("commands"))
    const unused = [...wiringFields, ...(Either.isLeft(commands) ? ["commands"] : [])]
    return {
      ...described,
      commands: Either.getOrElse(commands, () => []),
      unused: unused.filter((name) => hasContent(field(name))),
    }
  })

export const readManifest = (bytes: Uint8Array, path: string): Either.Either<Manifest, Refused<"invalid-plugin">> =>
  Either.flatMap(
    parseJson(bytes, path),
    (json): Either.Either<Manifest, Refused<"invalid-plugin">> =>
      path.endsWith(declaredManifestPath) && Predicate.hasProperty(json, "assets")
        ? Either.map(checkJson(DeclaredManifest, json, path), (manifest) => ({ format: "declared", ...manifest }))
        : Either.map(describedBy(json, path), (manifest) => ({ format: "ecosystem", ...manifest })),
  )

/** A name as an id: it will name a folder and stand before the `:` of `<plugin>:<name>`. */
export const pluginIdFrom = (written: string): string => {
  const name = written.normalize()
  return /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u.test(name)
    ? name
    : [...(name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-")].slice(0, 64).join("")
}
