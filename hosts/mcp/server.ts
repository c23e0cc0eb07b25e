import { McpServer } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import { watch } from "../../core/ledger/watch.js"
import { version } from "../node/version.js"
import { instructionsFor, plainInstructions } from "./first-request.js"
import { servePrompts } from "./prompts.js"
import { answer, askerOf, type Session } from "./session.js"
import { skillsExtension } from "./skills-extension.js"
import { serveTools } from "./tools.js"

/** Every request reads the library as it is then. Only the instructions are sent once, when a client connects. */
export const makeServer = (session: Session): McpServer => {
  const changing = { listChanged: true }
  const mcp: McpServer = new McpServer(
    { name: "skillbook", title: "Skillbook", version },
    {
      instructions: plainInstructions,
      capabilities: { tools: changing, prompts: changing, resources: changing, completions: {} },
      extensions: [skillsExtension(session, (context) => askerOf(session, mcp.server, context))],
    },
  )
  let inInstructions: ReadonlyArray<string> = []
  for (const method of ["initialize", "server/discover"]) {
    mcp.server.use(method, async (request, context, next) => {
      const result = await next(request, context)
      // A caller who may not read skills can still connect. Any other failure shows again in the list of tools.
      const own = await answer(
        session,
        context,
        Effect.orElseSucceed(instructionsFor(askerOf(session, mcp.server, context)), () => undefined),
      )
      inInstructions = own?.listed ?? []
      return { ...result, instructions: own?.text ?? plainInstructions }
    })
  }
  serveTools(mcp.server, session, () => inInstructions)
  servePrompts(mcp.server, session)
  return mcp
}

/** A client that has gone needs no notice, so a failure to send one is ignored. */
export const announceChange = ({ server }: McpServer): Promise<unknown> =>
  Promise.allSettled([server.sendToolListChanged(), server.sendPromptListChanged(), server.sendResourceListChanged()])

/** Calls `announce` when any process changes what the lists are made from, until the scope closes. */
export const onListsChanged = (announce: () => void) =>
  watch(({ catalogChanged }) => (catalogChanged ? Effect.sync(announce) : Effect.void))
