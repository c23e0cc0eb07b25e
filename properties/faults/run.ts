// npm run faults -- [--size N] [start of a fault's name ...]
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { parseArgs } from "node:util"
import { reasonOf } from "../../core/kernel/errors.js"
import { pgCtl } from "../support/own-postgres.js"
import { scratchEnvironment } from "../support/scratch-environment.js"
import { faults } from "./faults.js"

const { values, positionals } = parseArgs({ allowPositionals: true, options: { size: { type: "string" } } })
const chosen = Object.entries(faults).filter(
  ([name]) => positionals.length === 0 || positionals.some((start) => name.startsWith(start)),
)
if (chosen.length === 0 || !/^[1-9]\d*$/.test(values.size ?? "1")) {
  console.error(`Give --size N and any of: ${Object.keys(faults).join(", ")}`)
  process.exit(2)
}

const root = mkdtempSync(join(tmpdir(), "skillbook-faults-"))
for (const [name, value] of Object.entries(scratchEnvironment(root))) {
  if (value === undefined) delete process.env[name]
  else process.env[name] = value
}

console.log("| Fault | Size | Result | Figures |\n|---|---|---|---|")
for (const [name, { unit, fullSize, needsPostgres, run }] of chosen) {
  const size = Number(values.size ?? fullSize)
  const row = (result: string, text: string) => console.log(`| ${name} | ${size} ${unit} | ${result} | ${text} |`)
  try {
    if (needsPostgres && !pgCtl) throw new Error("needs pg_ctl")
    const figures = Object.entries(await run(size))
    row("held", figures.map(([what, value]) => `${what}: ${value}`).join("; "))
  } catch (cause) {
    row("FAILED", reasonOf(cause))
    process.exitCode = 1
  }
}
rmSync(root, { recursive: true, force: true })
