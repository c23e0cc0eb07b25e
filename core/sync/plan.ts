import * as Effect from "effect/Effect"
import { mergeFiles } from "../files/merge.js"
import { clashingPaths } from "../files/tree/path.js"
import { FileListDigest, hexOf, Sha256 } from "../kernel/digest.js"
import type { Warning } from "../kernel/errors.js"
import { type ProposedChange, passGate } from "../ledger/gate.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { changesBetween, differing, pluginKey, skillKey } from "./changes.js"
import { OWN, sharedIds, syncStates } from "./events.js"
import { aligned, baseFilesOf, mergeSnapshots, partOf } from "./merge/merge.js"
import type { Machine } from "./position.js"
import { receive } from "./receive.js"
import type { Repository } from "./repository.js"
import { only, overlaid, type ReadSides, readSides, withAgents } from "./sides.js"
import { skillDraft } from "./snapshot/drafts.js"
import { tombstones } from "./snapshot/records.js"
import { emptySnapshot, type Snapshot } from "./snapshot/snapshot.js"
import { foldersOf, PARENTS, skillFolder } from "./snapshot/to-files.js"

/** The files of the skills that both sides edited, where the edits merge into a skill that can still be read. */
const mergeEdits = Effect.fnUntraced(function* (sides: ReadSides) {
  const [{ content }, merged] = [sides, new Map<string, FileListDigest>()]
  for (const { key, base, mine, theirs } of aligned(
    partOf(sides, ({ skills }) => skills),
    skillKey,
  )) {
    const from = mine && theirs && baseFilesOf(base, mine, theirs)
    if (!from || mine.kind === "runnable" || new Set([from, mine.digest, theirs.digest]).size < 3) continue
    const read = (digest: FileListDigest) => content.read(digest, mine.name)
    const { files, conflicts } = mergeFiles({
      base: yield* Effect.catchTag(read(from), "NotFound", () => Effect.succeed([])),
      mine: yield* read(mine.digest),
      theirs: yield* read(theirs.digest),
    })
    const isSound =
      conflicts.length === 0 && !clashingPaths(files) && (yield* Effect.isSuccess(skillDraft(mine, files)))
    if (isSound) merged.set(key, content.add(files))
  }
  return merged
})

/** Stands for the files of a folder that cannot be read. Being the same before and after, it keeps its record. */
const UNREAD = FileListDigest.make(`sha256:${"0".repeat(64)}`)

const withUnread = (snapshot: Snapshot, { head }: ReadSides): Snapshot => ({
  ...snapshot,
  skills: [...snapshot.skills, ...(head?.unread.skills ?? []).map((one) => ({ ...one, digest: UNREAD }))],
  plugins: [...snapshot.plugins, ...(head?.unread.plugins ?? []).map((one) => ({ ...one, digest: UNREAD }))],
})

/** The skills and plugins of any side whose folder in the repository is refused. */
const inRefusedFolders = (sides: ReadSides) =>
  [withUnread(emptySnapshot, sides), sides.base, sides.mine].flatMap(({ skills, plugins }) => [
    ...skills.filter(({ name }) => sides.head?.refused.has(skillFolder(name))).map(skillKey),
    ...plugins.filter(({ name }) => sides.head?.refused.has(`${PARENTS.plugins}/${name}`)).map(pluginKey),
  ])

const namesIn = ({ skills, plugins }: Snapshot) =>
  [...skills, ...plugins.flatMap(({ skills }) => skills)].map(({ name }) => name)

const together = (changes: ReadonlyArray<ProposedChange>): ProposedChange => ({
  facts: changes.flatMap(({ facts }) => facts),
  blobs: changes.flatMap(({ blobs }) => blobs),
})

const policyRefusal = (change: ProposedChange) =>
  passGate(change).pipe(
    Effect.as(undefined),
    Effect.catchTag("Refused", ({ message }) => Effect.succeed(message.split("\n")[0])),
  )

interface Here {
  readonly catalog: Catalog
  /** The catalog's snapshot. */
  readonly own: Snapshot
  readonly machine: Machine
  readonly now: string
}

