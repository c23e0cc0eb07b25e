import * as Either from "effect/Either"
import type { Digest } from "../../kernel/digest.js"
import { type NotFound, Refused } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Rows } from "../../ledger/rows/rows.js"
import { SkillLoadedInThread, ThreadForked, ThreadReset } from "./events.js"
import { noSuchThread } from "./stream.js"
import { loadedSkills, type Served, versionOf } from "./tables.js"

export interface Thread {
  readonly id: string
  /** How many events it holds. A thread begins with its first. */
  readonly version: number
  readonly rows: Rows
}

interface Load {
  readonly skill: Served
  readonly text: Digest
  readonly reload: boolean
  /** The client's id for the thread's context, now and at the last load that gave one. A compaction changes it. */
  readonly window?: string | undefined
  readonly lastWindow?: string | undefined
}

/** A thread gets each version of a skill once in a context, unless it asks for a reload. */
export const decideLoad = (thread: Thread, { skill, text, reload, window, lastWindow }: Load): ReadonlyArray<Fact> => {
  const compacted = window !== undefined && window !== lastWindow && thread.rows.all(loadedSkills).size > 0
  const hasIt = !compacted && thread.rows.get(loadedSkills, versionOf(skill)) !== undefined
  if (hasIt && !reload) return []
  return [
    ...(compacted ? [ThreadReset.make({ thread: thread.id })] : []),
    SkillLoadedInThread.make({ thread: thread.id, ...skill, text, reload: hasIt, ...(window && { window }) }),
  ]
}

export const decideFork = (
  from: Thread,
  to: Thread,
): Either.Either<ReadonlyArray<Fact>, NotFound<"not-found"> | Refused<"name-taken">> => {
  if (from.version === 0) return Either.left(noSuchThread(from.id))
  if (to.version > 0) {
    const message = `There is a thread "${to.id}" already. Give the fork a new id.`
    return Either.left(new Refused({ code: "name-taken", message, facts: { thread: to.id } }))
  }
  const loaded = [...from.rows.all(loadedSkills).values()]
  return Either.right([ThreadForked.make({ thread: to.id, from: from.id, version: from.version, loaded })])
}

export const decideReset = ({ id, version }: Thread): Either.Either<ReadonlyArray<Fact>, NotFound<"not-found">> =>
  version === 0 ? Either.left(noSuchThread(id)) : Either.right([ThreadReset.make({ thread: id })])
