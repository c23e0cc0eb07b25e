import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { call } from "../../core/app/client.js"
import { Report } from "../../core/conversation/use/report.js"
import { reasonOf, type Warning } from "../../core/kernel/errors.js"
import { Progress } from "../../core/kernel/progress.js"
import { attempt } from "../agent-folders/attempt.js"
import { type AgentFiles, filesOf, type HookedAgent } from "../hooks/agents.js"
import { noteScan } from "../spool/observation.js"
import { type Transcript, transcriptsOf } from "./files.js"
import { formats } from "./formats.js"

const AT_ONCE = 2_000

/** Claude Code and Gemini CLI delete a transcript that has been idle this long, unless set otherwise. */
const KEPT_MS = 30 * 24 * 3600 * 1000

const isReport = Schema.is(Report)

const read = async (agent: HookedAgent, files: AgentFiles, transcript: Transcript, signal: AbortSignal) => {
  const readLine = formats[agent](files)
  const found = { reports: new Map<string, Report>(), lines: 0, unknownLines: 0, first: Infinity, last: -Infinity }
  for await (const json of transcript.lines()) {
    signal.throwIfAborted()
    const line = readLine(json)
    found.lines++
    if (!line) found.unknownLines++
    const { time: written, thread = transcript.thread, project = transcript.project, uses = [] } = line ?? {}
    const stated = typeof written === "string" || typeof written === "number" ? new Date(written).getTime() : Number.NaN
    if (stated) [found.first, found.last] = [Math.min(found.first, stated), Math.max(found.last, stated)]
    for (const use of uses) {
      const time = new Date(stated || transcript.modified).toISOString()
      const report = { ...use, id: `${agent} ${use.id}`, agent, thread, time, project, seenBy: "transcript" }
      if (!isReport(report)) found.unknownLines++
      else if (!found.reports.has(report.id)) found.reports.set(report.id, report)
    }
  }
  return found
}

/** Records the uses in an agent's transcripts, and notes how far back they go. Only the uses are held in memory. */
export const scanTranscripts = Effect.fn("scanTranscripts")(function* (
  agent: HookedAgent,
  spool: string,
  env: NodeJS.ProcessEnv,
) {
  const [files, progress, now] = [filesOf(agent, env), yield* Progress, yield* Clock.currentTimeMillis]
  const transcripts = yield* attempt(`read ${files.transcripts}`, () => transcriptsOf(agent, files))
  const totals = { agent, transcripts: transcripts.length, lines: 0, unknownLines: 0, recorded: 0 }
  const warnings: Array<Warning> = []
  const threads = new Map<string, Array<Report>>()
  let [first, oldestEnd] = [Infinity, Infinity]
  for (const [done, transcript] of transcripts.entries()) {
    progress.report({ label: `Reading the transcripts of ${agent}`, done, total: transcripts.length })
    const found = yield* Effect.either(
      Effect.tryPromise({ try: (signal) => read(agent, files, transcript, signal), catch: reasonOf }),
    )
    if (Either.isLeft(found)) {
      warnings.push({ code: "unreadable-transcript", message: `Could not read ${transcript.path}: ${found.left}` })
      continue
    }
    totals.lines += found.right.lines
    totals.unknownLines += found.right.unknownLines
    first = Math.min(first, found.right.first)
    if (found.right.last > 0) oldestEnd = Math.min(oldestEnd, found.right.last)
    for (const report of found.right.reports.values())
      if (!threads.get(report.thread)?.push(report)) threads.set(report.thread, [report])
  }

  let reports: Array<Report> = []
  for (const [done, own] of [...threads.values()].entries()) {
    reports = reports.concat(own)
    if (reports.length < AT_ONCE && done < threads.size - 1) continue
    progress.report({ label: `Recording the use in ${agent}`, done, total: threads.size })
    totals.recorded += (yield* call("recordUse", { reports: reports.splice(0) })).recorded
  }

  // One long conversation can outlive deleted ones, so its start does not show that the time since is on record.
  const deletesOld = agent === "claude-code" || agent === "gemini-cli"
  const from = deletesOld ? Math.max(first, Math.min(oldestEnd, now - KEPT_MS)) : first
  if (warnings.length === 0 && Number.isFinite(from))
    yield* attempt(`write in ${spool}`, () => noteScan(spool, agent, { from: Math.min(from, now), to: now }))
  return { ...totals, warnings }
})
