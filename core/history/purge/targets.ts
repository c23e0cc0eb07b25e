import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { hexOf } from "../../kernel/digest.js"
import { NotFound, Refused } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import type { Moment } from "../../ledger/past/moment.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { SkillPurged } from "../events.js"
import { type PluginSpan, readPluginSpans, spansOf } from "../versions/spans.js"
import { historiesNamed, readHistories, skillAt } from "../versions/versions.js"

const refuse = (message: string) => new Refused({ code: "read-only", message })

/**
 * Sorts all versions into those that a purge takes and those that keep their content. It takes one that is no longer
 * current, or all that ever went by the name, even if purged before: what held their content then may have gone since.
 */
export const chooseDoomed = Effect.fnUntraced(function* (
  catalog: Catalog,
  purges: ReadonlyArray<Event<typeof SkillPurged>>,
  name: string,
  at: Moment | undefined,
) {
  const histories = yield* readHistories
  const named = yield* historiesNamed(catalog, histories, name)
  const current = catalog.all(skills).get(named[0].latest.id)
  const one = at === undefined ? undefined : skillAt(named, yield* pointOf(at))
  if (at !== undefined && !one) {
    const message = `${name} was not in the library at ${at}. "skillbook log ${name}" shows when it was.`
    return yield* new NotFound({ code: "not-found", message })
  }
  if (current?.plugin && (!one || one.digest === current.digest)) {
    const { id } = current.plugin
    return yield* refuse(
      `${name} belongs to plugin ${id}.\nRemove that with "skillbook plugin remove ${id}" first, or purge an earlier version with --at.`,
    )
  }
  if (one && one.digest === current?.digest) {
    return yield* refuse(`That is the current version of ${name}.\nEdit it first, or purge the whole skill.`)
  }

  const ids = new Set(named.map(({ latest }) => latest.id))
  const goes = ({ id, digest }: Skill) => ids.has(id) && (!one || digest === one.digest)
  const went = ({ id, digest }: Skill, from: number) =>
    purges.some(({ position, data }) => position > from && data.id === id && data.versions.includes(hexOf(digest)))
  const [others, doomed] = Arr.partition(histories.flatMap(spansOf), ({ skill }) => goes(skill))
  // A plugin's version cannot come back without one of its skills, so it goes with the first of them.
  const [otherPlugins, doomedPlugins] = Arr.partition(yield* readPluginSpans, ({ skills }) => skills.some(goes))
  const isWhole = ({ skills, from }: PluginSpan) => !skills.some((skill) => went(skill, from))
  return {
    name: named[0].latest.name,
    doomed,
    doomedPlugins,
    remaining: others.filter(({ skill, from }) => !went(skill, from)),
    remainingPlugins: otherPlugins.filter(isWhole),
  }
})
