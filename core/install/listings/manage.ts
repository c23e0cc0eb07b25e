import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { Refused, remedy, type Warning } from "../../kernel/errors.js"
import { describeSource, sourceRef } from "../../kernel/origin.js"
import { Progress } from "../../kernel/progress.js"
import { change } from "../../ledger/change.js"
import { currentCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { Sources } from "../../source/sources.js"
import { registeredSources, SourceRegistered, SourceUnregistered } from "./events.js"
import { listSource } from "./list-source.js"
import { type KnownSource, knownSources, saveListing, unpinned } from "./listings.js"

export const summarize = ({ origin, registered, listing }: KnownSource) => ({
  source: describeSource(origin),
  registered,
  listedAt: listing?.listedAt ?? null,
  skills: listing?.entries.filter(({ kind }) => kind === "skill").length ?? 0,
  plugins: listing?.entries.filter(({ kind }) => kind === "plugin").length ?? 0,
})

const known = Effect.flatMap(currentCatalog, knownSources)

export const listSources = Effect.map(known, (sources) => sources.map(summarize))

export const registerSource = Effect.fnUntraced(function* (typed: string, ref: string | undefined) {
  const source = yield* (yield* Sources).open({ typed, ref })
  const [origin, entries] = [unpinned(source.origin), yield* listSource(source)]
  const key = describeSource(origin)
  if (entries.length === 0) {
    const message = `${key} holds no skill or plugin that can be added. Nothing was registered.`
    return yield* new Refused({ code: "nothing-to-add", message })
  }
  yield* change(
    ({ catalog }) =>
      Effect.succeed({
        facts: catalog.get(registeredSources, key) ? [] : [SourceRegistered.make({ origin })],
        result: undefined,
      }),
    { catalog: selecting(registeredSources.row(key)) },
  )
  const earlier = (yield* known).find((one) => describeSource(one.origin) === key)?.listing
  const listing = yield* saveListing(origin, { entries, cause: earlier?.cause ?? "registered" })
  return summarize({ origin, registered: true, listing })
}, Effect.scoped)

/** A source is named as it is listed, or by its address alone. It is not opened, as it may be gone. */
export const unregisterSource = Effect.fnUntraced(function* (typed: string) {
  const sources = yield* known
  const found =
    sources.find(({ origin }) => describeSource(origin) === typed) ??
    sources.find(({ origin }) => [typed, `github:${typed}`].includes(sourceRef(origin)))
  if (!found)
    return yield* notFound(
      "source",
      typed,
      sources.map(({ origin }) => describeSource(origin)),
      "sourceList",
    )
  const key = describeSource(found.origin)
  yield* change(
    ({ catalog }) => {
      const origin = catalog.get(registeredSources, key)
      return Effect.succeed({ facts: origin ? [SourceUnregistered.make({ origin })] : [], result: undefined })
    },
    { catalog: selecting(registeredSources.row(key)) },
  )
  yield* saveListing(found.origin, { entries: [], cause: "removed" })
  return { source: key }
})

/** A source that cannot be opened keeps its listing, and costs a warning. */
export const refreshSources = Effect.gen(function* () {
  const [sources, progress, all] = [yield* Sources, yield* Progress, yield* known]
  const warnings: Array<Warning> = []
  for (const [done, { origin, registered, listing }] of all.entries()) {
    progress.report({ label: "Listing", done, total: all.length })
    const listed = yield* Effect.either(Effect.scoped(Effect.flatMap(sources.open({ origin }), listSource)))
    if (Either.isRight(listed))
      yield* saveListing(origin, {
        entries: listed.right,
        cause: listing?.cause ?? (registered ? "registered" : "added"),
      })
    else
      warnings.push({
        code: "not-refreshed",
        message: `${describeSource(origin)} was not refreshed. ${listed.left.message}`,
        remedies: [remedy("stop looking there", "sourceRemove", { source: describeSource(origin) })],
      })
  }
  return { sources: yield* listSources, warnings }
})
