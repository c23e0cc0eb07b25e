// The spool is a folder with a file for each report. A file appears whole, so hooks and readers need no lock.
import { existsSync, mkdirSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Report } from "../../core/conversation/use/report.js"
import { rename } from "../filesystem/rename.js"

/** Most runs of a hook hash nothing, and loading node:crypto would be most of their time. */
export const sha256Hex = (data: string | Uint8Array): string =>
  process.getBuiltinModule("node:crypto").createHash("sha256").update(data).digest("hex")

/** Each library has its own, so trying another store takes nothing from the user's. `store` is unset for the usual one. */
export const spoolIn = (home: string, store: string | undefined): string =>
  join(home, "spool", store === undefined ? "library" : sha256Hex(store).slice(0, 16))

export const reportsIn = (spool: string) => join(spool, "reports")

/** Holds the time since which an agent's hooks have run, and was modified when they last did. */
export const hookRunsIn = (spool: string, agent: string) => join(spool, `${agent}.hooks`)

let made = 0

/** These sort by time. */
export const uniqueId = () => `${Date.now()}-${process.pid}-${made++}-${Math.random().toString(36).slice(2)}`

export const noteHookRun = (spool: string, agent: string): void => {
  const [file, now] = [hookRunsIn(spool, agent), new Date()]
  mkdirSync(reportsIn(spool), { recursive: true, mode: 0o700 })
  if (existsSync(file)) utimesSync(file, now, now)
  else writeFileSync(file, now.toISOString())
}

export const appendToSpool = (spool: string, report: Report): void => {
  const file = join(reportsIn(spool), report.id)
  writeFileSync(`${file}.partial`, JSON.stringify(report), { mode: 0o600 })
  rename(`${file}.partial`, `${file}.json`)
}
