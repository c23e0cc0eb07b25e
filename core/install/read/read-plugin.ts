import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { PluginDraft } from "../../catalog/plugin/read/draft.js"
import type { SkillbookError } from "../../kernel/errors.js"
import { within } from "../../kernel/origin.js"
import type { Progress } from "../../kernel/progress.js"
import { Sources } from "../../source/sources.js"
import { listsContent, type PluginOffer, type RemoteOffer } from "../discover/offer.js"
import type { Candidate } from "../discover/plugin-offer.js"
import { survey } from "../discover/survey.js"
import type { Planned } from "../plan.js"
import { requestFor } from "../remote.js"
import { readDeclared } from "./read-declared.js"
import { readEcosystem } from "./read-ecosystem.js"
import { type Reading, readingOf } from "./reading.js"

type Read = Effect.Effect<Planned<PluginDraft>, SkillbookError, Sources | Progress | Scope.Scope>

/** Reads a source as the one plugin that `entry` describes, whether or not it has a manifest. */
export const readAsPlugin = Effect.fnUntraced(function* (
  source: Reading["source"],
  entry: Candidate["entries"][number],
  strict: boolean,
) {
  const { listing, offers } = yield* survey(source.tree, entry)
  const offer = offers.find((offer) => offer.kind !== "skill")
  if (!offer) return yield* Effect.dieMessage("A survey of one plugin offered none")
  return yield* readPlugin(readingOf(source, listing, strict), offer)
})

const readRemote = Effect.fnUntraced(function* ({ source, profile }: Reading, offer: RemoteOffer) {
  const fetched = yield* (yield* Sources).open(yield* requestFor(offer, source.origin))
  const { draft, origin } = yield* readAsPlugin(fetched, offer.entry, profile !== "default")
  const needsEntry = listsContent(offer.entry) && draft.id === offer.id
  return {
    path: "",
    origin,
    listedAt: needsEntry ? within(source.origin, offer.path) : undefined,
    draft: { ...draft, warnings: [...fetched.warnings, ...draft.warnings] },
  }
})

export const readPlugin = (reading: Reading, offer: PluginOffer): Read => {
  const at = (path: string) => within(reading.source.origin, path)
  const place = { path: offer.path, origin: at(offer.path) }
  switch (offer.kind) {
    case "unusable":
      return offer.error
    case "declared":
      return Effect.map(readDeclared(reading, offer), (draft) => ({ ...place, draft }))
    case "ecosystem": {
      const listedAt = offer.listedIn === undefined ? undefined : at(offer.listedIn)
      return Effect.map(readEcosystem(reading, offer), (draft) => ({ ...place, listedAt, draft }))
    }
    case "remote":
      return readRemote(reading, offer)
  }
}
