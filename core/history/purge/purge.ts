import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { readCard } from "../../catalog/content.js"
import { lookUp } from "../../catalog/skill/find.js"
import { remove } from "../../catalog/skill/operations/remove.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { parseFileList } from "../../files/file-list.js"
import type { Digest } from "../../kernel/digest.js"
import { hexOf } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { change } from "../../ledger/change.js"
import { currentCatalog, readBlobs } from "../../ledger/library.js"
import type { Moment } from "../../ledger/past/moment.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { Registry } from "../../runnable/package/registry.js"
import { SkillPurged } from "../events.js"
import type { PurgeRequest } from "../maintenance.js"
import { copiesOf } from "./copies.js"
import { folderCopies } from "./folder-copies.js"
import { holdersIn, labelOf } from "./holders.js"
import { blobsNamed, erasedBy, goneAmong, readPurges } from "./purged.js"
import { servedCopies } from "./served-copies.js"
import { chooseDoomed } from "./targets.js"

const unique = <A>(items: ReadonlyArray<A>) => [...new Set(items)]
const list = (digest: Digest) => ({ digest, isList: true, isRequired: true })
const blob = (digest: Digest) => ({ digest, isList: false, isRequired: true })
const listsOf = ({ digest, upstream }: Skill) => (upstream ? [digest, upstream] : [digest])

/** Each part of the doomed versions that outlasts the purge, and who has it. */
const keptOf = Effect.fnUntraced(function* (
  doomed: ReadonlyArray<Skill>,
  holders: ReadonlyMap<Digest, ReadonlySet<string>>,
  copies: ReadonlyArray<string>,
) {
  const files = [...(yield* readBlobs(unique(doomed.flatMap(listsOf)))).values()].flatMap(parseFileList)
  const entries = (yield* Effect.forEach(doomed, readCard)).map(({ entry }) => entry)
  const holding = (path: string, digest: Digest) => [...(holders.get(digest) ?? [])].map((by) => ({ path, by }))
  const whole = [
    ...files.flatMap(({ path, digest }) => holding(path, digest)),
    // A copy may have another name in its entry file, and so other bytes.
    ...entries.flatMap((path) => copies.map((by) => ({ path, by }))),
  ]
  const hasEntry = new Set(whole.filter(({ path }) => entries.includes(path)).map(({ by }) => by))
  const frontmatter = doomed.flatMap(({ card }) => holding("(frontmatter)", card)).filter(({ by }) => !hasEntry.has(by))
  const parts = [...whole, ...frontmatter]
  return unique(parts.map(({ path }) => path)).map((path) => ({
    path,
    heldBy: unique(parts.filter((part) => part.path === path).map(({ by }) => by)),
  }))
})

const plan = Effect.fnUntraced(function* (catalog: Catalog, asked: string, at: Moment | undefined) {
  const purges = yield* readPurges
  const { name, doomed, doomedPlugins, remaining, remainingPlugins } = yield* chooseDoomed(catalog, purges, asked, at)
  const going = doomed.map(({ skill }) => skill)
  const staying = remaining.map(({ skill }) => skill)
  const linked = yield* folderCopies([...doomed, ...doomedPlugins], at === undefined)
  const content = yield* blobsNamed([
    ...going.flatMap((skill) => [...listsOf(skill).map(list), blob(skill.card)]),
    ...doomedPlugins.flatMap(({ plugin }) => [list(plugin.digest), blob(plugin.skipped)]),
    ...linked.references,
    ...(yield* servedCopies(going, staying)).map(blob),
  ])
  const holders = yield* holdersIn(catalog, [...remaining, ...remainingPlugins])
  const erase = unique(content).filter((digest) => !holders.has(digest))

  const facts = Object.values(Arr.groupBy(going, ({ id }) => id)).map((same, n) => {
    const versions = unique(same.map(({ digest }) => hexOf(digest)))
    const erased = n === 0 ? erase.map(hexOf) : []
    return SkillPurged.make({ id: same[0].id, name, versions, erased })
  })
  const copies = [
    ...(yield* copiesOf(doomed, remaining)).map((copy) => labelOf(copy.skill.name, copy)),
    ...linked.pins.flatMap((pin) => [...(holders.get(pin) ?? [])]),
  ]
  const result = {
    name,
    versions: unique(going.map(({ digest }) => digest)).length,
    erased: erase.length - (yield* goneAmong(erase, erasedBy(purges))).length,
    kept: yield* keptOf(going, holders, copies),
  }
  return { facts, erase, result, isPackage: going.some(({ kind }) => kind === "runnable") }
})

export const purgeSkill = Effect.fn("purge")(function* ({ name, at, dryRun }: typeof PurgeRequest.Type) {
  const catalog = yield* currentCatalog
  const { result, isPackage } = yield* plan(catalog, name, at)
  if (dryRun) return result
  // The log does not know which archive a version came in, and the others are only a download away.
  const registry = yield* Registry
  if (isPackage && registry) yield* registry.emptyCache
  // Removing comes first, as a change of its own: after it, no thread can be served a copy that the purge misses.
  if (at === undefined && lookUp(catalog, name)) yield* remove.run({ name })
  return yield* change((view) =>
    at === undefined && lookUp(view.catalog, name)
      ? new Refused({ code: "changed-meanwhile", message: `${name} came back while it was being purged. Try again.` })
      : plan(view.catalog, name, at),
  )
})
