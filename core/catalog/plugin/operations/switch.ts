import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import { together } from "../../../ledger/rows/selection.js"
import { decideToggle, decideUninstall } from "../decide.js"
import { findPlugin, pluginNamed, skillsOfPlugins } from "../find.js"

const ById = Schema.Struct({ id: Schema.String })

const toggle = (enabled: boolean, summary: string) =>
  operation({
    summary,
    access: "write",
    input: ById,
    output: Schema.Struct({ id: Schema.String, enabled: Schema.Boolean, changed: Schema.Boolean }),
    errors: ["not-found"],
    run: Effect.fn(enabled ? "pluginEnable" : "pluginDisable")(({ id }) =>
      change(
        ({ catalog }) =>
          Effect.map(findPlugin(catalog, id), (plugin) => {
            const facts = decideToggle(catalog, plugin, enabled)
            return { facts, result: { id, enabled, changed: facts.length > 0 } }
          }),
        { catalog: pluginNamed(id) },
      ),
    ),
  })

export const pluginEnable = toggle(true, "Switch a plugin on, and with it those of its skills that were on")
export const pluginDisable = toggle(
  false,
  "Switch a plugin off, with its skills, commands, presets and site instructions",
)

export const pluginRemove = operation({
  summary: "Uninstall a plugin with all its assets; copies of them stay",
  access: "write",
  input: ById,
  output: ById,
  errors: ["not-found"],
  run: Effect.fn("pluginRemove")(({ id }) =>
    change(
      ({ catalog }) =>
        Effect.map(findPlugin(catalog, id), (plugin) => ({ facts: decideUninstall(catalog, plugin), result: { id } })),
      { catalog: together([pluginNamed(id), skillsOfPlugins([id])]) },
    ),
  ),
})
