// What an agent's hook runs. The agent waits for it, so it imports nothing that needs Effect.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import type { Report } from "../../core/conversation/use/report.js"
import { byPath, isIgnored } from "../../core/files/tree/path.js"
import { appendToSpool, noteHookRun, sha256Hex, uniqueId } from "../spool/write.js"
import { filesOf, type HookedAgent } from "./agents.js"
import { at, parseJson, textAt, threadOf } from "./fields.js"
import { signsIn } from "./signs.js"
import { isExtensionCommand, nameOfFolder, skillFinder } from "./skill-folders.js"

/** Skillbook's MCP tools that take a thread, as Claude Code names them. */
export const THREADED_TOOLS = "mcp__skillbook__load_skill|mcp__skillbook__list_skills"

const MOST_FILES = 2_000
const MOST_BYTES = 16 * 1024 * 1024

/** The digest that the library would give this folder. Undefined if it is too large to read while an agent waits. */
const digestOfFolder = (root: string) => {
  const files = []
  const folders = [""]
  let bytes = 0
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name
      if (isIgnored(entry.name)) continue
      if (entry.isDirectory()) folders.push(`${path}/`)
      if (!entry.isFile()) continue
      const { size, mode } = statSync(join(root, path))
      bytes += size
      if (bytes > MOST_BYTES || files.length + folders.length > MOST_FILES) return undefined
      const digest = `sha256:${sha256Hex(readFileSync(join(root, path)))}`
      files.push({ path, size, digest, executable: (mode & 0o100) !== 0 })
    }
  }
  return `sha256:${sha256Hex(JSON.stringify(files.sort(byPath)))}`
}

/** A use counts even if its folder cannot be read. */
const versionIn = (folder: string) => {
  try {
    return digestOfFolder(folder)
  } catch {
    return undefined
  }
}

const reportsOf = (agent: HookedAgent, thread: string, input: unknown): ReadonlyArray<Report> => {
  const files = filesOf(agent, process.env)
  const signs = signsIn[agent](input, files)
  const common = () => ({ id: uniqueId(), agent, thread, time: new Date().toISOString() })
  if (signs === "compaction") return [{ kind: "compaction", ...common() }]
  if (signs.length === 0) return []
  const project = textAt(input, "cwd")
  const find = skillFinder(files, project, agent === "claude-code")
  return signs.flatMap(({ kind, name: said, folder = said && find(said), call, isGuess }): ReadonlyArray<Report> => {
    const name = folder && !said?.includes(":") ? nameOfFolder(folder) : said
    if (!name || (isGuess && !(folder ? existsSync(folder) : isExtensionCommand(files, name)))) return []
    return [{ kind, ...common(), seenBy: "hook", name, digest: folder && versionIn(folder), project, call }]
  })
}

/** Spools what the agent's JSON says about skills. Gives what the agent is to be answered, if anything. */
export const runHook = (agent: HookedAgent, json: string, spool: string): string | undefined => {
  const input = parseJson(json)
  const session = textAt(input, "session_id") ?? textAt(input, "sessionID")
  if (!session) return undefined
  const thread = threadOf(session, agent === "claude-code" ? textAt(input, "agent_id") : undefined)
  if (at(input, "hook_event_name") === "PreToolUse") {
    if (!THREADED_TOOLS.split("|").includes(textAt(input, "tool_name") ?? "")) return undefined
    const updatedInput = Object.assign({}, at(input, "tool_input"), { thread })
    return JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } })
  }
  noteHookRun(spool, agent)
  for (const report of reportsOf(agent, thread, input)) appendToSpool(spool, report)
  return undefined
}
