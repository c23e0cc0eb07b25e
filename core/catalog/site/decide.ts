import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { Refused, remedy } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import { evolve } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import {
  type SiteInstruction,
  SiteInstructionAdded,
  SiteInstructionEdited,
  SiteInstructionRemoved,
  userSites,
} from "./events.js"
import type { Site } from "./instructions.js"
import { allSites } from "./instructions.js"
import { checkPattern, samePattern } from "./pattern.js"

type Decided<E> = Either.Either<ReadonlyArray<Fact>, E>

/** The user's instruction for the pages that this pattern matches, however it is spelled. */
export const ownSite = (catalog: Catalog, pattern: string) =>
  [...catalog.all(userSites).values()].find((site) => samePattern(site.pattern, pattern))

/** By its id, or by its pattern however that is spelled. Where several have the pattern, `prefer` chooses. */
export const findSite = (catalog: Catalog, id: string, prefer: "user" | "plugin") => {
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

/** `seen` is the digest of the prompt that the caller means to replace, or empty if they saw none. */
export const requireSeen = (catalog: Catalog, pattern: string, seen: string | undefined) => {
  if (seen === undefined || seen === (ownSite(catalog, pattern)?.prompt ?? "")) return Either.void
  const message = `The site instruction for ${pattern} was changed meanwhile. Nothing was saved.`
  return Either.left(new Refused({ code: "changed-meanwhile", message, facts: { name: pattern } }))
}

/** A second instruction for a pattern replaces the first. */
export const decideAddSite = (catalog: Catalog, site: SiteInstruction): Decided<Refused<"invalid-pattern">> => {
  const problem = checkPattern(site.pattern)
  if (problem) return Either.left(new Refused({ code: "invalid-pattern", message: problem }))
  const held = ownSite(catalog, site.pattern)
  if (!held) return Either.right([SiteInstructionAdded.make(site)])
  if (held.prompt === site.prompt) return Either.right([])
  return Either.right([
    SiteInstructionEdited.make({ pattern: held.pattern, prompt: site.prompt, previous: held.prompt }),
  ])
}

export const decideCopySite = (
  catalog: Catalog,
  copy: SiteInstruction,
): Decided<Refused<"invalid-pattern" | "name-taken">> => {
  const held = ownSite(catalog, copy.pattern)
  if (!held) return decideAddSite(catalog, copy)
  const message = `You have a site instruction for ${held.pattern} already. Remove it, or choose another pattern.`
  return Either.left(new Refused({ code: "name-taken", message, facts: { name: held.pattern } }))
}

/** Gives the instruction at `from` another pattern and prompt. It never replaces a third one. */
export const decideMoveSite = (
  catalog: Catalog,
  from: string,
  site: SiteInstruction,
): Decided<Refused<"invalid-pattern" | "name-taken">> => {
  const old = ownSite(catalog, from)
  if (old?.pattern === site.pattern) return decideAddSite(catalog, site)
  const removal = old ? [SiteInstructionRemoved.make(old)] : []
  return Either.map(decideCopySite(evolve(catalog, removal), site), (added) => [...added, ...removal])
}

export const decideRemoveSite = ({ plugin, pattern, prompt }: Site): Decided<Refused<"read-only">> => {
  if (plugin === null) return Either.right([SiteInstructionRemoved.make({ pattern, prompt })])
  const message = `The site instruction for ${pattern} belongs to the plugin ${plugin}, and goes only with it.`
  const remedies = [remedy("switch the plugin off", "pluginDisable", { id: plugin })]
  return Either.left(new Refused({ code: "read-only", message, facts: { name: pattern, plugin }, remedies }))
}
