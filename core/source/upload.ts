import * as Schema from "effect/Schema"
import { upTo } from "../kernel/input-limits.js"

const UploadListing = Schema.Struct({
  files: Schema.Array(
    Schema.Struct({
      path: Schema.String,
      size: Schema.NonNegativeInt,
      executable: Schema.Boolean,
      linked: Schema.optional(Schema.Boolean),
    }),
  ),
  unsafe: Schema.Array(Schema.Struct({ path: Schema.String, reason: Schema.String })),
})
export type UploadListing = typeof UploadListing.Type

/** Bytes at hand, from stdin, a file picker, a paste or another machine: a SKILL.md or an archive. */
export const Upload = Schema.Struct({
  name: Schema.String,
  bytes: Schema.Uint8ArrayFromBase64,
  listing: Schema.optional(upTo(16_000_000, UploadListing)).annotations({
    description: "Every entry of a folder, when the archive holds only the files that are needed.",
  }),
})
export type Upload = typeof Upload.Type
