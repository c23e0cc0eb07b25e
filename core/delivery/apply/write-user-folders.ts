import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readFileList } from "../../catalog/content.js"
import { Sha256 } from "../../kernel/digest.js"
import { remedy, type Warning } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { exactly, type Fingerprint } from "../plan/fingerprints.js"
import { addressOf, type FolderContent, replaceableOf } from "../plan/layout.js"
import { ownTargets, targetsOf, userLayout } from "../plan/links.js"
import { blockedPaths, changedSince } from "../plan/move.js"
import { planStep } from "../plan/step.js"
import { isPluginKey, subjectByKey, subjectsKeyed } from "../plan/subject.js"
import { replaceableAmong } from "../plan/written.js"
import { AgentFolders, type LibraryState } from "../port.js"
import type { LinkWrite, Written } from "../state.js"
import type { Pending } from "./pending.js"
import { applyStep, swapRequests } from "./swaps.js"

/** One path to bring up to date. Without content, it is to be emptied. */
interface Task {
  readonly write: LinkWrite
  /** Its record once that is done. */
  readonly record: Written
  readonly content?: FolderContent
  readonly siblings: ReadonlyMap<string, boolean>
}

/** What the library wants in the user's folders for one subject. */
const wantedFor = Effect.fnUntraced(function* (
  catalog: Catalog,
  machine: string,
  write: LinkWrite,
  fingerprint: Fingerprint,
) {
  const subject = subjectByKey(catalog, write.subject)
  const layout = subject ? yield* userLayout(catalog, subject, targetsOf(catalog, machine, subject)) : []
  if (!subject || layout.length === 0) return []
  const source = subject.record.digest
  const stored = new Set<string>((yield* readFileList(source, subject.name)).map(({ digest }) => digest))
  const siblings = new Map(layout.map((content) => [addressOf(content), true]))
  return layout.map((content): Task => {
    const files = content.files.map(fingerprint).map((file) => (stored.has(file.digest) ? file : { ...file, source }))
    return { write, content, siblings, record: { ...replaceableOf({ ...content, files }), subject: write.subject } }
  })
})

/** A restored library may never have linked what was written. Such a folder is not its to remove. */
const wasLinkedAt = (catalog: Catalog, machine: string, { subject: key, folders }: LinkWrite, root: string) => {
  const subject = subjectByKey(catalog, key)
  if (!subject && isPluginKey(key)) return true
  const targets = subject ? targetsOf(catalog, machine, subject) : ownTargets(catalog, machine, key)
  return folders.includes(root) || targets.some(({ folder }) => folder === root)
}

/** Removals first. If one subject replaces another at a path, that is one task. */
const tasksFor = Effect.fnUntraced(function* (
  machine: string,
  writes: ReadonlyArray<LinkWrite>,
  records: ReadonlyArray<Written>,
  fingerprint: Fingerprint,
) {
  const catalog = yield* readCatalog(
    subjectsKeyed(
      machine,
      writes.map(({ subject }) => subject),
    ),
  )
  const bySubject = Arr.groupBy(records, ({ subject }) => subject)
  const [removals, wanted, pending]: [Array<Task>, Array<Task>, Array<Pending>] = [[], [], []]
  for (const write of writes) {
    const own = (bySubject[write.subject] ?? []).filter(({ root }) => wasLinkedAt(catalog, machine, write, root))
    const tasks = yield* Effect.either(wantedFor(catalog, machine, write, fingerprint))
    if (Either.isLeft(tasks)) pending.push({ write, places: own, cause: tasks.left })
    else {
      wanted.push(...tasks.right)
      removals.push(...own.map((record) => ({ write, record, siblings: new Map() })))
    }
  }
  return {
    tasks: [...new Map([...removals, ...wanted].map((task) => [addressOf(task.record), task])).values()],
    pending,
  }
})

