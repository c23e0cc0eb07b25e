import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Refused } from "../../../kernel/errors.js"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import { readCard, readFiles } from "../../content.js"
import { decideCopy } from "../decide.js"
import { findSkill } from "../find.js"
import { toName } from "../name.js"
import { prepareOne } from "../prepared-skill.js"
import { asServed } from "../served.js"
import { reread } from "./edit.js"
import { Saved, saving } from "./saved.js"

export const copy = operation({
  summary: "Copy a skill or command to one of your own, which you can edit",
  access: "write",
  input: Schema.Struct({ name: Schema.String, to: Schema.String }),
  output: Saved,
  run: Effect.fn("copy")(({ name, to }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const original = yield* findSkill(catalog, name)
        const renamed = { ...original, name: toName(to) }
        if (renamed.name === "") {
          return yield* new Refused({
            code: "invalid-skill",
            message: `"${to}" has no letter or digit to make a name of.`,
          })
        }
        const files = asServed(renamed, yield* readCard(original), yield* readFiles(original.digest, original.name))
        const draft = yield* reread(renamed, files)
        const prepared = yield* prepareOne(draft, { source: "user", scripts: original.scripts })
        return saving(catalog, yield* decideCopy(catalog, original, prepared, now), draft, prepared)
      }),
    ),
  ),
})
