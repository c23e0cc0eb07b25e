import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { overLimits } from "../../../files/tree/limits.js"
import { Refused } from "../../../kernel/errors.js"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import { readCatalog } from "../../../ledger/library.js"
import { selecting } from "../../../ledger/rows/selection.js"
import { readCard, readFiles } from "../../content.js"
import { standalone } from "../../plugin/standalone.js"
import { plugins } from "../../plugin/tables.js"
import { decideCopy } from "../decide.js"
import { findSkill, skillNamed } from "../find.js"
import { toName } from "../name.js"
import { prepareOne } from "../prepared-skill.js"
import { isScript } from "../read/scripts.js"
import { asServed } from "../served.js"
import { reread } from "./edit.js"
import { rowsToSave, Saved, saving } from "./saved.js"

export const copy = operation({
  summary: "Copy a skill or command to one of your own, which you can edit, with the files of its plugin that it uses",
  access: "write",
  input: Schema.Struct({ name: Schema.String, to: Schema.String }),
  output: Saved,
  errors: ["invalid-pattern", "invalid-skill", "invalid-variable", "name-taken", "not-found", "purged", "read-only"],
  run: Effect.fn("copy")(function* ({ name, to }) {
    const rows = yield* readCatalog(skillNamed(name, ({ plugin }) => (plugin ? [plugins.row(plugin.id)] : [])))
    const original = yield* findSkill(rows, name)
    const renamed = { ...original, name: toName(to) }
    if (renamed.name === "") {
      return yield* new Refused({ code: "invalid-skill", message: `"${to}" has no letter or digit to make a name of.` })
    }
    const own = asServed(renamed, yield* readCard(original), yield* readFiles(original.digest, original.name))
    const plugin = original.plugin && rows.get(plugins, original.plugin.id)
    const { files, warnings } =
      plugin && original.plugin ? yield* standalone(plugin, original.plugin.path, own) : { files: own, warnings: [] }
    const tooLarge = overLimits(
      `A copy of ${original.name}`,
      files.map(({ bytes }) => ({ size: bytes.length })),
    )
    if (tooLarge) return yield* tooLarge
    const draft = yield* reread(renamed, files)
    const scripts = original.scripts ?? (files.some(isScript) ? plugin?.scripts : undefined)
    const prepared = yield* prepareOne(draft, { source: "user", scripts })
    const read = { card: draft.card, warnings: [...draft.warnings, ...warnings] }
    return yield* change(
      ({ catalog }, now) =>
        Effect.map(decideCopy(catalog, original, prepared, now), (outcome) => saving(catalog, outcome, read, prepared)),
      { catalog: selecting(...rowsToSave(prepared)) },
    )
  }),
})
