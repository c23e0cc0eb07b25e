// Most syncs carry a few edits. The same merge then runs on those skills alone, so that its cost does not grow with
// the library. Whatever could concern another skill, such as a new name, gives up and leaves it to the whole plan.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { memberships } from "../catalog/set/events.js"
import { skillSwitches, skills, skillsByName } from "../catalog/skill/tables.js"
import { linkId, links } from "../delivery/tables.js"
import { lastPart, parentOf } from "../files/tree/path.js"
import { bytesOf, validTextOf } from "../kernel/text.js"
import type { Fact } from "../ledger/events/definition.js"
import { idOf, keysWritten } from "../ledger/events/event-index.js"
import { readView } from "../ledger/library.js"
import { evolve } from "../ledger/rows/project.js"
import { type Catalog, Rows } from "../ledger/rows/rows.js"
import { entriesFor, type Selection } from "../ledger/rows/selection.js"
import { OWN, sharedIds, syncStates } from "./events.js"
import { planSync, type SyncPlan } from "./plan.js"
import { eventsSince, isSettled, type Machine, ownState, stateIn, versionOf } from "./position.js"
import type { Repository } from "./repository.js"
import type { SnapshotFiles } from "./snapshot/from-files.js"
import { skillEntriesOf } from "./snapshot/from-library.js"
import { emptySnapshot } from "./snapshot/snapshot.js"
import { type Edits, PARENTS, recordFile } from "./snapshot/to-files.js"

const SKILL_RECORDS = recordFile("skills")

const linesOf = (bytes: Uint8Array = new Uint8Array()) => (validTextOf(bytes) ?? "?").split("\n").filter(Boolean)

/** Undefined for a line that is not laid out as Skillbook writes it. */
const nameIn = (line: string) => /^\{"name":"([^"\\]+)",/.exec(line)?.[1]

const allKnown = (found: ReadonlyArray<string | undefined>) =>
  found.every((one) => one !== undefined) ? Arr.dedupe(found) : undefined

/** The ids in the rows that the facts wrote. Undefined if they did anything else. */
const idsWritten = (facts: ReadonlyArray<Fact>) =>
  allKnown(
    facts.flatMap((fact) => {
      const keys = keysWritten(fact)
      const isAboutOne = (key: string) =>
        [skills, skillSwitches, memberships, links].some(({ prefix }) => key.startsWith(prefix))
      return keys.length > 0 && keys.every(isAboutOne) ? keys.map((key) => idOf(key).split(" ").at(-1)) : [undefined]
    }),
  )

/** The skills whose folders or lines differ. Undefined if anything else does. */
const namesChanged = (from: SnapshotFiles, to: SnapshotFiles) => {
  const folders = [...from.folders.keys(), ...to.folders.keys()].filter(
    (folder) => !from.folders.get(folder) || from.folders.get(folder) !== to.folders.get(folder),
  )
  const lines = Arr.dedupe([...from.records.keys(), ...to.records.keys()]).flatMap((path) => {
    const [before, after] = [linesOf(from.records.get(path)), linesOf(to.records.get(path))]
    const [inBefore, inAfter] = [new Set(before), new Set(after)]
    const changed = [...before.filter((line) => !inAfter.has(line)), ...after.filter((line) => !inBefore.has(line))]
    if (before.length !== after.length) return [undefined]
    return changed.map((line) => (path === SKILL_RECORDS ? nameIn(line) : undefined))
  })
  const inFolders = folders.map((folder) => (parentOf(folder) === PARENTS.plugins ? undefined : lastPart(folder)))
  return allKnown([...inFolders, ...lines])
}

const narrowed = (files: SnapshotFiles, names: ReadonlySet<string | undefined>): SnapshotFiles => {
  const lines = linesOf(files.records.get(SKILL_RECORDS)).filter((line) => names.has(nameIn(line)))
  return {
    ...files,
    records: new Map([[SKILL_RECORDS, bytesOf(lines.join("\n"))]]),
    folders: new Map(
      [...files.folders].filter(([path]) => names.has(lastPart(path)) && parentOf(path) !== PARENTS.plugins),
    ),
  }
}

