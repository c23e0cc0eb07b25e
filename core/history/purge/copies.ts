import * as Effect from "effect/Effect"
import { SkillCreated } from "../../catalog/skill/events.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { covers, type SkillSpan } from "../versions/spans.js"

/** The versions among `others` of skills that began as a copy of one of the `originals`, or of such a copy. */
export const copiesOf = Effect.fnUntraced(function* (
  originals: ReadonlyArray<SkillSpan>,
  others: ReadonlyArray<SkillSpan>,
) {
  const copies: Array<SkillSpan> = []
  yield* scanEvents({ stream: CATALOG, of: [SkillCreated] }, (page) =>
    Effect.sync(() => {
      for (const { type, data, position } of page) {
        if (type !== "SkillCreated") continue
        const isOriginal = (span: SkillSpan) => span.skill.name === data.copyOf && covers(span, position)
        if (originals.some(isOriginal) || copies.some(isOriginal))
          copies.push(...others.filter(({ skill }) => skill.id === data.skill.id))
      }
    }),
  )
  return copies
})
