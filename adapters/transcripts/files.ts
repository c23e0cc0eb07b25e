// Finds an agent's transcripts, and reads each a line at a time.
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { createInterface } from "node:readline"
import { unlessAbsent } from "../agent-folders/attempt.js"
import type { AgentFiles, HookedAgent } from "../hooks/agents.js"
import { parseJson, textAt } from "../hooks/fields.js"
import { openDatabase } from "../sqlite/driver/open.js"

export interface Transcript {
  readonly path: string
  readonly modified: number
  /** For lines that name none. */
  readonly thread: string
  readonly project: string | undefined
  /** Undefined for a line that is not JSON. */
  readonly lines: () => AsyncIterable<unknown> | Iterable<unknown>
}

async function* jsonLines(path: string) {
  const input = createReadStream(path)
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY }))
      if (line.trim()) yield parseJson(line)
  } finally {
    input.destroy()
  }
}

function* opencodeParts(path: string) {
  const db = openDatabase(path, { readonly: true })
  try {
    const hasSessions = db.prepare("SELECT 1 FROM pragma_table_info('session') WHERE name = 'directory'").get()
    const directory = hasSessions ? "(SELECT directory FROM session WHERE session.id = part.session_id)" : "NULL"
    yield* db.prepare(`SELECT rowid AS row, *, ${directory} AS directory FROM part ORDER BY rowid`).iterate()
  } finally {
    db.close()
  }
}

const filesIn = (folder: string): ReadonlyArray<string> =>
  (unlessAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  )

const pathsOf = (agent: HookedAgent, root: string) => {
  if (agent === "opencode") return [root]
  if (agent === "claude-code") return filesIn(root).filter((path) => path.endsWith(".jsonl"))
  if (agent === "codex")
    return [root, join(root, "../archived_sessions")].flatMap(filesIn).filter((path) => path.endsWith(".jsonl"))
  const projects = unlessAbsent(() => readdirSync(root)) ?? []
  return projects.flatMap((project) => filesIn(join(root, project, "chats"))).filter((path) => path.endsWith(".jsonl"))
}

/** Gemini CLI names the project in a file beside the folder of its chats. */
const projectOf = (path: string) => {
  const file = join(dirname(path), "../.project_root")
  return existsSync(file) ? textAt([readFileSync(file, "utf8").trim()], 0) : undefined
}

/** The oldest first, so that a transcript comes before its forks. */
export const transcriptsOf = (agent: HookedAgent, { transcripts }: AgentFiles): ReadonlyArray<Transcript> =>
  pathsOf(agent, transcripts)
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false })
      return stats?.isFile() ? [{ path, born: stats.birthtimeMs || stats.mtimeMs, modified: stats.mtimeMs }] : []
    })
    .sort((a, b) => a.born - b.born)
    .map(({ path, modified }) => ({
      path,
      modified,
      thread: basename(path, ".jsonl"),
      project: agent === "gemini-cli" ? projectOf(path) : undefined,
      lines: () => (agent === "opencode" ? opencodeParts(path) : jsonLines(path)),
    }))
