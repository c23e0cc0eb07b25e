import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { FileText } from "../../../kernel/input-limits.js"
import { operation } from "../../../kernel/operation.js"
import { bytesOf } from "../../../kernel/text.js"
import { change } from "../../../ledger/change.js"
import { selecting } from "../../../ledger/rows/selection.js"
import { decideCreate } from "../decide.js"
import { prepareOne } from "../prepared-skill.js"
import { loadReader } from "../read/load-reader.js"
import { rowsToSave, Saved, saving } from "./saved.js"

export const create = operation({
  summary: "Make a skill of your own from the text of its SKILL.md",
  access: "write",
  input: Schema.Struct({
    text: FileText,
    name: Schema.optional(Schema.String.annotations({ description: "Used if the text names no skill" })),
  }),
  output: Saved,
  errors: ["invalid-pattern", "invalid-skill", "invalid-variable", "name-taken"],
  run: Effect.fn("create")(function* ({ text, name = "" }) {
    const files = [{ path: "SKILL.md", executable: false, bytes: bytesOf(text) }]
    const { readSkill } = yield* loadReader
    const draft = yield* readSkill(files, { fallbackName: name, where: "SKILL.md", lone: true })
    const prepared = yield* prepareOne(draft, { source: "user" })
    return yield* change(
      ({ catalog }, now) =>
        Effect.map(decideCreate(catalog, prepared, now), (outcome) => saving(catalog, outcome, draft, prepared)),
      { catalog: selecting(...rowsToSave(prepared)) },
    )
  }),
})
