import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBase } from "../../catalog/content.js"
import { plugins as pluginRows } from "../../catalog/plugin/tables.js"
import { readReason, revocationOf } from "../../catalog/revocation/find.js"
import { isPluginOn, isSwitchedOn, skills as skillRows } from "../../catalog/skill/tables.js"
import { PinChanged } from "../../delivery/events.js"
import { type Pin, suppliedTo } from "../../delivery/lock/pin.js"
import { carriedBy } from "../../delivery/lock/pinning.js"
import { withPendingBlobs } from "../../delivery/plan/blob-collector.js"
import { readPin } from "../../delivery/plan/pins.js"
import type { PolicyFile } from "../../inspect/policy/policy-files.js"
import { readsFiles, refusalFor, type Violation, violationsOf } from "../../inspect/policy/rules.js"
import { Digest, Sha256 } from "../../kernel/digest.js"
import { teamOf } from "../../kernel/origin.js"
import type { Fact } from "../../ledger/events/definition.js"
import { idOf, keysWritten } from "../../ledger/events/event-index.js"
import type { ProposedChange } from "../../ledger/gate.js"
import { readBlobs, readCatalog } from "../../ledger/library.js"
import { project } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import type { Table } from "../../ledger/rows/table.js"
import { TeamFollowed } from "../../sync/follow/events.js"
import { teams } from "../../sync/follow/tables.js"
import { pinCandidate, pluginCandidate, skillCandidate } from "./candidates.js"
import { type Gains, gainsOf, originalsIn, pinsGained, rowsForGains } from "./gains.js"
import { allPolicies, fileOf, revocationPolicies } from "./library-rules.js"

/** For a pin that is not being written. A file that the library lacks is known by its name and mode alone. */
const storedFilesOf = (pin: Pin) => {
  const supplied = suppliedTo(pin).map((file) => ({ ...file, digest: Digest.make(file.digest) }))
  return Effect.map(readBlobs(supplied.map(({ digest }) => digest)), (found) => [
    ...supplied.map(({ path, digest, executable = false }) => ({
      path,
      executable,
      bytes: found.get(digest) ?? new Uint8Array(),
    })),
    ...carriedBy(pin),
  ])
}

const pinsIn = Effect.fnUntraced(function* (change: PinChanged) {
  const { lock, installed, project } = change
  const [before, locked, written] = yield* Effect.forEach([lock.from, lock.to, installed.to?.pin ?? null], readPin)
  return pinsGained(change, { before, locked, written }).map((gained) => ({ ...gained, project }))
})

/**
 * What is revoked, or switched off by its team, may still be changed as long as it stays off.
 * A revoked skill is not copied either, as the copy would be on.
 */
const switchedOnAgainst = Effect.fnUntraced(function* (
  rules: Catalog,
  after: Catalog,
  { skills, plugins }: Gains,
  copied: ReadonlyArray<string>,
) {
  const gained = [
    ...[...skills, ...plugins.flatMap(({ members }) => members)].map((skill) => {
      const isCopied = copied.includes(skill.name)
      // A revoked plugin's own switch holds its skills off.
      const record = isCopied ? skill : { ...skill, plugin: undefined }
      return { name: skill.name, record, isCopied, isOn: isSwitchedOn(after, skill) }
    }),
    ...plugins.map(({ plugin: record }) => ({
      name: record.id,
      record,
      isCopied: false,
      isOn: isPluginOn(after, record.id),
    })),
  ]
  const violations: Array<Violation> = []
  for (const { name, record, isCopied, isOn } of gained) {
    const [revocation, team] = [revocationOf(rules, record), teamOf(record)]
    if (revocation && (isOn || isCopied)) {
      const reason = `${name} is revoked: ${(yield* readReason(revocation)).replace(/\.$/, "")}`
      violations.push({ name, rule: "revoked", file: fileOf(revocation), reason })
    } else if (isOn && team && rules.get(teams, team)?.off.includes(record.id)) {
      violations.push({ name, rule: "disabled", file: team, reason: "the team has switched it off" })
    }
  }
  return violations
})

/** What is followed changes only with its team, whichever command asks. */
const followedChanges = Effect.fnUntraced(function* (rules: Catalog, facts: ReadonlyArray<Fact>) {
  if (rules.all(teams).size === 0 || facts.some(TeamFollowed.is)) return []
  const keys = facts.flatMap(keysWritten)
  const ids = ({ prefix }: Table<unknown>) => keys.filter((key) => key.startsWith(prefix)).map(idOf)
  const [skillIds, pluginIds] = [ids(skillRows), ids(pluginRows)]
  const before = yield* readCatalog(selecting(...skillIds.map(skillRows.row), ...pluginIds.map(pluginRows.row)))
  return [
    ...pluginIds.map((id) => ({ name: id, team: teamOf(before.get(pluginRows, id) ?? {}) })),
    ...skillIds.flatMap((id) => before.get(skillRows, id) ?? []).map((one) => ({ name: one.name, team: teamOf(one) })),
  ].flatMap(({ name, team }) =>
    team && rules.get(teams, team)
      ? [{ name, rule: "read-only", file: team, reason: "what is followed changes only with its team" }]
      : [],
  )
})

/** Refuses a change that gains what a policy forbids. One that gains nothing passes, even under a broken policy. */
export const checkChange = Effect.fnUntraced(
  function* (
    found: ReadonlyArray<PolicyFile>,
    rules: Catalog,
    { facts, writes = facts.flatMap(project) }: ProposedChange,
  ) {
    yield* refusalFor(yield* followedChanges(rules, facts), "Nothing was changed.") ?? Effect.void
    const before = yield* readCatalog(rowsForGains(facts, writes))
    const { skills, plugins } = gainsOf(before, facts, writes)
    const pins = (yield* Effect.forEach(facts.filter(PinChanged.is), ({ data }) => pinsIn(data))).flat()
    if (skills.length + plugins.length + pins.length === 0) return

    const [policies, sha256] = [yield* Either.all(yield* allPolicies(found, rules)), yield* Sha256]
    const filesOf = (list: Digest) => (policies.some(readsFiles) ? readBase(list, "") : Effect.succeed([]))
    const violations = yield* switchedOnAgainst(rules, before.after(writes), { skills, plugins }, originalsIn(facts))
    for (const skill of skills) {
      violations.push(...violationsOf(policies, skillCandidate(sha256, skill, yield* filesOf(skill.digest))))
    }
    for (const { plugin, members } of plugins) {
      violations.push(
        ...violationsOf(policies, pluginCandidate(sha256, plugin, members, yield* filesOf(plugin.digest))),
      )
    }
    const forPins = pins.length > 0 ? [...policies, ...(yield* revocationPolicies(rules))] : []
    for (const { project, pin, list } of pins) {
      const files = yield* list ? filesOf(list) : storedFilesOf(pin)
      violations.push(...violationsOf(forPins, pinCandidate(sha256, project, pin, files)))
    }
    yield* refusalFor(violations, "Nothing was changed.") ?? Effect.void
  },
  (checking, _found, _rules, { blobs }) => withPendingBlobs(blobs, checking),
)
