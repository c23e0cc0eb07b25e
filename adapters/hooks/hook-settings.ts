// Puts Skillbook's hooks into the text of an agent's settings, and takes them out.
import * as Either from "effect/Either"
import { findNodeAtLocation, type Node } from "jsonc-parser"
import { fieldOf, insertFirst, type Problem, parseSettings, removeValue } from "../agent-folders/json-settings.js"
import type { HookedAgent } from "./agents.js"
import { THREADED_TOOLS } from "./run.js"

export type JsonAgent = Exclude<HookedAgent, "opencode">

/** Each event that is hooked, with the tools or sources that it is limited to. */
const events: Readonly<Record<JsonAgent, Readonly<Record<string, string | undefined>>>> = {
  "claude-code": {
    PostToolUse: "Skill|Read",
    UserPromptExpansion: undefined,
    SessionStart: "compact",
    PreToolUse: THREADED_TOOLS,
  },
  codex: { PostToolUse: "Bash", UserPromptSubmit: undefined, PostCompact: undefined },
  "gemini-cli": { AfterTool: "activate_skill|read_file", BeforeAgent: undefined },
}

/** A command that syncs also runs when the agent starts. */
const eventsFor = (agent: JsonAgent, command: string) =>
  command.includes(` hook ${agent} --sync`)
    ? { ...events[agent], SessionStart: agent === "claude-code" ? "startup|resume|compact" : undefined }
    : events[agent]

const childrenAt = (node: Node, ...path: Array<string>) => findNodeAtLocation(node, path)?.children ?? []

const commandOf = (handler: Node): string => String(findNodeAtLocation(handler, ["command"])?.value)

/** The handlers of an event that run Skillbook's hook, from wherever it was installed at the time. */
const ownHandlers = (agent: JsonAgent, root: Node, event: string) => {
  const own = new RegExp(
    `(?:skillbook|dist[/\\\\]cli[/\\\\]main\\.cjs)["']? hook ${agent}(?: --sync)?(?: --spool (?:'.*'|".*"|\\S+))?$`,
  )
  return childrenAt(root, "hooks", event)
    .flatMap((group) => childrenAt(group, "hooks"))
    .filter((handler) => own.test(commandOf(handler)))
}

/** Whether every event runs this command and no other of Skillbook's. */
export const hasHooks = (agent: JsonAgent, text: string, command: string): boolean =>
  Either.match(parseSettings(text), {
    onLeft: () => false,
    onRight: ({ root }) =>
      Object.keys(eventsFor(agent, command)).every(
        (event) => ownHandlers(agent, root, event).map(commandOf).join("\n") === command,
      ),
  })

/** Claude Code's and Gemini CLI's switches for all hooks. */
export const areHooksOff = (text: string): boolean =>
  Either.match(parseSettings(text), {
    onLeft: () => false,
    onRight: ({ root }) =>
      findNodeAtLocation(root, ["disableAllHooks"])?.value === true ||
      findNodeAtLocation(root, ["hooksConfig", "enabled"])?.value === false,
  })

/** The text after each insertion, and the keys that were there before, which are not Skillbook's to remove. */
export const addHooks = (agent: JsonAgent, given: string, command: string) =>
  Either.gen(function* () {
    const first = yield* parseSettings(given)
    const steps = [first.text]
    for (const [event, matcher] of Object.entries(eventsFor(agent, command)).reverse()) {
      const { text, root } = yield* parseSettings(steps.at(-1) ?? given)
      const group = { matcher, hooks: [{ type: "command", command }] }
      const hooks = yield* fieldOf(text, root, "hooks", "object")
      const groups = hooks && (yield* fieldOf(text, hooks, event, "array"))
      if (groups) steps.push(insertFirst(text, groups, group))
      else
        steps.push(
          hooks ? insertFirst(text, hooks, [group], event) : insertFirst(text, root, { [event]: [group] }, "hooks"),
        )
    }
    const hooks = findNodeAtLocation(first.root, ["hooks"])
    const keys = hooks
      ? ["hooks", ...Object.keys(eventsFor(agent, command)).filter((event) => findNodeAtLocation(hooks, [event]))]
      : []
    return { steps, keys }
  })

/** Takes out each of Skillbook's handlers, with whatever holds nothing else, except for the keys in `keep`. */
export const removeHooks = (
  agent: JsonAgent,
  given: string,
  keep: ReadonlyArray<string>,
): Either.Either<string, Problem> =>
  Either.flatMap(parseSettings(given), ({ text, root }) => {
    for (const event of [...Object.keys(events[agent]), "SessionStart"]) {
      const [handler] = ownHandlers(agent, root, event)
      const [group, groups, hooks] = [
        handler?.parent?.parent?.parent,
        findNodeAtLocation(root, ["hooks", event]),
        findNodeAtLocation(root, ["hooks"]),
      ]
      if (!handler || !group || !groups || !hooks) continue
      const isAlone = (node: Node | undefined) => node?.children?.length === 1
      let removed = handler
      if (isAlone(handler.parent)) removed = group
      if (removed === group && isAlone(groups) && !keep.includes(event)) removed = groups
      if (removed === groups && isAlone(hooks) && !keep.includes("hooks")) removed = hooks
      return removeHooks(agent, removeValue(text, removed), keep)
    }
    return Either.right(given)
  })
