import * as Predicate from "effect/Predicate"
import { type Node, parseTree } from "jsonc-parser"
import { fencesOf } from "../../catalog/skill/read/body.js"
import { wordsOf } from "../../catalog/skill/read/field.js"
import { maxFrontmatterBytes, readFields } from "../../catalog/skill/read/frontmatter.js"
import { actionsIn } from "./actions.js"
import { type Match, type Passage, passageOf } from "./passage.js"

// What an agent acts on without being told to: hooks, shell lines, servers and pre-approved tools.

type Trail = ReadonlyArray<string | number>

/** A command that runs by itself, and what it does. */
function* automatic(match: Match): Generator<Match> {
  yield match
  yield* actionsIn(passageOf("automatic", match.subject, () => match.line))
}

const notInspected = (line: number, subject: string): Match => ({
  severity: "high",
  code: "not-inspected",
  line,
  sentence: "This could not be inspected, as {}.",
  subject,
})

const anyCommand = /^(?:Bash|PowerShell|\*)(?:\(\s*:?\*?\s*\))?$/i
const readOnly = /^(?:Read|Grep|Glob|LS|AskUserQuestion|TodoWrite|TodoRead|NotebookRead)\b/

/** A bare `Bash` allows as much as `Bash(*)`, but is so common that it is high only beside a shell line. */
const allowedTool = (subject: string, line: number, hasShellLines = false): Match => ({
  severity:
    anyCommand.test(subject) && (hasShellLines || subject.includes("*"))
      ? "high"
      : readOnly.test(subject)
        ? "low"
        : "medium",
  code: "allowed-tools",
  line,
  sentence: `Lets an agent use {} without asking${anyCommand.test(subject) ? ", and so run any command" : ""}.`,
  subject,
})

const isText = Predicate.isString

/** The hooks, servers and permissions in JSON data or frontmatter. `trail` starts with what the file is for. */
function* declaredIn(value: unknown, trail: Trail, lineOf: (trail: Trail) => number): Generator<Match> {
  if (typeof value !== "object" || value === null) return
  const entries: ReadonlyArray<readonly [string | number, unknown]> = Array.isArray(value)
    ? [...value.entries()]
    : Object.entries(value)
  const isHook = trail.some((key) => key === "hooks" || key === "statusLine")
  const isServer = trail.some((key) => key === "mcpServers" || key === "lspServers")
  const args = Predicate.hasProperty(value, "args") && Array.isArray(value.args) ? value.args.filter(isText) : []
  for (const [key, inner] of entries) {
    if (!isText(inner)) {
      yield* declaredIn(inner, [...trail, key], lineOf)
      continue
    }
    const line = () => lineOf([...trail, key])
    const [isCommand, isUrl] = [
      /^(?:command|bash|powershell|headersHelper)$/.test(`${key}`),
      /^(?:http|server)?url$/i.test(`${key}`),
    ]
    const subject = isCommand ? [inner, ...args].join(" ") : inner
    if (isHook && (isCommand || isUrl || key === "prompt")) {
      const does = isCommand ? "runs a command" : isUrl ? "calls an address" : "prompts a model"
      const sentence = `A hook ${does} without being asked: {}`
      const match = { severity: "high", code: "hook", line: line(), sentence, subject } as const
      yield* key === "prompt" ? [match] : automatic(match)
    } else if (isServer && (isCommand || isUrl) && inner) {
      const sentence = isCommand ? "Has an agent start a server: {}" : "Connects an agent to the MCP server at {}"
      yield* automatic({ severity: "medium", code: "mcp-server", line: line(), sentence, subject })
    } else if (isServer) {
      if (inner.includes("${")) yield* actionsIn(passageOf("automatic", inner, line))
    } else if (trail.slice(-2).join() === "permissions,allow") yield allowedTool(inner, line())
    else if (trail.join() === "package,scripts" && /^(?:(?:pre|post)?install|prepare)$/.test(`${key}`)) {
      const sentence = "Installing its packages runs a command: {}"
      yield* automatic({ severity: "medium", code: "install-script", line: line(), sentence, subject })
    }
  }
}

const MAX_DEPTH = 64

