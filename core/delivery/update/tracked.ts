import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Refused } from "../../kernel/errors.js"
import type { Origin } from "../../kernel/origin.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { atItsRef } from "../lock/open-origins.js"
import { findPin, type Project } from "../lock/open-project.js"
import type { Pin } from "../lock/pin.js"
import { originOf } from "../lock/pinning.js"
import { findSubject, type Subject, subjectsOf } from "../plan/subject.js"

/** Something with a source that can move on. `origin` names no commit, and so opens at the newest. */
export type Tracked = { readonly name: string; readonly kind: Subject["kind"]; readonly origin: Origin } & (
  | { readonly scope: "project"; readonly pin: Pin }
  | { readonly scope: "library"; readonly subject: Subject }
)

const canMove = (origin: Origin | undefined): origin is Origin => origin !== undefined && origin.kind !== "upload"

/** The named pins of a project and entries of the library, or without names, all that have a source. */
export const trackedIn = Effect.fnUntraced(function* (
  catalog: Catalog | undefined,
  project: Project | undefined,
  names: ReadonlyArray<string>,
) {
  const pins = new Set(names.length === 0 ? project?.pins.values() : [])
  const subjects = new Map(names.length === 0 ? catalog?.derive(subjectsOf) : [])
  for (const name of names) {
    const pin = project && findPin(project, name)
    const found = catalog && findSubject(catalog, name)
    if (!pin && found) yield* found
    const subject = found && Either.getOrUndefined(found)
    if (pin) pins.add(pin)
    if (subject) subjects.set(subject.id, subject)
    if (!canMove(pin?.source) && !canMove(subject?.record.origin)) {
      return yield* new Refused({ code: "invalid-input", message: `${name} has no source here to be updated from.` })
    }
  }
  const tracked: Array<Tracked> = []
  for (const pin of pins) {
    if (!project || !canMove(pin.source)) continue
    tracked.push({
      scope: "project",
      name: pin.name,
      kind: pin.kind,
      origin: atItsRef(yield* originOf(project.root, pin.source)),
      pin,
    })
  }
  for (const subject of subjects.values()) {
    const { origin } = subject.record
    if (canMove(origin))
      tracked.push({ scope: "library", name: subject.name, kind: subject.kind, origin: atItsRef(origin), subject })
  }
  return tracked.sort((a, b) => (a.name === b.name ? 0 : a.name < b.name ? -1 : 1))
})
