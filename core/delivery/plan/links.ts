import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { skills } from "../../catalog/skill/tables.js"
import { sameFiles } from "../../files/line-endings.js"
import { Sha256 } from "../../kernel/digest.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import type { Action, FolderFact, Swap } from "../events.js"
import { LinkChanged } from "../events.js"
import { asAgreed } from "../forms/agreement.js"
import { type AgentFolder, formFor } from "../forms/form.js"
import { render } from "../forms/generate.js"
import { below } from "../paths.js"
import type { InstallPath } from "../port.js"
import { linkId, links, sameTarget, type Target } from "../tables.js"
import type { PlanContext } from "./context.js"
import { exactly } from "./fingerprints.js"
import { addressOf, type Bundle, type FolderContent } from "./layout.js"
import { type Move, planMoves } from "./move.js"
import {
  bundleOf,
  isPluginKey,
  keyOfLink,
  pathInPlugin,
  pluginKey,
  revokedPaths,
  type Subject,
  subjectByKey,
  subjectKey,
  subjectsKeyed,
  switchedOn,
} from "./subject.js"
import { asWritten, readWritten, replaceableAmong } from "./written.js"

export const ownTargets = (catalog: Catalog, machine: string | undefined, subject: string): ReadonlyArray<Target> =>
  (machine === undefined ? undefined : catalog.get(links, linkId({ machine, subject }))?.targets) ?? []

const membersOf = (subject: Subject) => (subject.kind === "plugin" ? subject.members : [])

/** A plugin's skill that replaced a linked skill has taken its id, and so gives the plugin its links. */
export const targetsOf = (catalog: Catalog, machine: string | undefined, subject: Subject): ReadonlyArray<Target> =>
  Arr.dedupeWith(
    [subject, ...membersOf(subject)].flatMap(({ id }) => ownTargets(catalog, machine, id)),
    sameTarget,
  )

export const foldersFor = (targets: ReadonlyArray<Target>): ReadonlyArray<InstallPath> =>
  [...new Set(targets.map(({ folder }) => folder))].map((root) => ({ root, path: "" }))

/** A revoked skill's folder goes, except for the skills inside it that are shown. The plugin's own folder stays. */
const withoutFolders = (files: Bundle["files"], revoked: ReadonlyArray<string>, shown: ReadonlyArray<string> = []) =>
  revoked.reduce((left, folder) => {
    const inner = shown.filter((path) => below(folder, path))
    const stays = (path: string) => !below(folder, path) || inner.some((one) => below(one, path) !== undefined)
    return folder === "" || folder === "." ? left : left.filter(({ path }) => stays(path))
  }, files)

/** A subject as each of the user's folders gets it while the library is as `catalog` has it. */
export const userBundles = Effect.fnUntraced(function* (
  catalog: Catalog,
  subject: Subject,
  targets: ReadonlyArray<Target>,
) {
  const shown = targets.length > 0 ? switchedOn(catalog, subject)?.map(pathInPlugin) : undefined
  const bundles = new Map<Target["layout"], Bundle>()
  const result: Array<{ readonly bundle: Bundle; readonly folder: AgentFolder }> = []
  for (const folder of shown ? foldersFor(targets) : []) {
    const own = targets.filter((target) => target.folder === folder.root)
    const layout = own.find((target) => target.layout)?.layout
    const bundle = bundles.get(layout) ?? (yield* Effect.flatMap(bundleOf(subject, layout), asAgreed))
    bundles.set(layout, bundle)
    const only = shown?.filter((path) => own.some((target) => target.only?.includes(path) ?? true))
    const form = own.some(({ insteadOf }) => insteadOf) ? "gemini-extension" : formFor(own.map(({ agent }) => agent))
    // The flat layout keeps a tree without wiring, whether or not that is agreed to.
    const whole = layout || subject.kind === "skill" ? bundle.whole : subject.record.whole
    const files = withoutFolders(bundle.files, revokedPaths(catalog, subject), shown)
    result.push({ bundle: { ...bundle, files, whole, only }, folder: { ...folder, form } })
  }
  return result
})

/** What a subject puts in the user's folders. */
export const userLayout = (catalog: Catalog, subject: Subject, targets: ReadonlyArray<Target>) =>
  Effect.map(userBundles(catalog, subject, targets), (all) =>
    all.flatMap(({ bundle, folder }) => render(bundle, [folder])),
  )

