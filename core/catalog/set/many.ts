import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { heldOffByPlugin } from "../skill/operations/toggle.js"
import { decideRemoveMany, decideToggleMember, hasPluginIn } from "./decide.js"
import { allNamed, findNamed } from "./members.js"
import { Named, SomeNames } from "./operations.js"

const input = Schema.Struct({ names: SomeNames })

const toggleMany = (on: boolean, summary: string) =>
  operation({
    summary,
    access: "write",
    input,
    output: Schema.Struct({
      switched: Schema.Array(Schema.Struct({ ...Named.fields, enabled: Schema.Boolean, changed: Schema.Boolean })),
      warnings: Schema.Array(Warning),
    }),
    errors: ["not-found"],
    run: Effect.fn(on ? "enableMany" : "disableMany")(({ names }) =>
      change(
        Effect.fnUntraced(function* ({ catalog }) {
          const members = yield* findNamed(catalog, names)
          const decided = members.map((member) => ({
            member,
            facts: decideToggleMember(catalog, member, on),
            heldOff:
              on && member.kind === "skill" && !hasPluginIn(members, member)
                ? heldOffByPlugin(catalog, member.record)
                : undefined,
          }))
          const switched = decided.map(({ member: { name, kind }, facts, heldOff }) => ({
            name,
            kind,
            enabled: on && !heldOff,
            changed: facts.length > 0,
          }))
          const warnings = decided.flatMap(({ heldOff }) => heldOff ?? [])
          return { facts: decided.flatMap(({ facts }) => facts), result: { switched, warnings } }
        }),
        { catalog: allNamed(names) },
      ),
    ),
  })

export const enableMany = toggleMany(true, "Switch several skills, or the members of sets, on as one change")
export const disableMany = toggleMany(false, "Switch several skills, or the members of sets, off as one change")

export const removeMany = operation({
  summary: "Remove several skills, or the members of sets, as one change. Undo brings them back",
  access: "write",
  input,
  output: Schema.Struct({ removed: Schema.Array(Named) }),
  errors: ["not-found", "read-only"],
  run: Effect.fn("removeMany")(({ names }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }) {
        const members = yield* findNamed(catalog, names)
        const removed = members.map(({ name, kind }) => ({ name, kind }))
        return { facts: yield* decideRemoveMany(catalog, members), result: { removed } }
      }),
      { catalog: allNamed(names) },
    ),
  ),
})
