import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import { decideRemove } from "../decide.js"
import { findSkill, skillNamed } from "../find.js"

export const remove = operation({
  summary: "Remove a skill from the library. Its history stays, and undo brings it back",
  access: "write",
  input: Schema.Struct({ name: Schema.String }),
  output: Schema.Struct({ name: Schema.String }),
  errors: ["not-found", "read-only"],
  run: Effect.fn("remove")(({ name }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }) {
        const { skill, facts } = yield* decideRemove(catalog, yield* findSkill(catalog, name))
        return { facts, result: { name: skill.name } }
      }),
      { catalog: skillNamed(name) },
    ),
  ),
})