/** Puts the few lines that a plan wrote back among the others. */
const widened = ({ remove, put }: Edits, whole: SnapshotFiles): Edits => ({
  remove,
  put: put.map((file) => {
    if (file.path !== SKILL_RECORDS) return file
    const written = new Map(linesOf(file.bytes).map((line) => [nameIn(line), line]))
    const lines = linesOf(whole.records.get(SKILL_RECORDS)).map((line) => `${written.get(nameIn(line)) ?? line}\n`)
    return { ...file, bytes: bytesOf(lines.join("")) }
  }),
})

const rowsAbout = (ids: ReadonlyArray<string>, machine = "") => [
  ...[syncStates.row(OWN), memberships.all],
  ...ids.flatMap((id) => [skills.row(id), skillSwitches.row(id), sharedIds.row(id)]),
  ...ids.map((subject) => links.row(linkId({ machine, subject }))),
]

/** Whether each skill is on both sides before and after, and keeps its name and its command. */
const keepsNames = (plan: SyncPlan, catalog: Catalog) => {
  const [before, after] = [catalog.all(skills), evolve(catalog, plan.change.facts).all(skills)]
  const isKept = [...before].every(
    ([id, { name, command }]) => after.get(id)?.name === name && after.get(id)?.command === command,
  )
  const isPlain = [...plan.incoming, ...plan.outgoing].every(
    ({ change, parts }) => change === "changed" && !parts.includes("name"),
  )
  const oddities = [plan.conflicts, plan.warnings, plan.held, plan.ids].flat()
  return isKept && isPlain && oddities.length === 0
}

const MOST_SKILLS = 100

/** The plan, if all that has happened since the last sync is changes within a few skills. */
export const planFew = Effect.fn("planFew")(function* (
  repository: Repository,
  commit: string,
  machine: Machine,
  now: string,
) {
  const view = yield* readView({ catalog: ownState })
  const [base, events] = [stateIn(view)?.commit, yield* eventsSince(view)]
  const edited = events && idsWritten(events)
  if (!base || !edited || !isSettled(view, repository.location, machine)) return undefined
  if ((yield* repository.commonAncestor(base, commit)) !== base) return undefined
  const theirs = yield* repository.files(commit)
  const shared = base === commit ? theirs : yield* repository.files(base)
  const arrived = namesChanged(shared, theirs)
  if (!arrived || arrived.length + edited.length > MOST_SKILLS) return undefined

  const idsIn = (read: Catalog) =>
    Arr.union(
      edited,
      arrived.flatMap((name) => read.find(skillsByName, name).map(({ id }) => id)),
    )
  const selection: Selection = function* () {
    yield rowsAbout(idsIn(yield arrived.map(skillsByName.where)), machine.id)
  }
  const read = yield* readView({ catalog: selection })
  const ids = idsIn(read.catalog)
  const catalog = Rows.of(entriesFor(read.catalog, rowsAbout(ids, machine.id)))
  const own = { ...emptySnapshot, skills: skillEntriesOf(catalog, machine.id) }
  const names = new Set(own.skills.map(({ name }) => name))
  const recorded = linesOf(theirs.records.get(SKILL_RECORDS)).filter((line) => names.has(nameIn(line) ?? ""))
  const isComplete =
    names.size === ids.length && recorded.length === ids.length && arrived.every((name) => names.has(name))
  if (!isComplete || versionOf(read) !== versionOf(view)) return undefined

  const files = (id: string) => Effect.succeed(narrowed(id === commit ? theirs : shared, names))
  const few: Repository = { ...repository, files, commonAncestor: () => Effect.succeed(base) }
  const plan = yield* Effect.catchTag(planSync(few, commit, { catalog, own, machine, now }), "Refused", () =>
    Effect.succeed(undefined),
  )
  if (!plan || !keepsNames(plan, catalog)) return undefined
  return { plan, version: versionOf(view), complete: (edits: Edits) => widened(edits, theirs) }
})
