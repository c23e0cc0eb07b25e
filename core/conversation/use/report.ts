import * as Schema from "effect/Schema"
import { ThreadId } from "../threads/stream.js"
import { FolderDigest, How, Witness } from "./events.js"

export const Time = Schema.String.pipe(Schema.pattern(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/)).annotations({
  description: "In UTC, with milliseconds",
})

const short = Schema.String.pipe(Schema.maxLength(4096))

const common = {
  id: short.annotations({ description: "The same whenever the same thing is reported again" }),
  agent: short,
  thread: ThreadId,
  time: Time,
}

const UseReport = Schema.Struct({
  kind: How,
  ...common,
  seenBy: Witness,
  name: short.annotations({ description: "NAME, or PLUGIN:NAME" }),
  digest: Schema.optional(FolderDigest),
  project: Schema.optional(short),
  call: Schema.optional(
    short.annotations({ description: "The agent's own id, if its hooks and transcripts share one" }),
  ),
})
export type UseReport = typeof UseReport.Type

/** What a hook or a transcript says that an agent did. */
export const Report = Schema.Union(UseReport, Schema.Struct({ kind: Schema.Literal("compaction"), ...common }))
export type Report = typeof Report.Type
