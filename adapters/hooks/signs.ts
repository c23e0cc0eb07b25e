// What each agent's hook input says about skills.
import type { AgentFiles, HookedAgent } from "./agents.js"
import { at, textAt } from "./fields.js"
import { folderOfEntry, foldersReadBy } from "./skill-folders.js"

export interface Use {
  readonly kind: "load" | "command"
  readonly name?: string | undefined
  readonly folder?: string | undefined
  /** The agent's id for it, where its transcript has the same. */
  readonly call?: string | undefined
  /** Taken from a prompt or a command line, so it counts only if there is such a skill on disk. */
  readonly isGuess?: boolean
}

const MOST_MENTIONS = 50

type Reader = (input: unknown, files: AgentFiles) => ReadonlyArray<Use> | "compaction"

const fileRead = (input: unknown, files: AgentFiles, call?: string): ReadonlyArray<Use> => {
  const folder = folderOfEntry(files, textAt(input, "tool_input", "file_path"), textAt(input, "cwd"))
  return folder ? [{ kind: "load", folder, call }] : []
}

const claudeCode: Reader = (input, files) => {
  const [event, tool, call] = [at(input, "hook_event_name"), at(input, "tool_name"), textAt(input, "tool_use_id")]
  if (event === "SessionStart" && at(input, "source") === "compact") return "compaction"
  if (event === "UserPromptExpansion" && at(input, "expansion_type") === "slash_command")
    return [{ kind: "command", name: textAt(input, "command_name"), call: textAt(input, "prompt_id") }]
  if (event !== "PostToolUse" || at(input, "tool_response", "success") === false) return []
  if (tool !== "Skill") return tool === "Read" ? fileRead(input, files, call) : []
  const name = textAt(input, "tool_response", "commandName") ?? textAt(input, "tool_input", "skill")
  return [{ kind: "load", name: name?.replace(/^\//, ""), call }]
}

const codex: Reader = (input, files) => {
  const event = at(input, "hook_event_name")
  if (event === "PostCompact") return "compaction"
  if (event === "UserPromptSubmit") {
    const mentions = new Set(
      textAt(input, "prompt")?.match(/(?<=\$)[\p{L}\p{N}_-]{1,100}(?::[\p{L}\p{N}_-]{1,100})?/gu),
    )
    const call = textAt(input, "turn_id")
    return [...mentions].slice(0, MOST_MENTIONS).map((name) => ({ kind: "command", name, call, isGuess: true }))
  }
  const command = event === "PostToolUse" && at(input, "tool_name") === "Bash" && textAt(input, "tool_input", "command")
  return foldersReadBy(files, command || "", textAt(input, "cwd")).map((folder) => ({
    kind: "load",
    folder,
    isGuess: true,
  }))
}

/** The name after the slash that a prompt starts with. */
export const slashCommandIn = (prompt: string | undefined) =>
  /^\s*\/([\p{L}\p{N}_:-]{1,200})(?:\s|$)/u.exec(prompt ?? "")?.[1]

const geminiCli: Reader = (input, files) => {
  const [event, tool] = [at(input, "hook_event_name"), at(input, "tool_name")]
  if (event === "BeforeAgent")
    return [{ kind: "command", name: slashCommandIn(textAt(input, "prompt")), isGuess: true }]
  if (event !== "AfterTool" || at(input, "tool_response", "error")) return []
  if (tool === "activate_skill") return [{ kind: "load", name: textAt(input, "tool_input", "name") }]
  return tool === "read_file" ? fileRead(input, files) : []
}

const opencode: Reader = (input) =>
  at(input, "tool") === "skill"
    ? [{ kind: "load", name: textAt(input, "args", "name"), folder: textAt(input, "folder") }]
    : []

export const signsIn: Readonly<Record<HookedAgent, Reader>> = {
  "claude-code": claudeCode,
  codex,
  "gemini-cli": geminiCli,
  opencode,
}
