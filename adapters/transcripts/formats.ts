// What a line of each agent's transcripts says about skills.
import { dirname } from "node:path"
import type { AgentFiles, HookedAgent } from "../hooks/agents.js"
import { at, listAt, parseJson, textAt, threadOf } from "../hooks/fields.js"
import { slashCommandIn } from "../hooks/signs.js"
import { folderOfEntry, foldersReadBy, nameOfFolder } from "../hooks/skill-folders.js"

export interface Use {
  readonly kind: "load" | "command"
  readonly name: string
  /** The same in a fork's copy of the line. */
  readonly id: string
  readonly call?: string | undefined
}

export interface Line {
  readonly time: unknown
  readonly thread?: string | undefined
  readonly project?: string | undefined
  readonly uses: ReadonlyArray<Use>
}

/** Makes a reader for the lines of one transcript, in order. It gives undefined for a line that it does not know. */
type Format = (files: AgentFiles) => (line: unknown) => Line | undefined

const oneOf = (words: string) => new Set<unknown>(words.split(/\s+/))

const textsOf = (content: unknown) =>
  typeof content === "string" ? [content] : listAt(content).flatMap((part) => textAt(part, "text") ?? [])

const CLAUDE_CODE_TYPES =
  oneOf(`user assistant system attachment summary progress queue-operation last-prompt call-started
  tools-used cost-state atis-latch api-request api-request-route api-request-shape api-request-blob file-history-snapshot
  custom-title ai-title permission-mode mode`)

const claudeCode: Format = (files) => {
  let command: { readonly prompt: string | undefined } | undefined
  /** A plugin's command that was just called. The text that follows it names no folder, as a skill's does. */
  let called: string | undefined
  return (line) => {
    if (!CLAUDE_CODE_TYPES.has(at(line, "type"))) return undefined
    const [time, session, project] = [at(line, "timestamp"), textAt(line, "sessionId"), textAt(line, "cwd")]
    if (at(line, "type") !== "user") return { time, uses: [] }
    const [text = ""] = textsOf(at(line, "message", "content"))
    const isMeta = at(line, "isMeta") === true
    if (!isMeta) command = text.includes("<command-name>") ? { prompt: textAt(line, "promptId") } : undefined
    const given = isMeta ? /^Base directory for this skill: (.+)/.exec(text)?.[1] : undefined
    const read = folderOfEntry(files, textAt(line, "toolUseResult", "file", "filePath"), project)
    const tool = textAt(line, "sourceToolUseID") ?? textAt(line, "message", "content", 0, "tool_use_id")
    const folder = given ?? read
    const name = folder ? nameOfFolder(folder) : isMeta && called?.includes(":") ? called : undefined
    called = isMeta
      ? undefined
      : (textAt(line, "toolUseResult", "commandName") ?? /<command-name>\/([^<\s]{1,200})</.exec(text)?.[1])
    if (!name) return { time, uses: [] }
    const id = `${textAt(line, "uuid") ?? session} ${time} ${name}`
    const use: Use =
      tool || !command ? { kind: "load", name, id, call: tool } : { kind: "command", name, id, call: command.prompt }
    return { time, thread: session && threadOf(session, textAt(line, "agentId")), project, uses: [use] }
  }
}

const CODEX_TYPES = oneOf("session_meta turn_context response_item event_msg compacted world_state token_usage_record")

