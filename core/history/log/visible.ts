import { threadPrefix } from "../../conversation/threads/stream.js"
import { type Identity, may } from "../../kernel/caller.js"
import { CATALOG } from "../../ledger/rows/rows.js"
import { callPrefix } from "../../runnable/call/stream.js"

/**
 * Which streams a caller sees in the log: the library's, and their own threads and calls. An admin also sees tokens and
 * everyone's calls; only the library's own user sees everyone's threads.
 */
export const visibleTo = (caller: Identity) => {
  const { owner } = caller
  const own = [threadPrefix(owner), callPrefix(owner)]
  const isAdmin = may(caller, "admin")
  return (stream: string): boolean =>
    stream === CATALOG ||
    own.some((prefix) => stream.startsWith(prefix)) ||
    (isAdmin && (owner === undefined || !stream.startsWith("thread/")))
}
