import * as Schema from "effect/Schema"

export const FIELDS = ["name", "description", "body"] as const

export const Match = Schema.Struct({
  word: Schema.String.annotations({ description: "A word of the query" }),
  fields: Schema.Array(Schema.Literal(...FIELDS)),
})
export type Match = typeof Match.Type

export const Matched = Schema.Array(Match).annotations({ description: "Why it was found" })

const MOST_SHOWN = 4

/** Such as "name: sql; body: faster". A word is said of the first field that has it. */
export const reasonFor = (matched: ReadonlyArray<Match>): string =>
  FIELDS.flatMap((field) => {
    const words = matched.flatMap(({ word, fields }) => (fields[0] === field ? [word] : []))
    const more = words.length > MOST_SHOWN ? ` +${words.length - MOST_SHOWN}` : ""
    return words.length > 0 ? [`${field}: ${words.slice(0, MOST_SHOWN).join(" ")}${more}`] : []
  }).join("; ")
