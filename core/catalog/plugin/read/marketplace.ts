import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Refused } from "../../../kernel/errors.js"
import { checkJson, Filled, invalidPlugin, maybe, parseJson, Text } from "./json-file.js"
import { describedBy, type EcosystemManifest } from "./manifest.js"

export const marketplacePaths = [
  ".claude-plugin/marketplace.json",
  ".agents/plugins/marketplace.json",
  ".github/plugin/marketplace.json",
  ".cursor-plugin/marketplace.json",
]

export interface Remote {
  readonly kind: "remote"
  readonly via: "github" | "git" | "archive"
  readonly location: string
  readonly ref?: string | undefined
  readonly commit?: string | undefined
  readonly path?: string | undefined
  readonly sha256?: string | undefined
}

export type EntrySource =
  | { readonly kind: "local"; readonly path: string }
  | Remote
  | { readonly kind: "unusable"; readonly error: Refused<"invalid-plugin"> }

export interface Entry {
  readonly name: string
  readonly source: EntrySource
  readonly described: EcosystemManifest
}

const Marketplace = Schema.Struct({
  plugins: Schema.Array(Schema.Unknown).pipe(Schema.maxItems(5_000, { message: () => "has over 5,000 entries" })),
  metadata: maybe(Schema.Struct({ pluginRoot: maybe(Text) })),
}).annotations({ identifier: "an object" })

const Named = Schema.Struct({ name: Filled, source: Schema.Unknown }).annotations({
  identifier: "{name, source}",
})

const Source = Schema.Struct({
  source: Text,
  repo: maybe(Text),
  url: maybe(Text),
  path: maybe(Text),
  ref: maybe(Text),
  sha: maybe(Text.pipe(Schema.pattern(/^[0-9a-f]{7,64}$/i, { message: () => "must be a commit id" }))),
  sha256: maybe(Text),
}).annotations({ identifier: 'a path or an object as its "source"' })

const isAddress = (url: string) => /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/i.test(url)
const isShorthand = (url: string) => /^\w[\w-]*\/[\w.-]+$/.test(url)

const sourceOf = (
  written: unknown,
  pluginRoot: string,
  where: string,
): Either.Either<EntrySource, Refused<"invalid-plugin">> => {
  if (Predicate.isString(written)) {
    const path = written.trim()
    if (isAddress(path)) return Either.right({ kind: "remote", via: "git", location: path })
    return Either.right({ kind: "local", path: /^[./\\]/.test(path) ? path : `${pluginRoot}/${path}` })
  }
  return Either.flatMap(
    checkJson(Source, written, where),
    (fields): Either.Either<EntrySource, Refused<"invalid-plugin">> => {
      const { source, repo, url, path, ref, sha, sha256 } = fields
      const remote = (via: Remote["via"], location: string) =>
        Either.right({ kind: "remote", via, location, ref, commit: sha, path, sha256 } as const)
      const refuse = (cause: string) => Either.left(invalidPlugin(`${where}: ${cause}`))
      switch (source.toLowerCase()) {
        case "local":
          return path === undefined ? refuse('a local source needs a "path".') : Either.right({ kind: "local", path })
        case "github":
          return repo && isShorthand(repo) ? remote("github", repo) : refuse('"repo" must be owner/name.')
        case "url":
        case "git-subdir":
          if (!url) return refuse(`a ${source} source needs a "url".`)
          if (isAddress(url) || url.startsWith("file://")) return remote("git", url)
          if (source === "git-subdir" && isShorthand(url)) return remote("github", url)
          return Either.right({ kind: "local", path: `${url}/${path ?? ""}` })
        case "archive":
          return url && /^https?:\/\//i.test(url)
            ? remote("archive", url)
            : refuse('an archive needs an http(s) "url".')
        case "npm":
        case "command":
          return refuse(`"${source}" sources are refused, because fetching one runs code. Add its repository instead.`)
        default:
          return refuse(`"${source}" is not a known kind of source (local, github, url, git-subdir, archive).`)
      }
    },
  )
}

/** The entries of a marketplace file. An invalid entry does not affect the others. */
export const entriesIn = (
  marketplace: unknown,
  path: string,
): Either.Either<ReadonlyArray<Entry>, Refused<"invalid-plugin">> =>
  Either.gen(function* () {
    const { plugins, metadata } = yield* checkJson(Marketplace, marketplace, path)
    return plugins.map((json, index): Entry => {
      const named = checkJson(Named, json, `${path}, entry ${index + 1}`)
      const name = Either.match(named, { onLeft: () => `entry ${index + 1}`, onRight: ({ name }) => name })
      const where = `${path}, entry "${name}"`
      const source = Either.flatMap(named, ({ source }) => sourceOf(source, metadata?.pluginRoot ?? ".", where))
      return Either.match(Either.all({ source, described: describedBy(json, where) }), {
        onLeft: (error) => ({ name, source: { kind: "unusable", error }, described: { commands: [], unused: [] } }),
        onRight: (entry) => ({ name, ...entry }),
      })
    })
  })

export const readMarketplace = (
  bytes: Uint8Array,
  path: string,
): Either.Either<ReadonlyArray<Entry>, Refused<"invalid-plugin">> =>
  Either.flatMap(parseJson(bytes, path), (json) => entriesIn(json, path))
