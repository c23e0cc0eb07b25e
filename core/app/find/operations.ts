import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Matched } from "../../conversation/search/match.js"
import { Warning } from "../../kernel/errors.js"
import { FileText, upTo } from "../../kernel/input-limits.js"
import { operation } from "../../kernel/operation.js"
import { SOURCE_ERRORS } from "../../source/errors.js"

// These bring the installer and the ranking, which a client that only sends the request does not need.
const managing = Effect.promise(() => import("../../install/listings/manage.js"))

const Query = upTo(1_000_000, Schema.String)

const Source = Schema.Struct({
  source: Schema.String,
  registered: Schema.Boolean,
  listedAt: Schema.NullOr(Schema.String).annotations({ description: "Null if it has no listing, and is not searched" }),
  skills: Schema.Number,
  plugins: Schema.Number,
})

const find = operation({
  summary: "Find skills and plugins to add, in the cached listings of known sources",
  access: "read",
  input: Schema.Struct({
    query: Query,
    limit: Schema.optional(Schema.NonNegativeInt.annotations({ description: "10 unless given; 0 is all" })),
  }),
  output: Schema.Struct({
    results: Schema.Array(
      Schema.Struct({
        name: Schema.String,
        kind: Schema.Literal("skill", "plugin"),
        description: Schema.String,
        source: Schema.String,
        installed: Schema.Boolean,
        matched: Matched,
        add: Schema.Struct({
          source: Schema.String,
          ref: Schema.optional(Schema.String),
          skills: Schema.optional(Schema.Array(Schema.String)),
          plugins: Schema.optional(Schema.Array(Schema.String)),
        }).annotations({ description: "The input of the add that takes it" }),
      }),
    ),
    sources: Schema.Array(Source),
    warnings: Schema.Array(Warning),
  }),
  errors: [],
  run: ({ query, limit = 10 }) =>
    Effect.flatMap(
      Effect.promise(() => import("./find.js")),
      ({ findInSources }) => findInSources(query, limit || Infinity),
    ),
})

const sourceAdd = operation({
  summary: "Register a source or marketplace to find things in, and list what it holds",
  access: "write",
  input: Schema.Struct({ source: Schema.String, ref: Schema.optional(Schema.String) }),
  output: Source,
  errors: [...SOURCE_ERRORS, "nothing-to-add"],
  run: ({ source, ref }) => Effect.flatMap(managing, ({ registerSource }) => registerSource(source, ref)),
})

const sourceRemove = operation({
  summary: "Stop finding things in a source",
  access: "write",
  input: Schema.Struct({ source: Schema.String }),
  output: Schema.Struct({ source: Schema.String }),
  errors: ["not-found"],
  run: ({ source }) => Effect.flatMap(managing, ({ unregisterSource }) => unregisterSource(source)),
})

const sourceList = operation({
  summary: "List the sources that were added from or registered",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(Source),
  errors: [],
  run: () => Effect.flatMap(managing, ({ listSources }) => listSources),
})

const sourceRefresh = operation({
  summary: "Open every known source, and list it again",
  access: "write",
  input: Schema.Struct({}),
  output: Schema.Struct({ sources: Schema.Array(Source), warnings: Schema.Array(Warning) }),
  errors: [],
  run: () => Effect.flatMap(managing, ({ refreshSources }) => refreshSources),
})

const testPrompts = operation({
  summary: "Give the rank that search gives a skill for each prompt, and the skills above it",
  access: "read",
  input: Schema.Struct({
    drafts: Schema.optional(
      Schema.Array(Schema.Struct({ name: Schema.String, description: Schema.String, body: FileText })),
    ).annotations({ description: "Skills to rank as if they were in the library, in place of any of their names" }),
    prompts: Schema.Array(Schema.Struct({ skill: Schema.String, prompt: Query })),
  }),
  output: Schema.Struct({
    among: Schema.Number.annotations({ description: "How many skills were ranked" }),
    ranks: Schema.Array(
      Schema.Struct({
        rank: Schema.NullOr(Schema.Number).annotations({ description: "From 1; null if no word matched" }),
        beatenBy: Schema.Array(Schema.String).annotations({ description: "The first five at most" }),
        matched: Matched,
      }),
    ),
  }),
  errors: [],
  run: ({ drafts = [], prompts }) =>
    Effect.flatMap(
      Effect.promise(() => import("../../conversation/search/rank-prompts.js")),
      ({ rankPrompts }) => rankPrompts(drafts, prompts),
    ),
})

export const findOperations = { find, sourceAdd, sourceRemove, sourceList, sourceRefresh, testPrompts }
