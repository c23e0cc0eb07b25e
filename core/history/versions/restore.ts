import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { toName } from "../../catalog/skill/name.js"
import { Skill } from "../../catalog/skill/skill.js"
import { SkillSummary, summaryOf } from "../../catalog/skill/summary.js"
import { skillSwitches, skills, skillsByName, switchesOf } from "../../catalog/skill/tables.js"
import { Misused, NotFound } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { readContent } from "../../ledger/library.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import { Moment } from "../../ledger/past/moment.js"
import { evolve } from "../../ledger/rows/project.js"
import { selecting } from "../../ledger/rows/selection.js"
import { blobsNamed, neededBy } from "../purge/purged.js"
import { decideRestore } from "./decide-restore.js"
import { notThereThen, readHistories, requireHistories, skillAt, wasCurrent } from "./versions.js"

export const restore = operation({
  summary: "Make a skill, present, renamed or removed, what it was at a position or time",
  access: "write",
  input: Schema.Struct({
    name: Schema.String.annotations({ description: "Any name that it has had" }),
    to: Moment,
    as: Schema.optional(Schema.String.annotations({ description: "Another name for it, where its own is taken" })),
  }),
  output: Schema.Struct({
    ...SkillSummary.fields,
    changed: Schema.Boolean,
    /** The name that it had until now, if that was another. */
    renamedFrom: Schema.optional(Schema.String),
  }),
  errors: ["invalid-position", "name-taken", "not-found", "purged", "read-only"],
  run: Effect.fn("restore")(function* ({ name: typed, to, as }) {
    if (as !== undefined && (as === "" || toName(as) !== as)) {
      const message = `"${as}" cannot be a name: use lower-case letters, digits and hyphens.`
      return yield* new Misused({ code: "usage", message })
    }
    const [name, point] = [typed.normalize(), yield* pointOf(to)]
    const found = skillAt(yield* requireHistories(name), name, point)
    if (!found) return yield* notThereThen(name, to)
    const then = as === undefined ? found : { ...found, name: as, command: found.command && `/${as}` }
    const switches = (yield* readHistories(skillSwitches, [then.id])).flat()
    const enabled = switches.find((version) => wasCurrent(version, point))?.row !== false
    const needs = [skills.row(then.id), ...switchesOf(then), ...skillsByName.valuesOf(then).map(skillsByName.where)]
    return yield* change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const blobs = yield* blobsNamed(neededBy(Skill, then))
        const content = yield* readContent(blobs)
        if (!blobs.every((digest) => content.has(digest))) {
          const message = `The version of ${name} at ${to} has been purged.`
          return yield* new NotFound({ code: "purged", message, facts: { name, at: to } })
        }
        const { skill, facts } = yield* decideRestore(catalog, { skill: then, enabled }, now)
        const before = catalog.get(skills, skill.id)?.name ?? skill.name
        const summary = yield* summaryOf(evolve(catalog, facts), skill)
        const renamed = before === skill.name ? {} : { renamedFrom: before }
        return { facts, result: { ...summary, ...renamed, changed: facts.length > 0 } }
      }),
      { catalog: selecting(...needs) },
    )
  }),
})
