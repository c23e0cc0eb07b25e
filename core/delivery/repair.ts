import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { changeFolders } from "./apply/change-folders.js"
import { decideLinks, targetsOf, userLayout } from "./plan/links.js"
import { refuseBlocked } from "./plan/move.js"
import { findSubject, subjectsNamed } from "./plan/subject.js"

/** Unlike a forced `link`, it leaves the agents, parts and layout of each link as they are. */
export const repair = operation({
  summary: "Write linked skills and plugins into the user's folders again. Edits made there are saved for undo",
  access: "admin",
  input: Schema.Struct({ names: Schema.Array(Schema.String) }),
  output: Schema.Struct({ warnings: Schema.Array(Warning) }),
  errors: [
    "changed-meanwhile",
    "invalid-archive",
    "invalid-input",
    "invalid-lock",
    "invalid-source",
    "name-taken",
    "not-found",
    "purged",
    "unsafe-path",
  ],
  run: Effect.fn("repair")(({ names }) =>
    changeFolders(
      Effect.fnUntraced(function* (context) {
        const { catalog, machine } = context
        const named = yield* Effect.forEach(names, (name) => findSubject(catalog, name))
        const updates = yield* Effect.forEach(new Map(named.map((one) => [one.id, one])).values(), (subject) => {
          const targets = targetsOf(catalog, machine, subject)
          const written = userLayout(catalog, subject, targets)
          return Effect.map(written, (after) => ({ subject, targets, after, handling: "force" as const }))
        })
        const { facts, steps } = yield* decideLinks(context, "link", updates)
        yield* refuseBlocked(steps)
        return { facts, result: { warnings: [] } }
      }),
      (machine) => subjectsNamed(machine, names),
    ),
  ),
})
