// For which times an agent's use is on record. It is kept beside the spool, as it holds for one machine and one library.
import { mkdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { unlessAbsent } from "../agent-folders/attempt.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { hookRunsIn } from "./write.js"

/** In milliseconds since 1970. */
const Period = Schema.Struct({ from: Schema.Number, to: Schema.Number })
export type Period = typeof Period.Type

/** A record that ended longer ago than this no longer says what is unused. */
const STALE_MS = 24 * 3600 * 1000

const scansIn = (spool: string, agent: string) => join(spool, `${agent}.scanned`)

export const scannedPeriod = (spool: string, agent: string): Period | undefined =>
  Option.getOrUndefined(
    Schema.decodeUnknownOption(Schema.parseJson(Period))(
      unlessAbsent(() => readFileSync(scansIn(spool, agent), "utf8")),
    ),
  )

/** From an agent's first hook to its last. */
export const hookedPeriod = (spool: string, agent: string): Period | undefined =>
  unlessAbsent(() => {
    const file = hookRunsIn(spool, agent)
    const from = Date.parse(readFileSync(file, "utf8"))
    return Number.isNaN(from) ? undefined : { from, to: statSync(file).mtimeMs }
  })

/** The start of the record that reaches the present without a gap, if one does. */
export const observedSince = (periods: ReadonlyArray<Period | undefined>, now: number): number | undefined => {
  let since: number | undefined
  for (const { from, to } of periods.filter((period) => period !== undefined).sort((a, b) => b.to - a.to)) {
    if (to >= (since ?? now - STALE_MS)) since = Math.min(from, since ?? from)
  }
  return since
}

export const noteScan = (spool: string, agent: string, period: Period): void => {
  const from = observedSince([period, scannedPeriod(spool, agent)], period.to)
  mkdirSync(spool, { recursive: true, mode: 0o700 })
  writeAtomically(scansIn(spool, agent), JSON.stringify({ ...period, from }))
}
