import { copyFileSync } from "node:fs"
import { join } from "node:path"
import { openDatabase } from "../../adapters/sqlite/driver/open.js"
import { bin } from "../support/cli.js"
import { scratch } from "../support/scratch.js"
import type { Benchmark, Result } from "./benchmark.js"
import { growLog, startLog } from "./long-log.js"
import { ms, profileNode, race, timeProcess } from "./measure.js"

const SIZES = { short: 1000, middle: 100_000, long: 1_000_000 }
const ROUNDS = 11
/** Ten times the events may take this much more memory, for a heap that has had longer to settle. */
const FLAT = 1.25

type Libraries = Record<keyof typeof SIZES, string>

const thousands = (value: number) => Math.round(value).toLocaleString("en")

/** The log is written without what reads derive from it, so a command's first run may have all of that to make. */
const everyday = (libraries: Libraries, work: string, words: (size: number) => ReadonlyArray<string>): Result => {
  const on = (name: keyof Libraries) => () =>
    timeProcess(process.execPath, [bin, "--store", libraries[name], ...words(SIZES[name])])
  const first = on("long")()
  const { short, long } = race(ROUNDS, { short: on("short"), long: on("long") })
  return {
    work: `\`${work}\` with ${thousands(SIZES.long)} events`,
    measured: `${ms(long)}, ${(long / short).toFixed(2)} of its time with ${thousands(SIZES.short)}; first run ${ms(first)}`,
    target: "at most 1.25",
    met: long / short <= 1.25,
  }
}

const upkeep = (libraries: Libraries, work: string, words: ReadonlyArray<string>): Result => {
  const [middle, long] = [libraries.middle, libraries.long].map((store) =>
    profileNode([bin, "--store", store, ...words]),
  )
  const rate = SIZES.long / (long.time / 1000)
  const memory = `${long.megabytes.toFixed(0)} MB, against ${middle.megabytes.toFixed(0)} MB for ${thousands(SIZES.middle)}`
  return {
    work: `${work}, ${thousands(SIZES.long)} events`,
    measured: `${thousands(rate)} events a second; ${memory}`,
    target: `50,000 a second; at most ${FLAT} of the memory`,
    met: rate >= 50_000 && long.megabytes <= middle.megabytes * FLAT,
  }
}

const benchmark: Benchmark = async () => {
  const folder = scratch()
  const libraries = {
    short: join(folder, "short.db"),
    middle: join(folder, "middle.db"),
    long: join(folder, "long.db"),
  }
  const loads = await startLog(libraries.long)
  for (const [name, size] of Object.entries(SIZES)) {
    await growLog(libraries.long, loads, size)
    if (name !== "long") copyFileSync(libraries.long, libraries[name])
  }

  let thread = 0
  const results = [
    everyday(libraries, "stats", () => ["stats"]),
    everyday(libraries, "list", () => ["list"]),
    everyday(libraries, "list --at", (size) => ["list", "--at", String(size - 100)]),
    everyday(libraries, "load", () => ["load", loads[0].name, "--thread", `new-${thread++}`]),
    everyday(libraries, "log --limit 20", () => ["log", "--limit", "20"]),
    everyday(libraries, "undo", () => ["undo"]),
    upkeep(libraries, "`backup`", ["backup", "--force", "--out", join(folder, "backup")]),
    upkeep(libraries, "`rebuild`", ["rebuild"]),
  ]
  for (const store of [libraries.middle, libraries.long]) openDatabase(store).exec("DELETE FROM rows").close()
  // `verify` comes last and must pass, which shows that the log is real and that the rebuild did its work.
  return [
    ...results,
    upkeep(libraries, "`rebuild` with every row deleted", ["rebuild"]),
    upkeep(libraries, "`verify`", ["verify"]),
  ]
}

export default benchmark
