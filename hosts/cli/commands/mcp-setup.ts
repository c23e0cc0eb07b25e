import { resolve } from "node:path"
import * as Effect from "effect/Effect"
import { setUpMcp } from "../../../adapters/agent-folders/mcp-setup.js"
import { serverAccess } from "../../../adapters/filesystem/logins.js"
import type { Launch } from "../../../core/delivery/agents/agents.js"
import { skillbookHome, storeLocation } from "../../node/home.js"
import { isFile, requireOpenable } from "../../node/store.js"
import type { Cli } from "../cli.js"
import { ownProgram } from "../own-program.js"

/** An agent starts its servers without the shell's variables, so the entry names a library that is not the usual one. */
const launchFor = (store = process.env.SKILLBOOK_STORE): Launch => {
  const env = {
    ...(process.env.SKILLBOOK_HOME && { SKILLBOOK_HOME: skillbookHome() }),
    ...(store && { SKILLBOOK_STORE: isFile(store) ? resolve(store) : store }),
  }
  const [command, ...args] = ownProgram()
  return { command, args: [...args, "mcp"], ...(Object.keys(env).length > 0 && { env }) }
}

/** No token is written into an agent's settings, so a server needs one that the agent's process will find. */
const requireUsable = Effect.fnUntraced(function* (cli: Cli) {
  if (!cli.server) return yield* requireOpenable(storeLocation(cli.store))
  yield* serverAccess(skillbookHome(), cli.server, { fromVariable: false })
})

export const setupMcp = (cli: Cli, agent: string): Promise<void> =>
  cli.runAlone(
    Effect.zipRight(requireUsable(cli), setUpMcp(agent, launchFor(cli.store), process.env)),
    ({ file, changed, backup }) =>
      changed
        ? `Added Skillbook to ${file}. Restart ${agent} to use it.${backup ? `\nThe file as it was is in ${backup}.` : ""}`
        : `${file} has a "skillbook" server already, and was left as it is.`,
  )
