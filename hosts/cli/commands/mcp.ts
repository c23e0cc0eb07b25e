import { type Command, Option } from "commander"
import * as Effect from "effect/Effect"
import { skillsVisibleTo } from "../../../adapters/agent-folders/visible-skills.js"
import { Client, localClient } from "../../../core/app/client.js"
import { nodeLayer } from "../../node/layer.js"
import { takingInSpool } from "../../node/spool.js"
import type { Cli } from "../cli.js"
import { findOperation } from "../operations.js"
import { examples } from "../options.js"

const serve = async (cli: Cli, thread: string | undefined) => {
  if (cli.interactive) cli.note('Waiting for an MCP client. To connect an agent, run "skillbook mcp --setup AGENT".')
  const { mcpStdio } = await import("../../mcp/stdio.js")
  const { withDevOverlay } = await import("../../mcp/dev-overlay.js")
  const session = { thread, skillsVisibleTo: (agent: string) => skillsVisibleTo(agent, process.cwd(), process.env) }
  // Standard output belongs to the protocol, so even a failure is told on standard error.
  cli.json = false
  if (cli.server) {
    const { onServerListsChanged } = await import("../../mcp/server-changes.js")
    return cli.run(mcpStdio(session, onServerListsChanged(cli.server)), () => undefined)
  }
  const { onListsChanged } = await import("../../mcp/server.js")
  await cli.runAlone(
    Effect.provide(
      Effect.provideServiceEffect(
        Effect.scoped(mcpStdio(session, onListsChanged)),
        Client,
        localClient(findOperation).pipe(Effect.map(takingInSpool(cli.store)), Effect.flatMap(withDevOverlay)),
      ),
      nodeLayer({ host: "mcp", store: cli.store }),
    ),
    () => undefined,
  )
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("mcp")
    .description("serve the library to an agent over MCP, on standard input and output")
    .option("--thread <id>", "the thread of requests that name none; only for a server that lives for one conversation")
    .addOption(
      new Option("--setup <agent>", "instead, add Skillbook to that agent's MCP configuration").conflicts("thread"),
    )
    .addHelpText("after", examples("mcp --setup claude-code", "mcp --setup codex", "mcp"))
    .action(async ({ thread, setup }: { thread?: string; setup?: string }) =>
      setup === undefined ? serve(cli, thread) : (await import("./mcp-setup.js")).setupMcp(cli, setup),
    )
}
