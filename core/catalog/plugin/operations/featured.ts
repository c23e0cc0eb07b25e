import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../../kernel/operation.js"
import type { Entry } from "../read/marketplace.js"
import index from "./featured.json" with { type: "json" }

const Featured = Schema.Struct({
  name: Schema.String,
  description: Schema.optional(Schema.String),
  version: Schema.optional(Schema.String),
  /** What to give `add`, with `ref` and with `name` as the plugin to take. */
  source: Schema.String,
  ref: Schema.optional(Schema.String),
})

/** The built-in index has no folder of its own, so only remote entries mean anything in it. */
export const featuredIn = (entries: ReadonlyArray<Entry>): ReadonlyArray<typeof Featured.Type> =>
  entries.flatMap(({ name, source, described: { description, version } }) =>
    source.kind === "remote"
      ? [{ name, description, version, source: source.location, ref: source.commit ?? source.ref }]
      : [],
  )

export const pluginFeatured = operation({
  summary: "List the plugins of the built-in featured index",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(Featured),
  errors: ["invalid-plugin"],
  run: () =>
    // The marketplace reader comes with the installer, which a page loads only to add something.
    Effect.promise(() => import("../read/marketplace.js")).pipe(
      Effect.flatMap(({ entriesIn }) => entriesIn(index, "The featured index")),
      Effect.map(featuredIn),
    ),
})
