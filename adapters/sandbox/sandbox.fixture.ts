import { readdirSync, readFileSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { unwrap } from "../../core/runnable/call/output.js"
import { onPath } from "../../properties/support/needs.js"
import { scratch } from "../../properties/support/scratch.js"
import { makeProcessSandbox } from "./process-sandbox.js"

/** A PATH with a few ordinary programs and no bwrap. */
export const pathWithoutBubblewrap = () => {
  const folder = scratch()
  for (const name of ["sh", "sleep", "cat", "setsid", "prlimit"]) {
    const path = onPath(name)
    if (path) symlinkSync(path, join(folder, name))
  }
  return folder
}

/** Live processes whose command line holds the marker. */
export const processesWith = (marker: string) =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker)
      } catch {
        return false
      }
    })

export const testSandbox = (env = {}) => {
  const temp = scratch()
  const port = Effect.runSync(makeProcessSandbox(scratch(), { ...process.env, TMPDIR: temp, ...env }))
  const job = (code: string, { entry = "index.js", grant = {}, input = {}, programs = [], executable = false } = {}) =>
    port.run({
      files: Effect.succeed([{ path: entry, executable, bytes: new TextEncoder().encode(code) }]),
      entry,
      programs,
      grant: { network: false, unconfined: false, scopes: [], ...grant },
      traceId: "trace-1",
      input,
      context: { document: { uri: "file:///a.md" } },
    })
  /** `{ data }`, or `{ code, error }`. */
  const run = (...args: Parameters<typeof job>) =>
    Effect.runPromise(
      job(...args).pipe(
        Effect.flatMap(unwrap),
        Effect.match({
          onSuccess: (data) => ({ data }),
          onFailure: (error) => (typeof error === "string" ? { error } : { code: error.code, error: error.message }),
        }),
      ),
    )
  return { port, job, run, temp, leftovers: () => [...readdirSync(temp), ...processesWith(temp)] }
}

/** A module whose handler has the given body. */
export const handler = (body: string) => `import * as fs from "node:fs"
import * as cp from "node:child_process"
export const handle = async (input, context) => { ${body} }`
