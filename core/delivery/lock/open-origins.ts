import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { lastPart } from "../../files/tree/path.js"
import type { Tree } from "../../files/tree/tree.js"
import { listingOf } from "../../install/discover/listing.js"
import { NotFound, type SkillbookError } from "../../kernel/errors.js"
import { type Origin, sourceRef } from "../../kernel/origin.js"
import { Progress } from "../../kernel/progress.js"
import { type OpenSource, Sources } from "../../source/sources.js"
import { below } from "../paths.js"

export const atItsRef = ({ commit: _, ...origin }: Origin): Origin => origin

/** Cuts parts out of a whole source, as if each had been opened by itself. */
const partsOf = (whole: OpenSource) => {
  const listing = listingOf(whole.tree)
  return (path = ""): Either.Either<OpenSource, NotFound> => {
    if (path === "") return Either.right(whole)
    const origin = { ...whole.origin, path }
    const lone = listing.file(path)
    const rerooted = <A extends { readonly path: string }>(entry: A) => ({
      ...entry,
      path: below(path, entry.path) ?? "",
    })
    const tree: Tree = {
      name: lastPart(path),
      files: lone ? [{ ...lone, path: "SKILL.md" }] : listing.filesUnder(path).map(rerooted),
      unsafe: listing.unsafeUnder(path).map(rerooted),
    }
    return tree.files.length > 0
      ? Either.right({ tree, origin, lone: lone !== undefined, warnings: [] })
      : Either.left(new NotFound({ code: "not-found", message: `${sourceRef(origin)} is no longer there.` }))
  }
}

/** Visits each item's source, fetching every repository once. One that cannot be had is a result, not a failure. */
export const withSources = <Item extends { readonly origin: Origin }, A, R>(
  items: ReadonlyArray<Item>,
  visit: (source: OpenSource, item: Item) => Effect.Effect<A, SkillbookError, R>,
) =>
  Effect.gen(function* () {
    const [sources, progress] = yield* Effect.all([Sources, Progress])
    const results = new Map<Item, Either.Either<A, SkillbookError>>()
    const groups = Arr.groupBy(items, ({ origin: { kind, location, ref, commit } }) =>
      JSON.stringify([kind, location, ref, commit]),
    )
    const openGroup = Effect.fnUntraced(function* (group: Arr.NonEmptyReadonlyArray<Item>) {
      const { path, ...root } = group[0].origin
      const narrow = group.every(({ origin }) => origin.path === path)
      progress.report({ label: `Fetching ${sourceRef(root)}` })
      const opened = yield* Effect.either(sources.open({ origin: narrow ? group[0].origin : root }))
      const parts = Either.map(opened, (whole) => (narrow ? () => Either.right(whole) : partsOf(whole)))
      for (const item of group) {
        const part = Effect.flatMap(parts, (partAt): Either.Either<OpenSource, NotFound> => partAt(item.origin.path))
        results.set(item, yield* Effect.either(Effect.flatMap(part, (source) => visit(source, item))))
      }
    }, Effect.scoped)
    yield* Effect.forEach(Object.values(groups), openGroup, { concurrency: 4, discard: true })
    return items.flatMap((item) => {
      const result = results.get(item)
      return result ? [{ item, result }] : []
    })
  })
