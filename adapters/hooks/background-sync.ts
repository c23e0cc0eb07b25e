// The hook loads this, so it imports nothing that needs Effect.
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, statSync } from "node:fs"
import { join } from "node:path"
import { at, parseJson } from "./fields.js"

const logIn = (home: string) => join(home, "sync.log")

/** Whether the agent's JSON says that it has just started. */
export const isStart = (json: string): boolean => {
  const input = parseJson(json)
  return at(input, "hook_event_name") === "SessionStart" && at(input, "source") !== "compact"
}

/** Starts "sync" in a process that shares no stream with the hook, so that the agent cannot wait for it. */
export const startSync = (script: string, home: string): void => {
  mkdirSync(home, { recursive: true, mode: 0o700 })
  // A sync that is still running keeps the old file.
  rmSync(logIn(home), { force: true })
  const log = openSync(logIn(home), "a", 0o600)
  // In the agent's folder, that project's policy would judge the whole library.
  // Few runs of a hook start a sync, and loading this module would slow them all.
  const { spawn } = process.getBuiltinModule("node:child_process")
  spawn(process.execPath, [script, "sync"], {
    cwd: home,
    env: { ...process.env, SKILLBOOK_HOME: home, SKILLBOOK_STORE: undefined, NO_COLOR: "1" },
    stdio: ["ignore", log, log],
    detached: true,
    windowsHide: true,
  })
    .on("error", ({ message }) => console.error(`skillbook hook: could not start a sync: ${message}`))
    .unref()
  closeSync(log)
}

/** What the last sync that a hook started has printed so far. */
export const lastBackgroundSync = (home: string) => {
  const stats = statSync(logIn(home), { throwIfNoEntry: false })
  return stats && { time: stats.mtime.toISOString(), output: readFileSync(logIn(home), "utf8").trim() }
}
