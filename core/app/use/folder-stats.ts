import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { decideToggle } from "../../catalog/skill/decide.js"
import { promptEntries } from "../../conversation/use/prompt-cost.js"
import { Time } from "../../conversation/use/report.js"
import { Misused } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { currentCatalog } from "../../ledger/library.js"
import { parseMoment } from "../../ledger/past/moment.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { readersIn } from "./readers.js"
import { countUse, IndexStats, SkillStats } from "./stats.js"

const Names = Schema.Array(Schema.String)

/** The agents whose use can be recorded, with their folders of skills, and since when it has been without a gap. */
const agents = Schema.Array(
  Schema.Struct({ id: Schema.String, user: Names, project: Names, observedSince: Schema.optional(Time) }),
)

const Age = Schema.String.annotations({ description: "An age such as 30d, or a date" })

const startOf = Effect.fnUntraced(function* (age: string) {
  const point = Either.getOrUndefined(parseMoment(age, yield* Clock.currentTimeMillis, 0))
  if (point && "time" in point) return point.time
  const message = `"${age}" is neither an age such as 30d or 8w nor a date such as 2026-03-01.`
  return yield* new Misused({ code: "usage", message, facts: { age } })
})

const survey = Effect.fnUntraced(function* (catalog: Catalog, known: typeof agents.Type) {
  const { index, rows } = yield* countUse(catalog)
  const readersOf = yield* readersIn(
    catalog,
    rows.map(({ offer }) => offer.skill),
    known,
  )
  const since = new Map(known.map(({ id, observedSince }) => [id, observedSince]))
  const surveyed = rows.map(({ offer: { skill, card }, figures }, n) => {
    const readers = readersOf[n] ?? []
    const unobservedIn = readers.flatMap(({ reader }) => (since.get(reader) ? [] : reader))
    // A use from before a skill was taken in shows that agents had it by then.
    const exists = figures.firstUsedAt && figures.firstUsedAt < skill.createdAt ? figures.firstUsedAt : skill.createdAt
    const latest = [exists, ...readers.flatMap(({ reader }) => since.get(reader) ?? [])].sort().at(-1) ?? exists
    const costs = readers.flatMap(({ reader, copy }) => {
      const entry = copy && promptEntries.get(reader)?.({ ...copy, card })
      return entry === undefined ? [] : [[reader, entry.length] as const]
    })
    const observed = unobservedIn.length === 0
    const promptChars = Object.fromEntries(costs)
    return {
      skill,
      figures: { ...figures, observed, observedSince: observed ? latest : null, unobservedIn, promptChars },
    }
  })
  const unusedSince = (start: string) =>
    surveyed.filter(
      ({ figures: { enabled, observedSince, lastUsedAt } }) =>
        enabled && observedSince !== null && observedSince <= start && (lastUsedAt ?? "") < start,
    )
  return { index, skills: surveyed.map(({ figures }) => figures), unusedSince }
})

export const folderStats = operation({
  summary: "Show how much each skill is used, where its use is not recorded, and what it costs each agent.",
  access: "read",
  input: Schema.Struct({ agents, unused: Schema.optional(Age) }),
  output: Schema.Struct({
    index: IndexStats,
    skills: Schema.Array(
      Schema.Struct({
        ...SkillStats.fields,
        observedSince: Schema.NullOr(Schema.String),
        unobservedIn: Names,
        promptChars: Schema.Record({ key: Schema.String, value: Schema.Number }),
      }),
    ),
    /** The enabled skills that were observed for all of the given time, and not used in it. */
    unused: Schema.optional(Names),
  }),
  errors: ["changed-meanwhile", "unsafe-path"],
  run: Effect.fn("folderStats")(function* ({ agents, unused }) {
    const start = unused === undefined ? undefined : yield* startOf(unused)
    const { unusedSince, ...figures } = yield* survey(yield* currentCatalog, agents)
    return { ...figures, unused: start === undefined ? undefined : unusedSince(start).map(({ skill }) => skill.name) }
  }),
})

export const disableUnused = operation({
  summary: "Switch off, as one change, those of the named skills that are still unused.",
  access: "write",
  input: Schema.Struct({ agents, unused: Age, names: Names }),
  output: Schema.Struct({ disabled: Names }),
  errors: ["changed-meanwhile", "unsafe-path"],
  run: Effect.fn("disableUnused")(function* ({ agents, unused, names }) {
    const [start, named] = [yield* startOf(unused), new Set(names)]
    return yield* change(
      Effect.fnUntraced(function* ({ catalog }) {
        const skills = (yield* survey(catalog, agents))
          .unusedSince(start)
          .flatMap(({ skill }) => (named.has(skill.name) ? skill : []))
        const facts = skills.flatMap((skill) => decideToggle(catalog, skill, false))
        return { facts, result: { disabled: skills.map(({ name }) => name) } }
      }),
    )
  }),
})
