import type { Severity } from "../../inspect/finding.js"
import { gainsBetween } from "../../inspect/findings.js"
import { type Inspected, overLevel } from "../../install/accept.js"
import type { Revision } from "./decide-update.js"

/** A revision is described several times over, and inspected once. */
const inspected = new WeakMap<Revision, Inspected>()

/** What an update lets a skill do that it could not. In a conflict there is no merge, so upstream's versions stand in. */
export const gainsIn = (revision: Revision): Inspected => {
  const known = inspected.get(revision)
  if (known) return known
  const { base, before, after, conflicts, wanted } = revision
  const { tracked, upstream } = wanted.candidate
  const findings = conflicts.length > 0 ? gainsBetween(base, upstream.files) : gainsBetween(before, after)
  const gains = { kind: tracked.kind === "plugin" ? "plugin" : "skill", name: tracked.name, findings } as const
  inspected.set(revision, gains)
  return gains
}

/** Makes a gain at or over the level an obstacle. */
export const heldTo =
  (level: Severity | undefined) =>
  (revision: Revision): Revision => {
    const obstacle = level && !revision.obstacle && overLevel(level, [gainsIn(revision)])
    return obstacle ? { ...revision, obstacle } : revision
  }
