import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Skill, SkillKind } from "../../catalog/skill/skill.js"
import { skillsBlock } from "../../conversation/index/index-prompt.js"
import { offersOf } from "../../conversation/index/offers.js"
import { costOf, DEFAULT_BUDGET, entryLines } from "../../conversation/index/skill-index.js"
import { installedPins, links } from "../../delivery/tables.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Counts, Totals } from "./stored-totals.js"
import { unused, useTotals } from "./totals.js"

const about = <S extends Schema.Annotable.All>(description: string, schema: S) =>
  Schema.annotations<S>({ description })(schema)

export const SkillStats = Schema.Struct({
  name: Schema.String,
  kind: SkillKind,
  enabled: Schema.Boolean,
  loads: Schema.Number,
  commands: Schema.Number,
  calls: about("Of a runnable skill", Schema.Number),
  firstUsedAt: Schema.NullOr(Schema.String),
  lastUsedAt: Schema.NullOr(Schema.String),
  observed: about("False if an agent may be using it from a folder without that being recorded", Schema.Boolean),
  indexChars: about("The length of its line in the index, unshortened", Schema.Number),
  listed: about("Whether the default index has it now", Schema.Boolean),
  listedChars: about("The length of its line as the default index has it now; 0 if it is not listed", Schema.Number),
})

export const IndexStats = Schema.Struct({
  chars: Schema.Number,
  budget: Schema.Number,
  listed: Schema.Number,
  omitted: Schema.Number,
})

const usesOf = ({ loads, commands, calls }: Counts) => loads + commands + calls

const DailyUses = Schema.Struct({
  day: about("In UTC", Schema.String),
  agent: about("The agent that read its own folder, or else the host that served the skill", Schema.String),
  uses: Schema.Number,
})

const dailyUses = ({ days }: Totals) =>
  Object.entries(days)
    .map(([key, uses]) => ({ day: key.slice(0, 10), agent: key.slice(11), uses }))
    .sort((a, b) => a.day.localeCompare(b.day))

/** Every skill with its figures, the most used first. */
export const countUse = Effect.fnUntraced(function* (catalog: Catalog) {
  const offers = yield* offersOf(catalog)
  const { text, skills, omitted } = yield* skillsBlock(offers, undefined, DEFAULT_BUDGET)
  const lines = entryLines(text)
  const listed = new Map(skills.map(({ name }, n) => [name, lines[n]?.length]))
  const totals = yield* useTotals
  const rows = offers.all.map((offer) => ({
    offer,
    figures: {
      name: offer.name,
      kind: offer.skill.kind,
      enabled: offer.enabled,
      ...(totals.skills[offer.skill.id] ?? unused),
      indexChars: offer.loadable ? costOf(offer) : 0,
      listed: listed.has(offer.name),
      listedChars: listed.get(offer.name) ?? 0,
    },
  }))
  return {
    days: dailyUses(totals),
    index: { chars: text.length, budget: DEFAULT_BUDGET, listed: listed.size, omitted },
    rows: rows.sort(({ figures: a }, { figures: b }) => usesOf(b) - usesOf(a) || b.listedChars - a.listedChars),
  }
})

/** The links and pins that put each skill in a folder, on any machine. */
export const deliveriesIn = (catalog: Catalog) => {
  const all = [
    ...Array.from(catalog.all(links).values(), ({ machine, subject, targets }) =>
      // A plugin's link is to `ID@TIME`.
      targets.map((target) => ({ key: subject.replace(/(.*)@.*/, "plugin $1"), machine, target, project: undefined })),
    ).flat(),
    ...Array.from(catalog.all(installedPins).values(), ({ machine, kind, name, project }) => ({
      key: `${kind} ${name}`,
      machine,
      target: undefined,
      project,
    })),
  ]
  const byKey = new Map<string, typeof all>()
  for (const one of all) if (!byKey.get(one.key)?.push(one)) byKey.set(one.key, [one])
  return ({ id, name, plugin, kind }: Skill) =>
    kind === "runnable"
      ? []
      : (plugin ? [`plugin ${plugin.id}`] : [id, `skill ${name}`]).flatMap((key) => byKey.get(key) ?? [])
}

/** It cannot see a machine's hooks, so no linked skill counts as observed. `folderStats` can. */
export const stats = operation({
  summary: "Show how much each skill is used, and what it costs in the index.",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Struct({ index: IndexStats, skills: Schema.Array(SkillStats), days: Schema.Array(DailyUses) }),
  errors: [],
  run: Effect.fn("stats")(function* () {
    const catalog = yield* currentCatalog
    const { index, rows, days } = yield* countUse(catalog)
    const deliveriesOf = deliveriesIn(catalog)
    return {
      index,
      days,
      skills: rows.map(({ offer, figures }) => ({ ...figures, observed: deliveriesOf(offer.skill).length === 0 })),
    }
  }),
})
