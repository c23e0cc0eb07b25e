import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { readCard } from "../../catalog/content.js"
import { remove } from "../../catalog/skill/operations/remove.js"
import { Skill, SkillId } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { installedPins } from "../../delivery/tables.js"
import { parseFileList } from "../../files/file-list.js"
import { type Digest, hexOf } from "../../kernel/digest.js"
import { Refused, remedy } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { change } from "../../ledger/change.js"
import { findEvents } from "../../ledger/events/find-events.js"
import { referencesIn, referencesOf } from "../../ledger/events/references.js"
import { readContent } from "../../ledger/library.js"
import type { Moment } from "../../ledger/past/moment.js"
import { selecting } from "../../ledger/rows/selection.js"
import { Registry } from "../../runnable/package/registry.js"
import { SkillPurged } from "../events.js"
import { readHistories, rowsPut, type Version, wasCurrent } from "../versions/versions.js"
import { holdersOf, labelOf, projectLabel, survivorsOf } from "./holders.js"
import { blobsNamed, goneAmong, listsAmong } from "./purged.js"
import { servedCopies } from "./served-copies.js"
import { chooseTargets, type Targets } from "./targets.js"

const unique = <A>(items: ReadonlyArray<A>) => [...new Set(items)]

/** The versions of skills that began as a copy of one of these, or of such a copy. */
const copiesOf = Effect.fnUntraced(function* (originals: ReadonlyArray<Version<Skill>>) {
  const copies: Array<Version<Skill>> = []
  for (let from = originals; from.length > 0; copies.push(...from)) {
    const made = (yield* findEvents(from.map(({ row }) => row.name))).filter(({ definition, data, position }) =>
      from.some((version) => version.row.name === definition.copies?.(data) && wasCurrent(version, { position })),
    )
    const ids = made.flatMap((event) => rowsPut(skills, event).map(({ id }) => id))
    from = (yield* readHistories(skills, ids)).flat()
  }
  return copies
})

/** Each part of the targets that outlasts the purge, and who has it. */
const keptOf = Effect.fnUntraced(function* (
  versions: ReadonlyArray<Skill>,
  lists: ReadonlyArray<Digest>,
  holders: ReadonlyMap<Digest, ReadonlySet<string>>,
  copies: ReadonlyArray<string>,
) {
  const files = [...(yield* readContent(lists)).values()].flatMap(parseFileList)
  const entries = (yield* Effect.forEach(versions, readCard)).map(({ entry }) => entry)
  const holding = (path: string, digest: Digest) => [...(holders.get(digest) ?? [])].map((by) => ({ path, by }))
  const whole = [
    ...files.flatMap(({ path, digest }) => holding(path, digest)),
    // A copy may have another name in its entry file, and so other bytes.
    ...entries.flatMap((path) => copies.map((by) => ({ path, by }))),
  ]
  const hasEntry = new Set(whole.filter(({ path }) => entries.includes(path)).map(({ by }) => by))
  const cards = versions.flatMap(({ card }) => holding("(frontmatter)", card))
  const parts = [...whole, ...cards.filter(({ by }) => !hasEntry.has(by))]
  return unique(parts.map(({ path }) => path)).map((path) => ({
    path,
    heldBy: unique(parts.filter((part) => part.path === path).map(({ by }) => by)),
  }))
})

const plan = Effect.fnUntraced(function* (targets: Targets) {
  const { name } = targets
  const survivors = yield* survivorsOf(targets)
  const rows = targets.skills.map(({ row }) => row)
  const own = rows.flatMap((skill) => referencesIn(Skill, skill))
  const delivered = targets.deliveries.flatMap(referencesOf)
  const content = unique([
    ...(yield* blobsNamed([...own, ...delivered])),
    // A plugin's description, presets and site instructions are not its skills' content.
    ...(yield* blobsNamed(targets.plugins.map(({ row }) => ({ digest: row.digest, isList: true, isRequired: true })))),
    ...targets.plugins.map(({ row }) => row.skipped),
    ...(yield* servedCopies(targets, survivors)),
  ])
  const holders = yield* holdersOf(content, survivors)
  const erase = content.filter((digest) => !holders.has(digest))

  const pins = targets.deliveries.flatMap((event) => rowsPut(installedPins, event))
  const neverInLibrary = rows.length === 0
  const versions = neverInLibrary ? pins.map(({ digest }) => ({ id: SkillId.make(`pin:${name}`), digest })) : rows
  const ids = unique(versions.map(({ id }) => id))
  const facts = (Arr.isNonEmptyArray(ids) ? ids : [SkillId.make(`pin:${name}`)]).map((id, n) =>
    SkillPurged.make({
      id,
      name,
      versions: unique(versions.flatMap((version) => (version.id === id ? [hexOf(version.digest)] : []))),
      erased: n === 0 ? erase.map(hexOf) : [],
    }),
  )
  const copies = [
    ...(yield* copiesOf(targets.skills)).filter(survivors.hasSkill).map((copy) => labelOf(copy.row.name, copy)),
    ...pins.flatMap(({ pin }) => [...(holders.get(pin) ?? [])]),
  ]
  const kept = yield* keptOf(rows, listsAmong(neverInLibrary ? delivered : own), holders, copies)
  const pinned = pins.filter(({ pin, project }) => holders.get(pin)?.has(projectLabel(project)))
  const notErased = {
    code: "not-erased",
    message: `The library still holds ${count(kept.length, "file")} of ${name}. Unlink or purge what else has the content, then purge again.`,
    remedies: Arr.dedupeWith(pinned, (a, b) => a.project === b.project && a.name === b.name).map((pin) =>
      remedy(`unpin it, in ${pin.project}`, "unlink", { names: [pin.name] }),
    ),
  }
  const result = {
    name,
    versions: unique(versions.map(({ digest }) => digest)).length,
    erased: erase.length - (yield* goneAmong(erase)).length,
    kept,
    warnings: kept.length > 0 ? [notErased] : [],
  }
  return { facts, erase, result }
})

const presentIn = (targets: Targets) => targets.skills.find(({ until }) => !until)?.row

export const purgeSkill = Effect.fn("purge")(function* (typed: string, at: Moment | undefined, dryRun: boolean) {
  const choose = chooseTargets(typed.normalize(), at)
  const targets = yield* choose
  const { result } = yield* plan(targets)
  if (dryRun) return result
  // The log does not know which archive a version came in, and the others are only a download away.
  const registry = yield* Registry
  if (registry && targets.skills.some(({ row }) => row.kind === "runnable")) yield* registry.emptyCache
  // Removing comes first, as a change of its own: after it, no thread can be served a copy that the purge misses.
  const present = presentIn(targets)
  if (present) yield* remove.run({ name: present.name })
  return yield* change(
    Effect.fnUntraced(function* () {
      const now = yield* choose
      if (!presentIn(now)) return yield* plan(now)
      const message = `${typed} came back while it was being purged. Try again.`
      return yield* new Refused({ code: "changed-meanwhile", message })
    }),
    { catalog: selecting() },
  )
})
