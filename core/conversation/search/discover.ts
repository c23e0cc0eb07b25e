import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Entry } from "../../catalog/entries.js"
import { parsePageUrl } from "../../catalog/site/matcher.js"
import { SkillId, SkillKind } from "../../catalog/skill/skill.js"
import { upTo } from "../../kernel/input-limits.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog } from "../../ledger/library.js"
import { Except, notAmong, offersOf, PageUrl } from "../index/offers.js"
import { Matched } from "./match.js"

const Found = Schema.Array(
  Schema.Struct({ name: Schema.String, description: Schema.String, command: Schema.NullOr(Schema.String) }),
)

const Results = Schema.Array(
  Schema.Struct({
    ...Found.value.fields,
    id: SkillId,
    kind: SkillKind,
    enabled: Schema.Boolean,
    matched: Matched,
  }),
)

const foundOf = ({ card, skill }: Entry) => ({
  name: skill.name,
  description: card.description,
  command: skill.command,
})

export const search = operation({
  summary: "Find skills by plain words, best first.",
  access: "read",
  input: Schema.Struct({
    query: upTo(1_000_000, Schema.String),
    url: Schema.optional(PageUrl.annotations({ description: "Leaves out the skills of other sites" })),
    limit: Schema.optional(Schema.NonNegativeInt.annotations({ description: "10 unless given; 0 is all" })),
    all: Schema.optional(Schema.Boolean.annotations({ description: "Also commands and disabled skills" })),
    except: Except,
  }),
  output: Results,
  errors: ["invalid-input"],
  run: Effect.fn("search")(function* ({ query, url, limit = 10, all = false, except }) {
    const page = url ? yield* parsePageUrl(url) : undefined
    // Loaded at first use, which keeps the ranking out of a page's first load.
    const { searchLibrary } = yield* Effect.promise(() => import("./search-library.js"))
    const found = yield* searchLibrary(query, limit || Infinity, { all, page, except })
    return found.map(({ matched, ...entry }) => {
      const { id, kind } = entry.skill
      return { ...foundOf(entry), id, kind, enabled: entry.enabled, matched }
    })
  }),
})

export const suggest = operation({
  summary: "Give the skills to suggest on arriving at a page.",
  access: "read",
  input: Schema.Struct({ url: PageUrl }),
  output: Found,
  errors: ["invalid-input"],
  run: Effect.fn("suggest")(function* ({ url }) {
    const scoped = (yield* offersOf(yield* currentCatalog)).scopedTo(yield* parsePageUrl(url))
    return scoped.filter(({ card }) => card.autoSuggest).map(foundOf)
  }),
})

export const loadable = operation({
  summary: "List, by name, the skills that a model may load on any page.",
  access: "read",
  input: Schema.Struct({
    after: Schema.optional(Schema.String.annotations({ description: "The last name of the page before" })),
    limit: Schema.optional(Schema.NonNegativeInt.annotations({ description: "All unless given" })),
    except: Except,
  }),
  output: Found,
  errors: [],
  run: Effect.fn("loadable")(function* ({ after = "", limit, except }) {
    const { all } = yield* offersOf(yield* currentCatalog)
    const found = all.filter(({ name, loadable, card }) => loadable && card.sites.length === 0 && name > after)
    return found
      .filter(notAmong(except))
      .slice(0, limit || undefined)
      .map(foundOf)
  }),
})
