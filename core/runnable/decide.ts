import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { Skill } from "../catalog/skill/skill.js"
import { Refused, remedy } from "../kernel/errors.js"
import type { Fact } from "../ledger/events/definition.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { NamespaceKeyPinned, SkillTrusted, SkillUntrusted } from "./events.js"
import { Grant } from "./grant.js"
import { grantOf, pinnedKeys, trusts } from "./tables.js"

type Facts = ReadonlyArray<Fact>

export const decideTrust = (catalog: Catalog, skill: Skill, grant: Grant): Facts => {
  const { id, name, digest } = skill
  const held = grantOf(catalog, skill)
  if (held && Schema.equivalence(Grant)(held, grant)) return []
  const previous = catalog.get(trusts, id)
  return [SkillTrusted.make({ id, name, trust: { digest, grant }, ...(previous && { previous }) })]
}

export const decideUntrust = (catalog: Catalog, { id, name }: Skill): Facts => {
  const previous = catalog.get(trusts, id)
  return previous ? [SkillUntrusted.make({ id, name, previous })] : []
}

export interface NamespaceKey {
  readonly namespace: string
  readonly publicKey: string
}

/** The user may set or replace a namespace's key. */
export const decidePin = (catalog: Catalog, { namespace, publicKey }: NamespaceKey): Facts => {
  const previous = catalog.get(pinnedKeys, namespace)
  if (previous === publicKey) return []
  return [NamespaceKeyPinned.make({ namespace, publicKey, ...(previous && { previous }) })]
}

/** A registry's key is accepted only if none is pinned yet. */
export const decideFirstUse = (catalog: Catalog, key: NamespaceKey): Either.Either<Facts, Refused<"key-changed">> => {
  const { namespace, publicKey } = key
  const pinned = catalog.get(pinnedKeys, namespace)
  if (pinned === undefined || pinned === publicKey) return Either.right(decidePin(catalog, key))
  const message = `Fetch: the key of namespace ${namespace} has changed, so its packages may no longer come from its owner.\nNothing was installed.`
  const remedies = [remedy("accept a new key that the owner has confirmed", "pinKey", { namespace, publicKey: null })]
  const details = [
    { subject: "pinned", note: pinned },
    { subject: "offered", note: publicKey },
  ]
  return Either.left(
    new Refused({ code: "key-changed", message, details, facts: { namespace, pinned, offered: publicKey }, remedies }),
  )
}
