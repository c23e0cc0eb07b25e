import { once } from "node:events"
import { existsSync } from "node:fs"
import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { skillbookHome } from "../../node/home.js"
import { needsOwnStore } from "../../node/store.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"

interface Options {
  readonly agent?: ReadonlyArray<string>
  readonly global?: boolean
  readonly whole?: boolean
  readonly guard?: boolean
}

/** The pipe may close a moment before the system releases the session's lock. */
const guard = async (cli: Cli, session: string) => {
  const { endStoppedSessions } = await import("../../../adapters/dev-session/session.js")
  await once(process.stdin.resume(), "end")
  const end = Effect.zipRight(endStoppedSessions(skillbookHome()), Effect.sleep("50 millis"))
  return cli.runAlone(Effect.repeat(end, { while: () => existsSync(session), times: 100 }), () => undefined)
}

const dev = async (cli: Cli, path: string, { agent, global, whole }: Options) => {
  // With no folder to write, it would serve only `skillbook mcp`, which then answers from the server alone.
  if (cli.server && !agent && !global) return cli.fail(needsOwnStore(cli.server))
  const [{ devLoop }, { onDisk }, { memoryStore }] = await Promise.all([
    import("../author/dev-loop.js"),
    import("../folders/on-disk.js"),
    import("../../../adapters/memory/store.js"),
  ])
  return cli.runLocal(onDisk(devLoop(cli, path, { agents: agent, global, whole })), () => undefined, memoryStore())
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("dev <path>")
    .description("keep a folder of skills, or a plugin, live in your agents and over MCP as you save it")
    .option("-a, --agent <id...>", "these agents (default: the project's, or else those installed)")
    .option("-g, --global", "use the agents' user-level folders, not this project's")
    .option("--whole", "give agents a plugin's hooks, MCP servers and subagents too")
    .addOption(new Option("--guard").hideHelp())
    .addHelpText("after", examples("dev ./release-notes -a claude-code -g", "dev . --whole"))
    .action((path: string, options: Options) => (options.guard ? guard(cli, path) : dev(cli, path, options)))
}
