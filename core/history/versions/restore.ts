import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Skill } from "../../catalog/skill/skill.js"
import { SkillSummary, summaryOf } from "../../catalog/skill/summary.js"
import { isSwitchedOn, skills } from "../../catalog/skill/tables.js"
import { NotFound } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { catalogAt, pointOf } from "../../ledger/past/catalog-at.js"
import { Moment } from "../../ledger/past/moment.js"
import { evolve } from "../../ledger/rows/project.js"
import { lacksContent, neededBy } from "../purge/purged.js"
import { decideRestore } from "./decide-restore.js"
import { historiesNamed, readHistories, skillAt } from "./versions.js"

export const restore = operation({
  summary: "Make a skill, present or removed, what it was at a position or time",
  access: "write",
  input: Schema.Struct({ name: Schema.String, to: Moment }),
  output: Schema.Struct({ ...SkillSummary.fields, changed: Schema.Boolean }),
  run: Effect.fn("restore")(({ name, to }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const histories = yield* historiesNamed(catalog, yield* readHistories, name)
        const then = skillAt(histories, yield* pointOf(to))
        if (!then) {
          const message = `${name} was not in the library at ${to}. "skillbook log ${name}" shows when it was.`
          return yield* new NotFound({ code: "not-found", message })
        }
        if (yield* lacksContent(neededBy(Skill, then))) {
          return yield* new NotFound({ code: "purged", message: `The version of ${name} at ${to} has been purged.` })
        }
        const present = catalog.get(skills, then.id)
        const enabled = present !== undefined || isSwitchedOn(yield* catalogAt(to), then)
        const { skill, facts } = yield* decideRestore(catalog, { skill: then, enabled }, now)
        return { facts, result: { ...(yield* summaryOf(evolve(catalog, facts), skill)), changed: facts.length > 0 } }
      }),
    ),
  ),
})
