import { once } from "node:events"
import { createRequire } from "node:module"
import type { Database } from "better-sqlite3"

const CHECK = "PRAGMA integrity_check(5)"
/** A file of this many pages is checked in less time than a thread takes to start. */
const FEW_PAGES = 1000

const inThread = `
  const { parentPort, workerData: { driver, path } } = require("node:worker_threads")
  const db = new (require(driver))(path, { readonly: true })
  try {
    parentPort.postMessage(db.prepare("${CHECK}").pluck().all())
  } catch ({ code, message }) {
    throw Object.assign(new Error(message), { code })
  } finally {
    db.close()
  }
`

/** The check is one blocking call, as long as the rest of `verify`, so it runs beside that on a connection of its own. */
const checkInThread = async (path: string): Promise<ReadonlyArray<string>> => {
  // The command line is bundled as CommonJS, which has no `import.meta`.
  const load = createRequire(import.meta.url ?? __filename)
  // Loaded here to spare every other command, and without waiting, so that the thread starts before the scan does.
  const { Worker }: typeof import("node:worker_threads") = load("node:worker_threads")
  const workerData = { driver: load.resolve("better-sqlite3"), path }
  const worker = new Worker(inThread, { eval: true, execArgv: [], workerData })
  const [[findings]] = await Promise.all([once(worker, "message"), once(worker, "exit")])
  return findings
}

/** What SQLite finds wrong with its own pages and indexes. */
export const integrityFaults = async (db: Database): Promise<ReadonlyArray<string>> => {
  // Another thread cannot open a database that is in memory.
  const isInline = db.memory || Number(db.pragma("page_count", { simple: true })) <= FEW_PAGES
  const findings = isInline ? db.prepare<[], string>(CHECK).pluck().all() : await checkInThread(db.name)
  return findings.flatMap((text) => text.split("\n")).filter((line) => line !== "ok" && !line.startsWith("***"))
}
