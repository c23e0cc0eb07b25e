import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { type NotFound, Refused } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type SiteInstruction, SiteInstructionAdded, SiteInstructionEdited, SiteInstructionRemoved } from "./events.js"
import type { Site } from "./instructions.js"
import { allSites } from "./instructions.js"
import { checkPattern, samePattern } from "./pattern.js"

type Decided<E> = Either.Either<ReadonlyArray<Fact>, E>

const ownSite = (catalog: Catalog, pattern: string) =>
  catalog.derive(allSites).find((site) => site.plugin === null && samePattern(site.pattern, pattern))

/** By its id, or by its pattern however that is spelled. Where several have the pattern, `prefer` chooses. */
export const findSite = (catalog: Catalog, id: string, prefer: "user" | "plugin"): Either.Either<Site, NotFound> => {
  const sites = catalog.derive(allSites)
  const named = sites.filter((site) => site.id === id || samePattern(site.pattern, id))
  const found = named.find(({ plugin }) => (plugin === null) === (prefer === "user")) ?? named[0]
  return Either.fromNullable(found, () =>
    notFound(
      "site instruction for",
      id,
      sites.map((site) => site.id),
      "siteList",
    ),
  )
}

/** A second instruction for a pattern replaces the first. */
export const decideAddSite = (catalog: Catalog, site: SiteInstruction): Decided<Refused> => {
  const problem = checkPattern(site.pattern)
  if (problem) return Either.left(new Refused({ code: "invalid-pattern", message: problem }))
  const held = ownSite(catalog, site.pattern)
  if (!held) return Either.right([SiteInstructionAdded.make(site)])
  if (held.prompt === site.prompt) return Either.right([])
  return Either.right([
    SiteInstructionEdited.make({ pattern: held.pattern, prompt: site.prompt, previous: held.prompt }),
  ])
}

export const decideCopySite = (catalog: Catalog, copy: SiteInstruction): Decided<Refused> => {
  if (!ownSite(catalog, copy.pattern)) return decideAddSite(catalog, copy)
  const message = `You have a site instruction for ${copy.pattern} already. Remove it, or give the copy another pattern.`
  return Either.left(new Refused({ code: "name-taken", message }))
}

export const decideRemoveSite = ({ plugin, pattern, prompt }: Site): Decided<Refused> => {
  if (plugin === null) return Either.right([SiteInstructionRemoved.make({ pattern, prompt })])
  const message = `The site instruction for ${pattern} belongs to the plugin ${plugin}, and goes only with it: "skillbook plugin disable ${plugin}".`
  return Either.left(new Refused({ code: "read-only", message }))
}