/** The subjects that are linked on this computer, and the rows that they need. */
export const readLinked = Effect.fnUntraced(function* (machine: string | undefined) {
  const prefix = `${machine} `
  const rows = (yield* readCatalog(selecting(links.startingWith(prefix)))).startingWith(links, prefix)
  const own = rows.map(({ subject }) => keyOfLink(subject))
  const read = yield* readCatalog(subjectsKeyed(machine, own))
  const inheriting = own
    .flatMap((key) => (isPluginKey(key) ? [] : (read.get(skills, key)?.plugin?.id ?? [])))
    .map(pluginKey)
  const keys = [...new Set([...own, ...inheriting])]
  const catalog = inheriting.length > 0 ? yield* readCatalog(subjectsKeyed(machine, keys)) : read
  return { catalog, subjects: keys.flatMap((key) => subjectByKey(catalog, key) ?? []) }
})

/** The versions that may be in a subject's folders: any older one that was left there, and then `layout` itself. */
export const writtenLayout = Effect.fnUntraced(function* (subject: Subject, layout: ReadonlyArray<FolderContent>) {
  const written = layout.length > 0 ? yield* readWritten([subjectKey(subject)]) : []
  const records = new Map(written.map((record) => [addressOf(record), record]))
  const older: Array<FolderContent> = []
  for (const content of layout) {
    const files = yield* asWritten(records.get(addressOf(content)), content.files)
    if (!sameFiles(files, content.files)) older.push({ ...content, files })
  }
  return [...older, ...layout]
})

/** One subject's part in a change to the user's folders. */
export interface LinkUpdate extends Omit<Move, "before"> {
  readonly subject: Subject
  readonly targets: ReadonlyArray<Target>
  /** Copies that Skillbook did not write, and that are to be replaced or removed. */
  readonly displaced?: Move["before"]
}

interface LinkChange extends Pick<LinkUpdate, "subject" | "targets"> {
  readonly machine: string
  readonly action: Action
  /** One for each folder that has the user's work in it. One that replaces nothing tells undo to leave that folder. */
  readonly swaps: ReadonlyArray<Swap>
}

export const decideLinkChange = (
  catalog: Catalog,
  { machine, action, subject, targets, swaps }: LinkChange,
): ReadonlyArray<FolderFact> => {
  const replacesFiles = swaps.some((swap) => Object.keys({ ...swap.from, ...swap.to }).length > 0)
  const linked = targetsOf(catalog, machine, subject)
  const isSame = (a: Target, b: Target) =>
    sameTarget(a, b) && a.layout === b.layout && a.only?.join("\0") === b.only?.join("\0")
  const sameTargets = linked.length === targets.length && Arr.differenceWith(isSame)(targets, linked).length === 0
  if (sameTargets && !replacesFiles && (swaps.length === 0 || action === "link")) return []
  const changed = ({ id, name }: Pick<Subject, "id" | "name">, to: ReadonlyArray<Target>) => ({
    ...{ machine, action, name, subject: id },
    targets: { from: ownTargets(catalog, machine, id), to },
  })
  const inherited = action === "unlink" ? membersOf(subject).map((skill) => changed(skill, [])) : []
  return [
    LinkChanged.make({ ...changed(subject, targets), kind: subject.kind, swaps }),
    ...inherited
      .filter(({ targets }) => targets.from.length > 0)
      .map((link) => LinkChanged.make({ ...link, kind: "skill", swaps: [] })),
  ]
}

/** Plans updates against the disk, and gives the events of those that change anything. */
export const decideLinks = Effect.fnUntraced(function* (
  { catalog, machine, collector, planned }: PlanContext,
  action: Action,
  updates: ReadonlyArray<LinkUpdate>,
) {
  const keys = updates.map(({ subject }) => subjectKey(subject))
  for (const key of keys) planned.subjects.add(key)
  const replaceable = Arr.groupBy(yield* replaceableAmong(yield* readWritten(keys)), ({ subject }) => subject)
  const moves = yield* planMoves(
    updates.map((update) => {
      const folders = [...targetsOf(catalog, machine, update.subject), ...update.targets].map(({ folder }) => folder)
      const before = (replaceable[subjectKey(update.subject)] ?? []).filter(({ root }) => folders.includes(root))
      return { ...update, before: [...before, ...(update.displaced ?? [])] }
    }),
    exactly(yield* Sha256),
  )
  const facts = moves.flatMap(({ subject, targets, steps }) => {
    const swaps = steps.filter(({ touched }) => touched).map((step) => collector.swap(step))
    return decideLinkChange(catalog, { machine, action, subject, targets, swaps })
  })
  return { facts, steps: moves.flatMap(({ steps }) => steps) }
})
