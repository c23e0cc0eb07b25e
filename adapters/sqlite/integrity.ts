import { once } from "node:events"
import { type Database, pragma } from "./driver/driver.js"
import { driver } from "./driver/open.js"

const CHECK = "PRAGMA integrity_check(5)"
/** A file of this many pages is checked in less time than a thread takes to start. */
const FEW_PAGES = 1000

const threadCode = () => `
  const { parentPort, workerData: path } = require("node:worker_threads")
  const db = ${driver().openInThread()}
  try {
    parentPort.postMessage(db.prepare("${CHECK}").all().map((row) => row.integrity_check))
  } finally {
    db.close()
  }
`

/** The check is one blocking call, as long as the rest of `verify`, so it runs beside that on a connection of its own. */
const checkInThread = async (path: string): Promise<ReadonlyArray<string>> => {
  // Loaded here to spare every other command, and without waiting, so that the thread starts before the scan does.
  const { Worker } = process.getBuiltinModule("node:worker_threads")
  const worker = new Worker(threadCode(), { eval: true, execArgv: ["--no-warnings"], workerData: path })
  const [[findings]] = await Promise.all([once(worker, "message"), once(worker, "exit")])
  return findings
}

/** What SQLite finds wrong with its own pages and indexes. */
export const integrityFaults = async (db: Database): Promise<ReadonlyArray<string>> => {
  const checkHere = () => db.prepare<[], string>(CHECK).pluck().all()
  const isInline = db.memory || Number(pragma(db, "page_count")) <= FEW_PAGES
  // An error loses its code on the way from a thread, so a check that fails there is repeated here.
  const findings = isInline ? checkHere() : await checkInThread(db.name).catch(checkHere)
  return findings.flatMap((text) => text.split("\n")).filter((line) => line !== "ok" && !line.startsWith("***"))
}