/** The shell commands in a tool call. Those of `exec` are strings in JavaScript. */
const commandsOf = (item: unknown): ReadonlyArray<string> => {
  const script = textAt(item, "input") ?? ""
  const quoted = Array.from(
    script.matchAll(/\bcmd"?:\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1/g),
    ([, , text = ""]) => textAt([parseJson(`"${text}"`)], 0) ?? text,
  )
  const given = parseJson(textAt(item, "arguments"))
  const command = at(given, "cmd") ?? at(given, "command")
  return [...quoted, ...[command].flat().filter((word) => typeof word === "string")]
}

const codex: Format = (files) => {
  let [thread, origin, project]: Array<string | undefined> = []
  return (line) => {
    const [type, time, payload] = [at(line, "type"), at(line, "timestamp"), at(line, "payload")]
    if (!CODEX_TYPES.has(type)) return undefined
    if (type === "session_meta") {
      thread ??= textAt(payload, "id")
      origin = textAt(payload, "forked_from_id") ?? textAt(payload, "id")
    }
    project = (type === "session_meta" || type === "turn_context" ? textAt(payload, "cwd") : undefined) ?? project
    if (type !== "response_item") return { time, uses: [] }
    const id = textAt(payload, "call_id") ?? textAt(payload, "id") ?? `${origin} ${time}`
    const call = textAt(payload, "internal_chat_message_metadata_passthrough", "turn_id")
    const mentioned = (at(payload, "role") === "assistant" ? [] : textsOf(at(payload, "content"))).flatMap(
      (text): ReadonlyArray<Use> => {
        const [, said, path] = /^\s*<skill>\s*<name>(.+?)<\/name>\s*<path>(.+?)<\/path>/.exec(text) ?? []
        const name = said?.includes(":") || !path ? said : nameOfFolder(dirname(path))
        return name ? [{ kind: "command", name, id: `${id} ${name}`, call }] : []
      },
    )
    const read = commandsOf(payload).flatMap((command) => foldersReadBy(files, command, project).map(nameOfFolder))
    const loaded = read.map((name): Use => ({ kind: "load", name, id: `${id} ${name}` }))
    return { time, thread, project, uses: [...mentioned, ...loaded] }
  }
}

const GEMINI_CLI_TYPES = oneOf("user gemini info warning error")

const geminiCli: Format = (files) => {
  let thread: string | undefined
  return (line) => {
    thread ??= textAt(line, "sessionId")
    const [type, time, id] = [at(line, "type"), at(line, "timestamp") ?? at(line, "startTime"), textAt(line, "id")]
    if (!GEMINI_CLI_TYPES.has(type) && !at(line, "sessionId") && !at(line, "$set") && !at(line, "$rewindTo"))
      return undefined
    const command = type === "user" ? slashCommandIn(textsOf(at(line, "content"))[0]) : undefined
    const uses = listAt(line, "toolCalls").flatMap((call): ReadonlyArray<Use> => {
      if ((at(call, "status") ?? "success") !== "success") return []
      const read = at(call, "name") === "read_file" && folderOfEntry(files, textAt(call, "args", "file_path"))
      const name = at(call, "name") === "activate_skill" ? textAt(call, "args", "name") : read && nameOfFolder(read)
      return name ? [{ kind: "load", name, id: `${id} ${textAt(call, "id")} ${name}` }] : []
    })
    return { time, thread, uses: command ? [{ kind: "command", name: command, id: `${id} ${command}` }] : uses }
  }
}

const OPENCODE_TYPES = oneOf(
  "text tool reasoning step-start step-finish file patch snapshot agent retry compaction subtask",
)

/** A line is a row of the table `part`, with its session's `directory`. */
const opencode: Format = () => (row) => {
  const part = parseJson(textAt(row, "data"))
  if (!OPENCODE_TYPES.has(at(part, "type"))) return undefined
  const [started, thread] = [at(part, "state", "time", "start"), textAt(row, "session_id")]
  const isUse = at(part, "tool") === "skill" && (at(part, "state", "status") ?? "completed") === "completed"
  const folder = textAt(part, "state", "metadata", "dir")
  const name = isUse && (folder ? nameOfFolder(folder) : textAt(part, "state", "input", "name"))
  const id = started ? `${textAt(part, "callID")} ${started} ${name}` : `${thread} ${at(row, "id") ?? at(row, "row")}`
  const uses: ReadonlyArray<Use> = name ? [{ kind: "load", name, id }] : []
  return { time: started ?? at(row, "time_created"), thread, project: textAt(row, "directory"), uses }
}

export const formats: Readonly<Record<HookedAgent, Format>> = {
  "claude-code": claudeCode,
  codex,
  "gemini-cli": geminiCli,
  opencode,
}
