import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Entry, entriesOf, readEntries } from "../catalog/entries.js"
import { plugins } from "../catalog/plugin/tables.js"
import { summarize } from "../catalog/skill/summarize.js"
import { SkillSummary } from "../catalog/skill/summary.js"
import { isAround, linkedAgents } from "../delivery/linked-agents.js"
import type { Pin } from "../delivery/lock/pin.js"
import { installedPins, links } from "../delivery/tables.js"
import { operation } from "../kernel/operation.js"
import { textOf } from "../kernel/text.js"
import { currentCatalog, readBlobs } from "../ledger/library.js"
import { catalogAt } from "../ledger/past/catalog-at.js"
import { Moment } from "../ledger/past/moment.js"
import type { Catalog } from "../ledger/rows/rows.js"

const Here = Schema.Struct({
  machine: Schema.optional(Schema.String),
  /** A real path, with `/` between its parts. */
  folder: Schema.optional(Schema.String),
}).annotations({ description: "Also give each skill's last use, and the agents that have it on this machine" })

const withUse = Effect.fnUntraced(function* (
  catalog: Catalog,
  entries: ReadonlyArray<Entry>,
  { machine, folder = "" }: typeof Here.Type,
) {
  const { useTotals } = yield* Effect.promise(() => import("./use/totals.js"))
  const { skills: counts } = yield* useTotals
  const installed = catalog.startingWith(installedPins, `${machine} `).filter(isAround(folder))
  const pins = yield* readBlobs(installed.map(({ pin }) => pin))
  const agentsOf = linkedAgents(entries, {
    links: catalog.startingWith(links, `${machine} `),
    pins: Array.from(pins.values(), (bytes): Pin => JSON.parse(textOf(bytes))),
    plugins: [...catalog.all(plugins).values()],
  })
  return entries.map((entry) => ({
    ...summarize(entry),
    agents: agentsOf(entry),
    lastUsedAt: counts[entry.skill.id]?.lastUsedAt ?? null,
  }))
})

export const list = operation({
  summary: "List the skills and commands in the library, now or as it was at a position or time",
  access: "read",
  input: Schema.Struct({ at: Schema.optional(Moment), use: Schema.optional(Here) }),
  output: Schema.Array(
    Schema.Struct({
      ...SkillSummary.fields,
      /** These two are given with `use`, and not for the past. */
      agents: Schema.optional(Schema.Array(Schema.String)),
      lastUsedAt: Schema.optional(Schema.NullOr(Schema.String)),
    }),
  ),
  errors: ["invalid-position"],
  run: Effect.fn("list")(function* ({ at, use }) {
    if (at !== undefined) return (yield* readEntries(yield* catalogAt(at))).map(summarize)
    const catalog = yield* currentCatalog
    const entries = yield* entriesOf(catalog)
    return use ? yield* withUse(catalog, entries, use) : entries.map(summarize)
  }),
})
