import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Actor } from "../../kernel/caller.js"
import { operation } from "../../kernel/operation.js"
import { Moment } from "../../ledger/past/moment.js"

const LogEntry = Schema.Struct({
  position: Schema.Number,
  type: Schema.String,
  time: Schema.String,
  actor: Actor,
  change: Schema.String,
  data: Schema.Unknown,
  summary: Schema.String,
  names: Schema.Array(Schema.String),
  thread: Schema.optional(Schema.String),
})
export type LogEntry = typeof LogEntry.Type

const Whole = Schema.Int.pipe(Schema.nonNegative())

export const LogRequest = Schema.Struct({
  name: Schema.optional(Schema.String.annotations({ description: "Only those about this skill or plugin" })),
  thread: Schema.optional(Schema.String),
  library: Schema.optional(Schema.Boolean.annotations({ description: "Leave out threads and calls" })),
  type: Schema.optional(Schema.String),
  since: Schema.optional(Moment),
  before: Schema.optional(Whole.annotations({ description: "Only earlier positions, for paging" })),
  limit: Schema.optional(Whole.annotations({ description: "Keep the newest so many: 100 unless given, all if 0" })),
})

export const log = operation({
  summary: "Read the log of events, oldest first",
  access: "read",
  input: LogRequest,
  output: Schema.Array(LogEntry),
  run: (request) =>
    Effect.flatMap(
      Effect.promise(() => import("./log-entries.js")),
      ({ logEntries }) => logEntries(request),
    ),
})