/** Brings the user's folders to the library's state, for the subjects of these writes alone. */
export const writeUserFolders = Effect.fnUntraced(function* (
  state: LibraryState,
  machine: string,
  writes: ReadonlyArray<LinkWrite>,
  yieldsToEdits: (write: LinkWrite) => boolean,
) {
  const [disk, progress, fingerprint] = [yield* AgentFolders, yield* Progress, exactly(yield* Sha256)]
  const records = yield* state.written(writes.map(({ subject }) => subject))
  const { tasks, pending } = yield* tasksFor(machine, writes, records, fingerprint)
  const before = new Map(records.map((record) => [addressOf(record), record]))
  const erased = new Set([...new Set(writes.map(({ erased }) => erased))].flat())

  // Saved first, so that after a kill the new files are known to be Skillbook's as well as the old.
  const started = tasks.flatMap(({ record, content }): ReadonlyArray<Written> => {
    const { files = [], links = [], incoming } = before.get(addressOf(record)) ?? {}
    const next = {
      files: Arr.unionWith(incoming?.files ?? [], record.files, (a, b) => a.digest === b.digest && a.path === b.path),
      links: Arr.union(incoming?.links ?? [], record.links),
    }
    return content ? [{ ...record, files, links, incoming: incoming ? next : record }] : []
  })
  if (started.length > 0) yield* state.save({ put: started })

  // A swap sets a folder that has the user's own work in it, so nothing more is done there.
  const swapped = new Map<string, Either.Either<ReadonlyArray<string>, Pending["cause"]>>()
  for (const { swaps } of writes) {
    for (const request of yield* Effect.catchTag(swapRequests(swaps), "NotFound", () => Effect.succeed([]))) {
      const step = yield* Effect.either(Effect.tap(planStep(request), applyStep))
      swapped.set(addressOf(request.place), Either.map(step, blockedPaths))
    }
  }

  const apply = Effect.fnUntraced(function* ({ record, content, siblings }: Task) {
    const [place, old] = [{ root: record.root, path: record.path }, before.get(addressOf(record))]
    const swap = swapped.get(addressOf(place))
    if (swap) return yield* swap
    const [replaceable] = yield* replaceableAmong(old ? [old] : [], erased)
    const step = yield* planStep({ place, replaceable, wanted: content, handling: "spare", fingerprint, siblings })
    yield* applyStep(step)
    return blockedPaths(step)
  })
  /** Another tool's symlink between two copies is removed when they are. */
  const withAlias = ({ record, siblings }: Task) =>
    Effect.map(siblings.size > 1 ? disk.linkAt(record) : Effect.succeed(undefined), (link) =>
      link && siblings.has(link.leadsTo ?? "") ? { ...record, links: [link.target] } : record,
    )

  const [put, remove, warnings]: [Array<Written>, Array<string>, Array<Warning>] = [[], [], []]
  const ordered = tasks.toSorted((a, b) => Number(!b.content) - Number(!a.content))
  for (const [done, task] of ordered.entries()) {
    progress.report({ label: "Writing", done, total: tasks.length })
    const { write, record, content } = task
    const outcome = yield* Effect.either(apply(task))
    const [blocked] = Either.getOrElse(outcome, () => [])
    if (Either.isLeft(outcome)) pending.push({ write, places: [record], cause: outcome.left })
    else if (blocked === undefined && content) put.push(yield* withAlias(task))
    else if (blocked === undefined) remove.push(addressOf(record))
    else if (content && !yieldsToEdits(write)) pending.push({ write, places: [record], cause: changedSince(blocked) })
    else {
      put.push({ ...record, files: [], links: [], ...before.get(addressOf(record)), subject: record.subject })
      warnings.push({
        code: "left-alone",
        message: `${blocked} is not as this library wrote it, so its folder was left as it is.`,
        remedies: [remedy("see what differs", "status", { global: true })],
      })
    }
  }
  yield* state.save({ put, remove })
  return { pending, warnings }
})
