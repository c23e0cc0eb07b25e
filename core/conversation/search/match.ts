import * as Schema from "effect/Schema"
import { FIELDS } from "./reason.js"

export const Match = Schema.Struct({
  word: Schema.String.annotations({ description: "A word of the query" }),
  fields: Schema.Array(Schema.Literal(...FIELDS)),
})
export type Match = typeof Match.Type

export const Matched = Schema.Array(Match).annotations({ description: "Why it was found" })
