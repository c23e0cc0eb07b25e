import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { SkillCreated, SkillToggled } from "../catalog/skill/events.js"
import { toName } from "../catalog/skill/name.js"
import { Names } from "../catalog/skill/names.js"
import { prepareOne, toSkill } from "../catalog/skill/prepared-skill.js"
import { isEntry } from "../catalog/skill/read/entry.js"
import { loadReader } from "../catalog/skill/read/load-reader.js"
import { withName } from "../catalog/skill/rename.js"
import { skills } from "../catalog/skill/tables.js"
import { lastPart, parentOf } from "../files/tree/path.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { somePaths } from "../install/read/file-warnings.js"
import { Sha256 } from "../kernel/digest.js"
import { remedy, type Warning } from "../kernel/errors.js"
import { change, type Decision } from "../ledger/change.js"
import type { Fact } from "../ledger/events/definition.js"
import { Follower, nobody } from "../ledger/follower.js"
import { Gate, type ProposedChange } from "../ledger/gate.js"
import type { View } from "../ledger/read/view.js"
import { evolve } from "../ledger/rows/project.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { finishWrites } from "./apply/finish-writes.js"
import { warningsOf } from "./apply/pending.js"
import { pluginsHolding, revokedNamesIn, subjectsChangedBy } from "./apply/queue.js"
import type { Swap } from "./events.js"
import { below } from "./paths.js"
import { withPendingBlobs } from "./plan/blob-collector.js"
import { isTemporary } from "./plan/compare.js"
import { type PlanContext, planContext } from "./plan/context.js"
import { exactly } from "./plan/fingerprints.js"
import { addressOf } from "./plan/layout.js"
import { decideLinkChange, ownTargets, targetsOf, userLayout } from "./plan/links.js"
import { loadAll, planStep } from "./plan/step.js"
import { isPluginKey, pluginKey, subjectByKey, subjectsOf } from "./plan/subject.js"
import { readWritten, replaceableAmong } from "./plan/written.js"
import { AgentFolders } from "./port.js"
import type { Written } from "./state.js"
import { pinsLeftBy } from "./still-pinned.js"

type Files = ReadonlyArray<LoadedFile>

const identity = ({ path, digest }: { readonly path: string; readonly digest: string }) => digest + path

/** The files at a place that Skillbook wrote, and the paths of those that the user has changed or added since. */
const editsAt = Effect.fnUntraced(function* (record: Written) {
  const found = yield* (yield* AgentFolders).look(record)
  const present = found.kind === "folder" && record.files.length > 0 ? found.files : []
  const files = yield* loadAll(
    present.filter(({ path }) => !isTemporary(path)),
    addressOf(record),
  )
  const written = new Set(record.files.map(identity))
  const edited = files.map(exactly(yield* Sha256)).filter((file) => !written.has(identity(file)))
  return { files, edited: edited.map(({ path }) => path) }
})

/** The skills that have an edit in them, by folder. A plugin's place holds several. */
const editedSkills = (record: Written, files: Files, edited: ReadonlyArray<string>) =>
  files
    .filter(({ path }) => isEntry(lastPart(path)))
    .map(({ path }) => parentOf(path))
    .filter((folder) => edited.some((path) => folder === "" || below(folder, path)))
    .map((folder) => ({
      folder,
      name: lastPart(folder || record.path),
      files: files.flatMap((file) => {
        const path = folder === "" ? file.path : below(folder, file.path)
        return path ? [{ ...file, path }] : []
      }),
    }))

/** An edited skill as one of the user's own, switched off. */
const copyOf = Effect.fnUntraced(function* (names: Names, name: string, files: Files, now: string) {
  const { readSkill } = yield* loadReader
  const asked = toName(`${name}-edited`)
  const named = files.map((file) => (isEntry(file.path) ? { ...file, bytes: withName(file.bytes, asked) } : file))
  const draft = yield* readSkill(named, { fallbackName: asked, where: name, kind: "skill" })
  const prepared = yield* prepareOne(draft, { source: "user" })
  const skill = toSkill(prepared, names.free({ ...prepared, command: undefined }), now)
  names.take(skill)
  const off = SkillToggled.make({ id: skill.id, name: skill.name, enabled: false })
  return { name: skill.name, blobs: prepared.blobs, facts: [SkillCreated.make({ skill, copyOf: name }), off] }
})

const keysChangedBy = (before: Catalog, facts: ReadonlyArray<Fact>) =>
  Arr.dedupe([
    ...facts.flatMap(subjectsChangedBy).map((key) => {
      const plugin = isPluginKey(key) ? undefined : before.get(skills, key)?.plugin
      return plugin ? pluginKey(plugin.id) : key
    }),
    ...pluginsHolding(before.derive(subjectsOf).values(), revokedNamesIn(facts)),
  ])