/**
 * What a sync with a commit would do to the library and to the repository. It changes neither.
 * A skill or plugin that is refused is held: each side keeps what it has, and the rest goes ahead.
 */
export const planSync = Effect.fn("planSync")(function* (
  repository: Repository,
  commit: string | undefined,
  { catalog, own, machine, now }: Here,
) {
  const sides = yield* readSides(repository, commit, catalog, own, machine.id)
  const { base, library, content, head, localId } = sides
  const [{ hex }, merged, theirs] = [yield* Sha256, yield* mergeEdits(sides), withUnread(sides.theirs, sides)]
  const known = [...tombstones.in(base), ...tombstones.in(library)]
  const purged = differing(known, tombstones.in(theirs), tombstones.key).flatMap(({ after }) => after ?? [])
  // A copy that the base does not know would otherwise bring a purged skill back.
  const [erased, present] = [new Set(purged.map(({ version }) => version)), new Set(theirs.skills.map(skillKey))]
  const skills = sides.mine.skills.filter((skill) => present.has(skillKey(skill)) || !erased.has(hexOf(skill.digest)))
  const mine = { ...sides.mine, skills }

  const held = new Set(inRefusedFolders(sides))
  const warnings = Array.from(
    head?.refused ?? [],
    ([folder, reason]): Warning => ({
      code: "not-synced",
      message: `${folder} in the repository is left as it is. ${reason}`,
    }),
  )
  if (sides.isRewritten) {
    const message = `The history of ${repository.location} was rewritten. What it lacks of this library is sent again.`
    warnings.push({ code: "rewritten", message })
  }
  while (true) {
    const reserved = [mine, theirs].flatMap((side) => namesIn(only(side, (key) => held.has(key))))
    const open = partOf({ base, mine, theirs }, (side) => only(side, (key) => !held.has(key)))
    const { snapshot, conflicts, copies } = mergeSnapshots(open, { merged, reserved, hex })
    const linked = withAgents(snapshot, library, (all, here) =>
      all.filter((id) => machine.agents.includes(id) || here.includes(id)),
    )
    const next = overlaid(linked, library, held)
    const { changes, refused } = yield* receive(
      { catalog, machine: machine.id ?? "", content, localId, now },
      library,
      next,
    )
    const change = together([...changes.values()])
    if (refused.size === 0 && change.facts.length > 0 && (yield* policyRefusal(change))) {
      for (const [key, one] of changes) {
        const reason = yield* policyRefusal(one)
        if (reason) refused.set(key, reason)
      }
    }
    const more = [...refused].filter(([key]) => !held.has(copies.get(key) ?? key))
    for (const [key, reason] of more) {
      held.add(copies.get(key) ?? key)
      const { skills, plugins } = only(next, (other) => other === key)
      warnings.push({
        code: "not-synced",
        message: `${[...skills, ...plugins][0]?.name ?? key} is not synced. ${reason}`,
      })
    }
    if (more.length > 0) continue

    const remote = { from: withUnread(head?.snapshot ?? emptySnapshot, sides), to: overlaid(snapshot, theirs, held) }
    // A folder that was renamed by hand has another id in the commit than in the merge.
    const heldNames = new Set(namesIn(only(theirs, (key) => held.has(key))))
    const heldKeys = new Set([...held, ...remote.from.skills.filter(({ name }) => heldNames.has(name)).map(skillKey)])
    const earlier = sides.baseCommit ? catalog.get(syncStates, OWN)?.held : undefined
    return {
      change,
      next,
      remote,
      content,
      digests: new Map([...foldersOf(remote.to)].filter(([, digest]) => digest !== UNREAD)),
      incoming: changesBetween(library, next).filter(({ kind }) => kind !== tombstones.name),
      outgoing: changesBetween(theirs, remote.to),
      conflicts,
      warnings,
      purged,
      held: Array.from(heldKeys, (key) => earlier?.find((one) => one.key === key) ?? { key, base: sides.baseCommit }),
      ids: Array.from(sides.ids, ([id, to]) => ({ id, from: catalog.get(sharedIds, id) ?? null, to })).filter(
        ({ from, to }) => from !== to,
      ),
    }
  }
})

export type SyncPlan = Effect.Effect.Success<ReturnType<typeof planSync>>
