import * as Effect from "effect/Effect"
import { LinkChanged, PinChanged } from "../../delivery/events.js"
import type { Digest } from "../../kernel/digest.js"
import type { Event } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { type Reference, referencesOf } from "../../ledger/events/references.js"
import { covers, type PluginSpan, type SkillSpan } from "../versions/spans.js"

const subjectOf = (span: SkillSpan | PluginSpan) =>
  "skill" in span
    ? { span, kind: "skill", name: span.skill.name, digest: span.skill.digest }
    : { span, kind: "plugin", name: span.plugin.id, digest: span.plugin.digest }

/**
 * What linking stored of versions that are being purged: renamed and edited copies, and lock entries, which can carry
 * whole files. Unless `all` versions go, only the events that date from a doomed one's time, or name it, count.
 * `pins` are the lock entries that were made of them.
 */
export const folderCopies = Effect.fnUntraced(function* (doomed: ReadonlyArray<SkillSpan | PluginSpan>, all: boolean) {
  const references: Array<Reference> = []
  const pins: Array<Digest> = []
  const note = (event: Event<typeof PinChanged | typeof LinkChanged>) => {
    const own = doomed.map(subjectOf).filter(({ kind, name }) => kind === event.data.kind && name === event.data.name)
    const named = referencesOf(event)
    const inTime = own.some(({ span }) => all || covers(span, event.position))
    if (inTime || own.some(({ digest }) => named.some((one) => one.digest === digest))) references.push(...named)
    if (inTime && event.type === "PinChanged" && event.data.installed.to) pins.push(event.data.installed.to.pin)
  }
  yield* scanEvents({ of: [PinChanged, LinkChanged] }, (page) => Effect.sync(() => page.forEach(note)))
  return { references, pins }
})
