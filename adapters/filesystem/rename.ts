import { renameSync } from "node:fs"
import { retryifySync } from "stubborn-utils"

const PATIENCE_MS = 2000

/** Windows refuses a rename while a virus scanner, indexer or editor has the file open. Elsewhere these errors last. */
const isRetriable = (error: unknown) =>
  process.platform === "win32" &&
  error instanceof Error &&
  "code" in error &&
  ["EPERM", "EACCES", "EBUSY"].includes(String(error.code))

/** `check` runs before each try, as what is replaced may change during the wait. */
export const rename = (from: string, to: string, check?: () => void): void => {
  const once = () => {
    check?.()
    renameSync(from, to)
  }
  retryifySync(once, { isRetriable })({ timeout: PATIENCE_MS })()
}
