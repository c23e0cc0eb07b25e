import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { lastPart } from "../../files/tree/path.js"
import { type Listing, listingOf } from "../../install/discover/listing.js"
import { type Origin, sourceRef } from "../../kernel/origin.js"
import { Progress } from "../../kernel/progress.js"
import type { SourceError } from "../../source/errors.js"
import { narrow } from "../../source/narrow.js"
import { type OpenSource, Sources } from "../../source/sources.js"
import { below } from "../paths.js"

type Opening = Effect.Effect<OpenSource, SourceError, Progress | Scope.Scope>

/** A source that several skills may come from. Each part is fetched when it is first used, and only once. */
export interface SharedSource {
  readonly root: Origin
  readonly whole: Opening
  readonly at: (path: string | undefined) => Opening
}

/** Narrows a source without searching all of its files for each part. */
const partOf = (whole: OpenSource, listing: Listing, path: string): Opening => {
  const origin = { ...whole.origin, path }
  const [files, unsafe] = [listing.filesUnder(path), listing.unsafeUnder(path)]
  if (files.length === 0) {
    const onTheWay = path.split("/").flatMap((_, n, parts) => listing.file(parts.slice(0, n + 1).join("/")) ?? [])
    return narrow({ ...whole.tree, files: onTheWay }, origin)
  }
  const rerooted = <A extends { readonly path: string }>(entry: A) => ({
    ...entry,
    path: below(path, entry.path) ?? "",
  })
  const tree = { name: lastPart(path), files: files.map(rerooted), unsafe: unsafe.map(rerooted) }
  return Effect.succeed({ tree, origin, lone: false, warnings: [] })
}

const share = Effect.fnUntraced(function* (origins: Arr.NonEmptyReadonlyArray<Origin>) {
  const [sources, progress] = yield* Effect.all([Sources, Progress])
  const { path, ...root } = origins[0]
  progress.report({ label: `Fetching ${sourceRef(root)}` })
  const whole = yield* Effect.cached(sources.open({ origin: root }))
  const listed = yield* Effect.cached(Effect.map(whole, (source) => [source, listingOf(source.tree)] as const))
  // With one part wanted, the rest of a site or a folder need not be read.
  const only = origins.every((origin) => origin.path === path)
    ? yield* Effect.cached(sources.open({ origin: origins[0] }))
    : undefined
  const source: SharedSource = {
    root,
    whole,
    at: (wanted) => {
      if (!wanted) return whole
      return (wanted === path && only) || Effect.flatMap(listed, ([all, listing]) => partOf(all, listing, wanted))
    },
  }
  return source
})

/** Visits each source once, with the items that come from it. */
export const forEachSource = <Item extends { readonly origin: Origin }, A, E, R>(
  items: ReadonlyArray<Item>,
  visit: (source: SharedSource, items: ReadonlyArray<Item>) => Effect.Effect<A, E, R>,
) => {
  const groups = Arr.groupBy(items, ({ origin: { kind, location, ref, commit } }) =>
    JSON.stringify([kind, location, ref, commit]),
  )
  return Effect.forEach(
    Object.values(groups),
    (group) =>
      Effect.scoped(Effect.flatMap(share(Arr.map(group, ({ origin }) => origin)), (source) => visit(source, group))),
    { concurrency: 4 },
  )
}

/** Visits each item's own part of its source. One that cannot be had is a result, not a failure. */
export const withSources = <Item extends { readonly origin: Origin }, A, E, R>(
  items: ReadonlyArray<Item>,
  visit: (source: OpenSource, item: Item) => Effect.Effect<A, E, R>,
) =>
  forEachSource(items, (source, group) =>
    Effect.forEach(group, (item) =>
      Effect.flatMap(source.at(item.origin.path), (part) => visit(part, item)).pipe(
        Effect.either,
        Effect.map((result: Either.Either<A, E | SourceError>) => ({ item, result })),
      ),
    ),
  ).pipe(Effect.map(Arr.flatten))
