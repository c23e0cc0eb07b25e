import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Sha256 } from "../../kernel/digest.js"
import type { SkillbookError } from "../../kernel/errors.js"
import { Progress } from "../../kernel/progress.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { exactly, type Fingerprint } from "../plan/fingerprints.js"
import { addressOf, type FolderContent, joinReplaceable, replaceableOf } from "../plan/layout.js"
import { targetsOf, userLayout } from "../plan/links.js"
import { blockedPaths } from "../plan/move.js"
import { planStep } from "../plan/step.js"
import { subjectsOf, switchedOn } from "../plan/subject.js"
import { AgentFolders } from "../port.js"
import { take } from "./apply-swaps.js"
import type { Written } from "./receipt.js"

export interface Following {
  readonly catalog: Catalog
  readonly machine: string
  readonly written: ReadonlyArray<Written>
  /** The addresses that a swap has just set as they should be, edits and all. */
  readonly swapped: ReadonlySet<string>
  /** Stores what may be on disk, before anything is written. */
  readonly intend: (written: ReadonlyArray<Written>) => Effect.Effect<void, SkillbookError>
}

/** A place that has to change. Without a content, it is to be emptied. */
interface Task {
  readonly entry: Written
  readonly content?: FolderContent
  readonly siblings: ReadonlyMap<string, boolean>
}

/** Compares stamps, so that a subject which has not changed costs no reading of the ledger or the disk. */
const tasksFor = Effect.fnUntraced(function* ({ catalog, machine, written }: Following, fingerprint: Fingerprint) {
  const sha256 = yield* Sha256
  const stamps = new Map<string, Set<string | undefined>>()
  for (const { subject, stamp } of written) stamps.set(subject, (stamps.get(subject) ?? new Set<string>()).add(stamp))
  const failures: Array<SkillbookError> = []
  const untouched = new Set<string>()
  const writes = new Map<string, Task>()
  for (const subject of catalog.derive(subjectsOf).values()) {
    const [targets, shown] = [targetsOf(catalog, machine, subject), switchedOn(catalog, subject)]
    if (targets.length === 0 || !shown) continue
    const version = [subject.name, subject.record.digest, shown.map(({ name }) => name).sort(), targets]
    const stamp = sha256.hex(JSON.stringify(version)).slice(0, 24)
    const known = stamps.get(subject.id)
    const layout =
      known?.size === 1 && known.has(stamp) ? undefined : yield* Effect.either(userLayout(catalog, subject, targets))
    if (layout === undefined || Either.isLeft(layout)) {
      untouched.add(subject.id)
      if (layout) failures.push(layout.left)
      continue
    }
    const siblings = new Map(layout.right.map((content) => [addressOf(content), true]))
    for (const content of layout.right) {
      const entry = {
        ...replaceableOf({ ...content, files: content.files.map(fingerprint) }),
        subject: subject.id,
        stamp,
      }
      writes.set(addressOf(content), { entry, content, siblings })
    }
  }
  const removals = written
    .filter((entry) => !untouched.has(entry.subject) && !writes.has(addressOf(entry)))
    .map((entry): Task => ({ entry, siblings: new Map() }))
  return { tasks: [...removals, ...writes.values()], failures }
})

/** Gives the paths that are in the way, and otherwise what the place now holds. */
const carryOut = Effect.fnUntraced(function* (
  { entry, content, siblings }: Task,
  claim: Written | undefined,
  isSwapped: boolean,
  fingerprint: Fingerprint,
) {
  const disk = yield* AgentFolders
  const place = { root: entry.root, path: entry.path }
  const step = yield* planStep({ place, claim, wanted: content, handling: "spare", fingerprint, siblings })
  if (!isSwapped) {
    yield* take(step)
    if (step.blocked.length > 0) return { obstacles: blockedPaths(step) }
  }
  // Another tool's symlink between two copies goes when they do.
  const found = step.rewrite.found === "link" ? yield* disk.look(place) : undefined
  const isAlias = found?.kind === "link" && siblings.has(found.leadsTo ?? "")
  return { holds: content && (isAlias ? { ...entry, links: [found.target] } : entry) }
})

/** Brings the user's folders in step with the library. It replaces only what it wrote itself. */
export const followLibrary = Effect.fnUntraced(function* (following: Following) {
  const [fingerprint, progress] = [exactly(yield* Sha256), yield* Progress]
  const { tasks, failures } = yield* tasksFor(following, fingerprint)
  const before = new Map(following.written.map((entry) => [addressOf(entry), entry]))
  const entries = new Map(before)
  for (const { entry, content } of tasks) {
    const both = joinReplaceable(content && before.get(addressOf(entry)), entry)
    entries.set(addressOf(entry), { ...both, subject: entry.subject, stamp: undefined })
  }
  if (tasks.length > 0) yield* following.intend([...entries.values()])

  const left: Array<string> = []
  for (const [done, task] of tasks.entries()) {
    progress.report({ label: "Writing", done, total: tasks.length })
    const address = addressOf(task.entry)
    const outcome = yield* Effect.either(
      carryOut(task, before.get(address), following.swapped.has(address), fingerprint),
    )
    if (Either.isLeft(outcome)) failures.push(outcome.left)
    else if (outcome.right.obstacles) {
      const [path] = outcome.right.obstacles
      left.push(
        `${path} is not as Skillbook wrote it, so its folder does not follow the library. See "skillbook status -g".`,
      )
      const { files = [], links = [] } = before.get(address) ?? {}
      entries.set(address, { ...task.entry, files, links, stamp: undefined })
    } else if (outcome.right.holds) entries.set(address, outcome.right.holds)
    else entries.delete(address)
  }
  return { written: [...entries.values()], changed: tasks.length > 0, left, failures }
})
