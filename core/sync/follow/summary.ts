import * as Effect from "effect/Effect"
import { plugins } from "../../catalog/plugin/tables.js"
import { readReason, revocationOf } from "../../catalog/revocation/find.js"
import { type Member, pluginMember, skillMember } from "../../catalog/set/members.js"
import { isPluginOn, isSwitchedOn, skills } from "../../catalog/skill/tables.js"
import { isAgreed } from "../../delivery/forms/agreement.js"
import { bundleOf, pluginSubject } from "../../delivery/plan/subject.js"
import { remedy, type Warning } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { heldFrom } from "./held.js"
import type { Changed, Refreshed } from "./refreshed.js"
import type { Team } from "./tables.js"

const isOn = (catalog: Catalog, member: Member) =>
  member.kind === "skill" ? isSwitchedOn(catalog, member.record) : isPluginOn(catalog, member.id)

const switchesChanged = Effect.fnUntraced(function* (
  before: Catalog,
  after: Catalog,
  why?: ReadonlyMap<string, string>,
) {
  const inBoth = [
    ...[...after.all(skills).values()].filter(({ id }) => before.all(skills).has(id)).map(skillMember),
    ...[...after.all(plugins).values()].filter(({ id }) => before.all(plugins).has(id)).map(pluginMember),
  ]
  const changes: Array<Changed> = []
  for (const member of inBoth) {
    const [{ name, kind, record }, on] = [member, isOn(after, member)]
    const revocation = revocationOf(before, record) ? undefined : revocationOf(after, record)
    if (revocation) changes.push({ name, kind, change: "revoked", reason: yield* readReason(revocation) })
    else if (on !== isOn(before, member))
      changes.push({ name, kind, change: on ? "enabled" : "disabled", reason: why?.get(name) })
  }
  return changes
})

const warningsFor = Effect.fnUntraced(function* (after: Catalog, { name, kind, record }: Member, isNew: boolean) {
  const subject = kind === "plugin" && record.whole ? pluginSubject(after, name) : undefined
  const warnings: Array<Warning> = []
  if (isNew && name !== record.asked) {
    warnings.push({
      code: "renamed",
      message: `The team's ${record.asked} is ${name} here, as you have one of that name.`,
    })
  }
  if (subject && !(yield* isAgreed(yield* bundleOf(subject, "native")))) {
    warnings.push({
      code: "wiring-left-out",
      message: `${name} is linked without its hooks, MCP servers and subagents, as they are not agreed to on this computer.`,
      remedies: [remedy("see them and decide", "link", { names: [name], global: true })],
    })
  }
  return warnings
})

/** The difference between two whole catalogs, as a follower is told it. `why` has reasons for disabling, by name. */
export const refreshedBy = Effect.fnUntraced(function* (
  { url }: Pick<Team, "url">,
  before: Catalog,
  after: Catalog,
  heldBack: Refreshed["heldBack"],
  why?: ReadonlyMap<string, string>,
) {
  const [old, next] = [heldFrom(before, url), heldFrom(after, url)]
  const [changes, warnings]: [Array<Changed>, Array<Warning>] = [[], []]
  for (const [folder, { name, kind }] of old) if (!next.has(folder)) changes.push({ name, kind, change: "removed" })
  for (const [folder, member] of next) {
    const previous = old.get(folder)?.record
    if (previous?.digest === member.record.digest) continue
    changes.push({ name: member.name, kind: member.kind, change: previous ? "updated" : "added" })
    warnings.push(...(yield* warningsFor(after, member, !previous)))
  }
  const result: Refreshed = {
    url,
    changes: [...changes, ...(yield* switchesChanged(before, after, why))],
    heldBack,
    warnings,
  }
  return result
})
