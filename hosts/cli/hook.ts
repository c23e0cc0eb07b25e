// "skillbook hook AGENT". It is bundled by itself, so that the agent does not wait for Effect to load.
import { fstatSync, readFileSync, writeSync } from "node:fs"
import { resolve } from "node:path"
import { HOOKED_AGENTS, isHookedAgent } from "../../adapters/hooks/agents.js"
import { isStart, startSync } from "../../adapters/hooks/background-sync.js"
import { runHook } from "../../adapters/hooks/run.js"
import { skillbookHome, spoolFor } from "../node/home.js"

/** It never fails: to an agent, a hook's failure can mean "stop". */
export const hook = (agent: string | undefined, spool?: string, store?: string, syncs = false): void => {
  try {
    if (!isHookedAgent(agent)) throw new Error(`the agents with hooks are ${HOOKED_AGENTS.join(", ")}`)
    if (fstatSync(0).isCharacterDevice()) throw new Error("an agent runs this, with its JSON on standard input")
    const json = readFileSync(0, "utf8")
    if (syncs && isStart(json)) startSync(process.argv[1] ?? "", spool ? resolve(spool, "../..") : skillbookHome())
    const answer = runHook(agent, json, spool ?? spoolFor(store))
    if (answer) writeSync(1, answer)
  } catch (cause) {
    console.error(`skillbook hook: ${cause instanceof Error ? cause.message : cause}. Nothing was recorded.`)
  }
}
