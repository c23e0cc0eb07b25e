import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sha256 } from "../../kernel/digest.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { readEvents, scanEvents } from "../../ledger/events/read-log.js"
import { selecting } from "../../ledger/rows/selection.js"
import { PAGE } from "../../ledger/store/port.js"
import { ThreadReset } from "../threads/events.js"
import { threadAt } from "../threads/in-thread.js"
import { streamOf } from "../threads/stream.js"
import { decideReports, rowsToFind } from "./decide.js"
import { agentUses, SkillUsedInAgent } from "./events.js"
import { Report } from "./report.js"

/** A fork's transcript repeats its parent's lines. Each stays with the thread that had it first. */
const withoutCopies = Effect.fnUntraced(function* (reports: ReadonlyArray<Report>) {
  const isFromTranscript = (report: Report) => report.kind !== "compaction" && report.seenBy === "transcript"
  if (!reports.some(isFromTranscript)) return reports
  const owners = new Map<string, string>()
  const claim = (thread: string, keys: ReadonlyArray<string | undefined>) =>
    keys.every((key) => key === undefined || owners.set(key, owners.get(key) ?? thread).get(key) === thread)
  yield* scanEvents({ of: [SkillUsedInAgent] }, (page) =>
    Effect.sync(() => {
      for (const { data } of page) claim(data.thread, [data.report, data.call])
    }),
  )
  return reports.filter(
    (report) =>
      report.kind === "compaction" || report.seenBy === "hook" || claim(report.thread, [report.id, report.call]),
  )
})

const recordInThread = Effect.fnUntraced(function* (thread: string, reports: ReadonlyArray<Report>) {
  const stream = yield* streamOf(thread)
  const names = new Set(reports.flatMap((report) => (report.kind === "compaction" ? [] : report.name)))
  const wasCompacted = reports.some(({ kind }) => kind === "compaction")
  return yield* change(
    Effect.fnUntraced(function* (view) {
      const resets = wasCompacted
        ? yield* readEvents({ stream, of: [ThreadReset], newestFirst: true, limit: PAGE })
        : []
      const done = resets.map(({ data }) => data.report)
      const facts = decideReports(view.catalog, threadAt(view, stream, thread), reports, done)
      return { facts, result: facts.filter(SkillUsedInAgent.is).length }
    }),
    { stream, catalog: selecting(...[...names].flatMap(rowsToFind)), ranges: [{ stream, prefix: agentUses.prefix }] },
  )
})

export const recordUse = operation({
  summary: "Record what agents did with the skills in their folders. What is reported again is recorded once.",
  access: "read",
  input: Schema.Struct({
    reports: Schema.Array(Report).annotations({
      description: "In order; of a transcript, all of its thread's at once",
    }),
  }),
  output: Schema.Struct({ recorded: Schema.Number.annotations({ description: "How many uses were new" }) }),
  errors: [],
  run: Effect.fn("recordUse")(function* ({ reports }) {
    const sha256 = yield* Sha256
    // Ids come from transcripts, so only their hashes are kept.
    const hash = (id: string) => sha256.hex(id).slice(0, 24)
    const hashed = reports.map((report) => ({
      ...report,
      id: hash(report.id),
      ...(report.kind !== "compaction" && report.call && { call: hash(report.call) }),
    }))
    const threads = new Map<string, Array<Report>>()
    for (const report of yield* withoutCopies(hashed)) {
      if (!threads.get(report.thread)?.push(report)) threads.set(report.thread, [report])
    }
    let recorded = 0
    for (const [thread, own] of threads) recorded += yield* recordInThread(thread, own)
    return { recorded }
  }),
})
