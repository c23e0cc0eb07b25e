// Sets hooks up, and finds out what is used, for the commands that offer either.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { attempt } from "../../adapters/agent-folders/attempt.js"
import { filesOf, HOOKED_AGENTS } from "../../adapters/hooks/agents.js"
import { areHooksWorking, removeHookSetup, setUpHooks, syncsAtStart } from "../../adapters/hooks/setup.js"
import { hookedPeriod, observedSince, scannedPeriod } from "../../adapters/spool/observation.js"
import { spoolIn } from "../../adapters/spool/write.js"
import { scanTranscripts } from "../../adapters/transcripts/scan.js"
import { Misused } from "../../core/kernel/errors.js"
import { skillbookHome, spoolFor } from "../node/home.js"
import { takeInSpool } from "../node/spool.js"
import { ownProgram } from "./own-program.js"

const place = () => ({ home: skillbookHome(), env: process.env })

/** An agent may be started without the shell's variables, so the hook names a spool that is not the usual one. */
export const addHooksTo = Effect.fnUntraced(function* (agent: string, store: string | undefined, sync?: boolean) {
  const spool = spoolFor(store)
  const isUsual = !(store || process.env.SKILLBOOK_STORE || process.env.SKILLBOOK_HOME)
  // The hook would have to name any other store, and a store's URL may hold a password.
  const canSync = spool === spoolIn(skillbookHome(), undefined)
  if (sync && !canSync)
    return yield* new Misused({
      code: "usage",
      message: "Only the library in SKILLBOOK_HOME can sync when an agent starts.",
    })
  const syncs = sync ?? (canSync && (yield* syncsAtStart(agent, place())))
  const words = [...ownProgram(), "hook", agent, ...(syncs ? ["--sync"] : []), ...(isUsual ? [] : ["--spool", spool])]
  return { ...(yield* setUpHooks(agent, words, spool, place())), syncs }
})

export const removeHooksFrom = (agent: string) => removeHookSetup(agent, place())

/**
 * Brings the record of use up to date: from the spool, and from the transcripts of all agents, of none, or of those
 * that were scanned before. `agents` is the input that `folderStats` needs.
 */
export const observeAgents = Effect.fnUntraced(function* (store: string | undefined, scan: "all" | "again" | "none") {
  const spool = spoolFor(store)
  const isRecorded = yield* takeInSpool(store)
  const reading = <A>(read: () => A) => attempt(`read ${spool}`, read)
  const wanted = yield* reading(() =>
    HOOKED_AGENTS.filter((id) => scan === "all" || (scan === "again" && scannedPeriod(spool, id))),
  )
  const scanned = yield* Effect.forEach(wanted, (id) => scanTranscripts(id, spool, process.env))
  const now = yield* Clock.currentTimeMillis
  const agents = yield* Effect.forEach(
    HOOKED_AGENTS,
    Effect.fnUntraced(function* (id) {
      const working = yield* areHooksWorking(id, spool, place())
      const [ran, read] = yield* reading(() => [hookedPeriod(spool, id), scannedPeriod(spool, id)])
      // Hooks that were wired by hand are known to work only up to their last run.
      const hooked = working === undefined ? ran : working && ran ? { ...ran, to: now } : undefined
      const since = isRecorded ? observedSince([hooked, read], now) : undefined
      const { user, project } = filesOf(id, process.env)
      return { id, user, project, observedSince: since === undefined ? undefined : new Date(since).toISOString() }
    }),
  )
  return { agents, scanned }
})
