import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { expandSets } from "../catalog/set/members.js"
import { Warning } from "../kernel/errors.js"
import { operation } from "../kernel/operation.js"
import { together } from "../ledger/rows/selection.js"
import { type Destination, destinationOf, Flag, hasReaders, isNamed, Placement, Where } from "./agents/destination.js"
import { changeFolders } from "./apply/change-folders.js"
import { unlinkForUser, unpin } from "./plan/decide-unlink.js"
import { keepOrReplace, refuseBlocked } from "./plan/move.js"
import { installedRows } from "./plan/pins.js"
import { subjectsNamed } from "./plan/subject.js"

export const unlink = operation({
  summary: "Take skills and plugins out of agents' folders; with no agent named, out of all",
  access: "admin",
  input: Schema.Struct({ names: Schema.Array(Schema.String), ...Where.fields, force: Flag }),
  output: Schema.Struct({ unlinked: Schema.Array(Placement), warnings: Schema.Array(Warning) }),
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
  run: Effect.fn("unlink")(function* ({ names: typed, force = false, ...where }) {
    const names = yield* expandSets(typed)
    return yield* changeFolders(
      Effect.fnUntraced(function* (context) {
        const destination: Destination = yield* destinationOf(where)
        const { project, readers, targets } = destination
        const parts = [
          ...(project && (hasReaders(readers) || !isNamed(destination))
            ? [yield* unpin(context, project, readers, names, force)]
            : []),
          ...(!project || targets.length > 0 ? [yield* unlinkForUser(context, targets, names, force)] : []),
        ]
        yield* refuseBlocked(
          parts.flatMap(({ steps }) => steps),
          keepOrReplace(force, !project),
        )
        return {
          facts: parts.flatMap(({ facts }) => facts),
          result: {
            unlinked: parts.flatMap(({ unlinked }) => unlinked),
            warnings: parts.flatMap(({ warnings }) => warnings),
          },
        }
      }),
      (machine) =>
        where.global
          ? subjectsNamed(machine, names)
          : together([installedRows(machine), subjectsNamed(machine, names, { suggest: Boolean(where.dirs?.length) })]),
    )
  }),
})
