import * as Schema from "effect/Schema"

/** On an event that brings files in: the codes of the medium and high findings that its actor accepted. */
export const accepted = Schema.optional(Schema.Array(Schema.String))

/** The end of that event's summary. */
export const accepting = (codes: ReadonlyArray<string> | undefined): string =>
  codes ? `, accepting ${codes.join(", ")}` : ""
