import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { type Client, call } from "../../core/app/client.js"
import { errorForModel, type ModelTool, type ToolDefinition } from "../../core/app/tools/model-tool.js"
import { loadSkill, readSkillFile, searchSkills } from "../../core/app/tools/tools.js"
import type { Block } from "../../core/conversation/commands/block.js"
import type { Remedy } from "../../core/kernel/errors.js"

export interface ThreadOptions {
  /** The page that the conversation is about. It brings in that site's instructions and skills. */
  readonly url?: string | undefined
  readonly budget?: number | undefined
}

/** All that an agent loop needs of the library, for one conversation. */
export interface Thread {
  readonly id: string
  /** The block for the system prompt, recorded in the thread. Empty if there is nothing to say. */
  readonly systemPrompt: () => Promise<string>
  readonly tools: ReadonlyArray<ToolDefinition>
  /** Answers a tool call. A mistake of the model's comes back as text for it to read; a failed store rejects. */
  readonly callTool: (name: string, input: unknown) => Promise<{ readonly text: string; readonly isError: boolean }>
  /** The context to attach to a user's message that is a slash command. */
  readonly command: (line: string, variables?: Readonly<Record<string, string>>) => Promise<ReadonlyArray<Block>>
  /** Call it after compacting the conversation, so that its skills can be loaded again. */
  readonly reset: () => Promise<void>
}

type Run = <A, E>(effect: Effect.Effect<A, E, Client>) => Promise<A>

/** The index is in the system prompt, so no tool lists it. */
const tools: ReadonlyArray<ModelTool<unknown>> = [loadSkill, searchSkills, readSkillFile]

/** An embedder may have no command line, so no command is named. */
const forUser = ({ purpose }: Remedy) => `The user can ${purpose}.`

export const threadsOn =
  (run: Run) =>
  (thread: string, { url, budget }: ThreadOptions = {}): Thread => {
    const known = { thread, url }
    return {
      id: thread,
      systemPrompt: async () => (await run(call("index", { thread, url, budget }))).text,
      tools: tools.map((tool) => tool.define(known)),
      callTool: async (name, input) => {
        const tool = tools.find((tool) => tool.name === name)
        if (!tool) return { text: `There is no tool named "${name}".`, isError: true }
        return run(
          tool.call({ ...(Predicate.isRecord(input) && input), ...known }).pipe(
            Effect.map(({ text }) => ({ text, isError: false })),
            Effect.catchTag("Misused", "NotFound", "Refused", (error) =>
              Effect.succeed({ text: errorForModel(error, tools, forUser), isError: true }),
            ),
          ),
        )
      },
      command: async (line, variables) =>
        (await run(call("command", { line, thread, variables: { ...(url && { PAGE_URL: url }), ...variables } })))
          .blocks,
      // A thread that was given nothing yet has nothing to forget.
      reset: () =>
        run(
          call("threadReset", { thread }).pipe(
            Effect.catchTag("NotFound", () => Effect.void),
            Effect.asVoid,
          ),
        ),
    }
  }