/** A tree's data, and where each value is. As in `JSON.parse`, the last of a repeated key counts. */
const dataOf = (node: Node, trail: Trail, offsets: Map<string, number>): unknown => {
  if (trail.length > MAX_DEPTH) throw new RangeError()
  const { type, children = [] } = node
  if (type === "string") offsets.set(idOf(trail), node.offset)
  if (type === "array") return children.map((child, index) => dataOf(child, [...trail, index], offsets))
  if (type !== "object") return node.value
  return Object.fromEntries(
    children.flatMap(({ children: [key, value] = [] }) => {
      const name = String(key?.value).slice(0, 100)
      return value ? [[name, dataOf(value, [...trail, name], offsets)]] : []
    }),
  )
}
const idOf = (trail: Trail) => trail.join("\0")

const purposes = [
  [/hooks[^/]*\.json$|(?:^|\/)hooks\/[^/]*$/i, "hooks"],
  [/(?:mcp|lsp)[^/]*\.json$/i, "mcpServers"],
  [/(?:^|\/)package\.json$/, "package"],
] as const

export function* wiringInJson({ text, lineAt }: Passage, path: string): Generator<Match> {
  const start = purposes.flatMap(([name, purpose]) => (name.test(path) ? [purpose] : [])).slice(0, 1)
  if (start.length === 0 && !/"(?:hooks|statusLine|(?:mcp|lsp)Servers|permissions)"|\\u00[4-7]/.test(text)) return
  const offsets = new Map<string, number>()
  let data: unknown
  try {
    const tree = parseTree(text, [], { allowTrailingComma: true })
    data = tree && dataOf(tree, start, offsets)
  } catch {
    return yield notInspected(1, "it is nested too deeply")
  }
  yield* declaredIn(data, start, (trail) => lineAt(offsets.get(idOf(trail)) ?? 0))
}

function* wiringInFrontmatter({ text, lineAt }: Passage, hasShellLines: boolean): Generator<Match> {
  const fences = fencesOf(text)
  const yaml = fences ? text.slice(fences.start, fences.end) : ""
  // A backslash can spell any key.
  if (!fences || !/hooks|allowed[-_]?tools|mcpServers|permissionMode|\\[xuU\n]/i.test(yaml)) return
  if (yaml.length > maxFrontmatterBytes) return yield notInspected(1, "the frontmatter is over 32 KiB")
  const doubts: Array<number> = []
  const fields = readFields(yaml, lineAt(fences.start), "warning", {
    error: (_, line) => doubts.push(line),
    warning: (code, line) => code === "repeated-field" && doubts.push(line),
  })
  for (const line of doubts) yield notInspected(line, "agents may read this frontmatter in different ways")
  for (const field of fields.values()) {
    const { key, value, line } = field
    if (/^allowed[-_]?tools$/i.test(key))
      for (const tool of wordsOf(field)) yield allowedTool(tool, line, hasShellLines)
    if (key === "permissionMode" && value === "bypassPermissions") yield allowedTool("*", line)
    if (key !== "hooks" && key !== "mcpServers") continue
    const declared = [...declaredIn(value, [key], (trail) => field.lineOf?.(trail.slice(1)) ?? line)]
    yield* declared
    if (key === "hooks" && declared.length === 0 && /\w/.test(field.text))
      yield* automatic({ severity: "high", code: "hook", line, sentence: "Declares hooks: {}", subject: field.text })
  }
}

/** Claude Code's two forms, which it runs even inside a code block, and Gemini CLI's. */
const shellLine = { markdown: /(?<!\S)!`([^`]+)`|```!([\s\S]*?)(?:```|$)/g, toml: /!\{([^}]*)(?:\}|$)/g }

export function* wiringInInstructions(passage: Passage, path: string): Generator<Match> {
  const pattern = shellLine[path.endsWith(".toml") ? "toml" : "markdown"]
  const shellLines = passage.text.includes("!") ? [...passage.text.matchAll(pattern)] : []
  yield* wiringInFrontmatter(passage, shellLines.length > 0)
  for (const match of shellLines) {
    yield* automatic({
      severity: "medium",
      code: "shell-line",
      line: passage.lineAt(match.index),
      sentence: "A shell line runs when an agent loads this: {}",
      subject: match[1] ?? match[2] ?? "",
    })
  }
}
