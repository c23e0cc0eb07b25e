import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import type { Digest } from "../../kernel/digest.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { plugins } from "../plugin/tables.js"
import { decideToggleMember, lookUpMember } from "../set/decide.js"
import { pluginMember, skillMember } from "../set/members.js"
import { findSkill, lookUp } from "../skill/find.js"
import { RevocationLifted, SkillRevoked } from "./events.js"
import { type Revocation, revocationId, revocations } from "./tables.js"

/** A new reason replaces the old one, which undo then brings back. */
export const decideRevocation = (catalog: Catalog, next: Revocation): ReadonlyArray<Fact> => {
  const old = catalog.get(revocations, revocationId(next))
  return old?.reason === next.reason ? [] : [...(old ? [RevocationLifted.make(old)] : []), SkillRevoked.make(next)]
}

/** Switches off the skill and the plugin that have this name. */
export const switchOffNamed = (catalog: Catalog, name: string): ReadonlyArray<Fact> => {
  const [skill, plugin] = [lookUp(catalog, name), catalog.get(plugins, name)]
  return [
    ...(skill ? decideToggleMember(catalog, skillMember(skill), false) : []),
    ...(plugin ? decideToggleMember(catalog, pluginMember(plugin), false) : []),
  ]
}

export const decideRevoke = (catalog: Catalog, typed: string, reason: Digest) =>
  Either.gen(function* () {
    const { name } =
      lookUpMember(catalog, typed) ?? catalog.get(revocations, typed) ?? (yield* findSkill(catalog, typed))
    return { name, facts: [...decideRevocation(catalog, { name, reason }), ...switchOffNamed(catalog, name)] }
  })

/** What was revoked stays switched off. A followed team's revocation is not the user's to lift. */
export const decideLift = (catalog: Catalog, typed: string) => {
  const own = [...catalog.all(revocations).values()].filter(({ team }) => !team)
  const name = lookUpMember(catalog, typed)?.name ?? typed
  const found = own.find((revocation) => revocation.name === name)
  const names = own.map((revocation) => revocation.name)
  return found
    ? Either.right({ name, facts: [RevocationLifted.make(found)] })
    : Either.left(notFound("revocation of your own for", typed, names, "list"))
}
