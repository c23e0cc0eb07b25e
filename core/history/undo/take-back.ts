import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Refused } from "../../kernel/errors.js"
import { requireAccess } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import type { Event, Fact } from "../../ledger/events/definition.js"
import { describe } from "../../ledger/events/definition.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { project } from "../../ledger/rows/project.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { ChangeUndone } from "../events.js"
import { lacksContent, neededBy } from "../purge/purged.js"
import { decideUndo, type Obstacle, oppositeOf } from "./decide.js"
import { type Change, changeAt, lastChange } from "./find-change.js"
import type { UndoRequest } from "./undo.js"

/** Whether a change did something to the library, rather than only record something. */
const matters = (events: Change) => {
  const undoing = oppositeOf(events)
  return "final" in undoing || undoing.length > 0
}

/** Names the later events that wrote the rows in the way. */
const refusal = Effect.fnUntraced(function* (events: Change, { reason, keys }: Obstacle) {
  const contested = new Set(keys)
  const later: Array<Event> = []
  if (keys.length > 0) {
    const touches = (event: Event) => project(event).some((write) => write.op !== "clear" && contested.has(write.key))
    yield* scanEvents({ stream: CATALOG, after: events.at(-1)?.position }, (page) =>
      Effect.sync(() => later.push(...page.filter(touches))),
    )
  }
  const wayOn = later.length > 0 ? "Undo those first, newest first. " : ""
  return yield* new Refused({
    code: "cannot-undo",
    message: `The change at ${events[0].position} cannot be undone: ${reason}.\n${wayOn}Nothing was changed.`,
    details: later.reverse().map((event) => ({ subject: String(event.position), note: describe(event).summary })),
  })
})

const bringsBackPurged = (facts: ReadonlyArray<Fact>) =>
  lacksContent(facts.flatMap(({ definition, data }) => neededBy(definition.data, data)))

export const takeBack = Effect.fn("undo")(({ position }: typeof UndoRequest.Type) =>
  change(
    Effect.fnUntraced(function* ({ catalog }) {
      const events = position === undefined ? yield* lastChange(matters) : yield* changeAt(position)
      if (!events) return yield* new Refused({ code: "cannot-undo", message: "There is no change to undo." })
      const [first] = events
      for (const access of new Set(events.map(({ definition }) => definition.undoAccess))) yield* requireAccess(access)
      const decided = decideUndo(catalog, events)
      if (Either.isLeft(decided)) return yield* refusal(events, decided.left)
      if (yield* bringsBackPurged(decided.right)) {
        return yield* refusal(events, { reason: "the content it would bring back has been purged", keys: [] })
      }
      const undone = { change: first.change, position: first.position }
      const earlier = (yield* lastChange(matters, first.position))?.[0].position
      return {
        facts: [ChangeUndone.make(undone), ...decided.right],
        result: { ...undone, undone: events.map((event) => describe(event).summary), earlier },
      }
    }),
  ),
)
