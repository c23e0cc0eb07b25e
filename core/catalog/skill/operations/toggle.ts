import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { NotFound, remedy, Warning } from "../../../kernel/errors.js"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import type { Catalog } from "../../../ledger/rows/rows.js"
import { decideToggle } from "../decide.js"
import { findSkill, skillNamed } from "../find.js"
import type { Skill } from "../skill.js"
import { isPluginOn } from "../tables.js"

/** The warning for a skill that stays off whatever its own switch says. */
export const heldOffByPlugin = (catalog: Catalog, { name, plugin }: Skill): Warning | undefined =>
  plugin && !isPluginOn(catalog, plugin.id)
    ? {
        code: "plugin-disabled",
        message: `${name} stays off while its plugin is.`,
        remedies: [remedy("switch the plugin on", "pluginEnable", { id: plugin.id })],
      }
    : undefined

const toggle = (on: boolean, summary: string) =>
  operation({
    summary,
    access: "write",
    input: Schema.Struct({
      name: Schema.String,
      requirePlugin: Schema.optional(
        Schema.Boolean.annotations({ description: "Refuse to enable a skill whose plugin is off" }),
      ),
    }),
    output: Schema.Struct({
      name: Schema.String,
      enabled: Schema.Boolean,
      changed: Schema.Boolean,
      warnings: Schema.Array(Warning),
    }),
    errors: ["disabled", "not-found"],
    run: Effect.fn(on ? "enable" : "disable")(({ name, requirePlugin }) =>
      change(
        Effect.fnUntraced(function* ({ catalog }) {
          const skill = yield* findSkill(catalog, name)
          const heldOff = on ? heldOffByPlugin(catalog, skill) : undefined
          if (heldOff && requirePlugin) {
            return yield* new NotFound({
              ...heldOff,
              code: "disabled",
              facts: { name: skill.name, plugin: skill.plugin?.id },
            })
          }
          const facts = decideToggle(catalog, skill, on)
          const warnings = heldOff ? [heldOff] : []
          return { facts, result: { name: skill.name, enabled: on && !heldOff, changed: facts.length > 0, warnings } }
        }),
        { catalog: skillNamed(name) },
      ),
    ),
  })

export const enable = toggle(true, "Switch a skill on")
export const disable = toggle(false, "Switch a skill off: no index lists it and no model can load it")
