import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { textOf } from "../../core/kernel/text.js"
import { PublicKey } from "../../core/runnable/package/registry.js"

// The files of a registry. They are all static, so any web server can be one.

export const namespacePath = (namespace: string) => `v1/namespaces/${namespace}`
export const listPath = (namespace: string) => `packages/${namespace}/index.json`

/** Named by its hash as well, so that no cache between publisher and user can serve stale bytes for it. */
export const archivePath = ({ id, version, sha256 }: Omit<Listed, "signature">) =>
  `packages/${id.replace(":", "~")}-${version.replace(/[^\w.-]/g, "_")}-${sha256.slice(0, 12)}.tar.gz`

export const NamespaceFile = Schema.Struct({
  name: Schema.String,
  /** May be relative to this file's own URL, so that the folder can be served from anywhere. */
  registry: Schema.String,
  publicKey: PublicKey,
})

export const Listed = Schema.Struct({
  id: Schema.String,
  version: Schema.String,
  sha256: Schema.String.pipe(Schema.pattern(/^[0-9a-f]{64}$/)),
  signature: Schema.String,
})
export type Listed = typeof Listed.Type

export const ListFile = Schema.Struct({ packages: Schema.Array(Listed) })

/** A registry's file, or what is wrong with it. */
export const parseFile = <A, I>(schema: Schema.Schema<A, I>, bytes: Uint8Array): Either.Either<A, string> =>
  Either.try((): unknown => JSON.parse(textOf(bytes))).pipe(
    Either.mapLeft(() => "it is not JSON"),
    Either.flatMap((json) =>
      Either.mapLeft(Schema.decodeUnknownEither(schema)(json), (error) => {
        const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
        return `${issue?.path.join(".")} ${issue?.message.slice(0, 200)}`.trim()
      }),
    ),
  )