/** The events that store the user's edits in the folders which `decided` empties or rewrites, and let it do so. */
const setEditsAside = Effect.fnUntraced(function* (context: PlanContext, decided: ReadonlyArray<Fact>, now: string) {
  const { catalog: before, machine, collector } = context
  const [after, fingerprint] = [evolve(before, decided), exactly(yield* Sha256)]
  const [names, copied] = [new Names(after), new Set<string>()]
  const [facts, warnings]: [Array<Fact>, Array<Warning>] = [[], []]
  const written = yield* replaceableAmong(yield* readWritten(keysChangedBy(before, decided)))
  for (const [key, records] of Object.entries(Arr.groupBy(written, ({ subject }) => subject))) {
    const [subject, next] = [subjectByKey(before, key), subjectByKey(after, key)]
    if (!subject) continue
    const swaps: Array<Swap> = []
    for (const record of records) {
      // A folder that cannot be read is left to the writer, which spares it and says so.
      const { files, edited } = yield* Effect.orElseSucceed(editsAt(record), () => ({ files: [], edited: [] }))
      if (edited.length === 0) continue
      const layout = next ? yield* userLayout(after, next, targetsOf(after, machine, next)) : []
      const wanted = layout.find((content) => addressOf(content) === addressOf(record))
      const same = (some: ReadonlyArray<Written["files"][number]>) => some.map(identity).sort().join()
      if (wanted && same(wanted.files.map(fingerprint)) === same(record.files)) continue
      const request = { place: { root: record.root, path: record.path }, replaceable: record, wanted, fingerprint }
      const plan = (handling: "force" | "overwrite") => planStep({ ...request, handling, siblings: new Map() })
      const step = yield* wanted ? plan("overwrite") : Effect.orElse(plan("force"), () => plan("overwrite"))
      if (!step.touched) continue
      swaps.push(collector.swap(step))

      const where = addressOf(record)
      const found = editedSkills(record, files, edited)
      const unsaved = {
        code: "edits-set-aside",
        message: `Your edits in ${where} are no skill that can be read, so only the history holds them.`,
        remedies: [remedy("have them back", "undo")],
      }
      const outside = edited.filter((path) => !found.some(({ folder }) => folder === "" || below(folder, path)))
      if (outside.length > 0) {
        const message = `Your edits to ${somePaths(outside)} in ${where} are in no skill, so only the history holds them.`
        warnings.push({ ...unsaved, message })
      }
      for (const skill of found) {
        // Several agents' folders may have the same edit.
        if (copied.size === copied.add(same(skill.files.map(fingerprint))).size) continue
        const copy = yield* Effect.orElseSucceed(copyOf(names, skill.name, skill.files, now), () => undefined)
        collector.add(copy?.blobs ?? [])
        facts.push(...(copy?.facts ?? []))
        const message = `Your edits in ${where} are kept in the library as ${copy?.name}, which is switched off.`
        warnings.push(copy ? { code: "edits-kept", message } : unsaved)
      }
    }
    const targets = ownTargets(after, machine, subject.id)
    if (swaps.length > 0) facts.push(...decideLinkChange(after, { machine, action: "update", subject, targets, swaps }))
  }
  return { facts, warnings }
})

/**
 * Commits a change that must reach the user's folders even where they were edited, as a revocation must.
 * The edits become switched-off skills in the same change. `decide` gets the whole catalog.
 */
export const changeKeepingEdits = <A extends { readonly warnings: ReadonlyArray<Warning> }, E, R>(
  decide: (view: View, now: string) => Effect.Effect<Decision<A>, E, R>,
) =>
  Effect.gen(function* () {
    const [disk, gate] = [yield* AgentFolders, yield* Gate]
    const keeping = new Set<Fact>()
    let decided: ReadonlyArray<Fact> = []
    const asDecided = (all: ProposedChange) => ({ ...all, facts: all.facts.filter((fact) => !keeping.has(fact)) })
    const committing = change(
      Effect.fnUntraced(function* (view, now) {
        const decision = yield* decide(view, now)
        const { facts, result, blobs = [] } = decision
        decided = facts
        const machine = yield* disk.machine
        if (!machine || facts.length === 0) return decision
        const context = yield* planContext(view.catalog, machine)
        const kept = yield* withPendingBlobs(blobs, setEditsAside(context, facts, now))
        for (const fact of kept.facts) keeping.add(fact)
        return {
          facts: [...facts, ...kept.facts],
          blobs: [...blobs, ...context.collector.blobs],
          result: { ...result, warnings: [...result.warnings, ...kept.warnings] },
        }
      }),
    ).pipe(
      Effect.provideService(Follower, nobody),
      // The edits were on this computer already, and they are a reason for neither a policy nor review to stop it.
      Effect.provideService(Gate, {
        check: (proposed) => gate.check(asDecided(proposed)),
        hold: (proposed) => gate.hold?.(asDecided(proposed)) ?? Effect.succeed(undefined),
      }),
    )
    return yield* disk.exclusively(
      Effect.gen(function* () {
        yield* finishWrites()
        const result = yield* committing
        const left = [...warningsOf(yield* finishWrites("change")), ...(yield* pinsLeftBy(decided))]
        return { ...result, warnings: [...result.warnings, ...left] }
      }),
    )
  })
