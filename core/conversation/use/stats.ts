import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { SkillKind } from "../../catalog/skill/skill.js"
import { operation } from "../../kernel/operation.js"
import { scanEvents } from "../../ledger/events/read-log.js"
import { currentCatalog } from "../../ledger/library.js"
import { skillsBlock } from "../index/index-prompt.js"
import { offersOf } from "../index/offers.js"
import { costOf, DEFAULT_BUDGET } from "../index/skill-index.js"
import { skillUsedIn, USES } from "./usage.js"

const Usage = Schema.Struct({ loads: Schema.Number, commands: Schema.Number, lastUsedAt: Schema.NullOr(Schema.String) })
type Usage = typeof Usage.Type

const unused: Usage = { loads: 0, commands: 0, lastUsedAt: null }
const usesOf = ({ loads, commands }: Usage) => loads + commands

const usageById = Effect.gen(function* () {
  const usage = new Map<string, Usage>()
  yield* scanEvents({ of: USES }, (page) =>
    Effect.sync(() => {
      for (const event of page) {
        const id = skillUsedIn(event)?.id
        if (id === undefined) continue
        const before = usage.get(id) ?? unused
        const how = event.type === "SkillLoadedInThread" ? "loads" : "commands"
        usage.set(id, { ...before, [how]: before[how] + 1, lastUsedAt: event.time })
      }
    }),
  )
  return usage
})

export const stats = operation({
  summary: "Show how much each skill is used, and what it costs in the index.",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Struct({
    index: Schema.Struct({
      chars: Schema.Number,
      budget: Schema.Number,
      listed: Schema.Number,
      omitted: Schema.Number,
    }),
    skills: Schema.Array(
      Schema.Struct({
        name: Schema.String,
        kind: SkillKind,
        enabled: Schema.Boolean,
        ...Usage.fields,
        indexChars: Schema.Number.annotations({ description: "The length of its line in the index, unshortened" }),
        listed: Schema.Boolean.annotations({ description: "Whether the default index has it now" }),
      }),
    ),
  }),
  run: Effect.fn("stats")(function* () {
    const offers = yield* offersOf(yield* currentCatalog)
    const { text, skills, omitted } = yield* skillsBlock(offers, undefined, DEFAULT_BUDGET)
    const listed = new Set(skills.map(({ name }) => name))
    const usage = yield* usageById
    const rows = offers.all.map((offer) => ({
      name: offer.name,
      kind: offer.skill.kind,
      enabled: offer.enabled,
      ...(usage.get(offer.skill.id) ?? unused),
      indexChars: offer.loadable ? costOf(offer) : 0,
      listed: listed.has(offer.name),
    }))
    return {
      index: { chars: text.length, budget: DEFAULT_BUDGET, listed: listed.size, omitted },
      skills: rows.sort((a, b) => usesOf(b) - usesOf(a) || b.indexChars - a.indexChars),
    }
  }),
})
