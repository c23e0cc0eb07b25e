import { existsSync, realpathSync } from "node:fs"
import { delimiter, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { setUpMcp } from "../../../adapters/agent-folders/mcp-setup.js"
import type { Launch } from "../../../core/delivery/agents/agents.js"
import { skillbookHome, storeLocation } from "../../node/home.js"
import { isFile, requireOpenable } from "../../node/store.js"
import type { Cli } from "../cli.js"

/** By name where that is this very program for good, which a package runner's folder is not; else by its path. */
const program = (): Pick<Launch, "command" | "args"> => {
  const self = realpathSync(process.argv[1] ?? "")
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"))
  const named = folders.map((folder) => join(folder, "skillbook")).find((path) => existsSync(path))
  return named && realpathSync(named) === self
    ? { command: "skillbook", args: ["mcp"] }
    : { command: process.execPath, args: [self, "mcp"] }
}

/** An agent starts its servers without the shell's variables, so the entry names a library that is not the usual one. */
const launchFor = (store = process.env.SKILLBOOK_STORE): Launch => {
  const env = {
    ...(process.env.SKILLBOOK_HOME && { SKILLBOOK_HOME: skillbookHome() }),
    ...(store && { SKILLBOOK_STORE: isFile(store) ? resolve(store) : store }),
  }
  return { ...program(), ...(Object.keys(env).length > 0 && { env }) }
}

export const setupMcp = (cli: Cli, agent: string): Promise<void> =>
  cli.runAlone(
    Effect.zipRight(requireOpenable(storeLocation(cli.store)), setUpMcp(agent, launchFor(cli.store), process.env)),
    ({ file, changed, backup }) =>
      changed
        ? `Added Skillbook to ${file}. Restart ${agent} to use it.${backup ? `\nThe file as it was is in ${backup}.` : ""}`
        : `${file} has a "skillbook" server already, and was left as it is.`,
  )
