import * as Schema from "effect/Schema"

/** What was put at one place of the user's. While a write is under way, both the old and the new are listed. */
export const Written = Schema.Struct({
  subject: Schema.String,
  root: Schema.String,
  path: Schema.String,
  /** Identifies the version that is there, and is absent until it all is. */
  stamp: Schema.optional(Schema.String),
  files: Schema.Array(
    Schema.Struct({ path: Schema.String, digest: Schema.String, executable: Schema.optional(Schema.Boolean) }),
  ),
  links: Schema.Array(Schema.String),
})
export type Written = typeof Written.Type

/** How far one computer's folders have followed one library. */
export const Receipt = Schema.Struct({
  position: Schema.Number,
  /** The positions of events whose writes failed, to be tried again. */
  unfinished: Schema.Array(Schema.Number),
  written: Schema.Array(Written),
})
export type Receipt = typeof Receipt.Type
