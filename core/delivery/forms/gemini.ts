// A plugin's manifest, commands and wiring as those of a Gemini CLI extension.

import { isNumber, isRecord, isString } from "effect/Predicate"
import { type Json, readWiring } from "../../catalog/plugin/wiring.js"
import { readFields } from "../../catalog/skill/read/frontmatter.js"
import { reportTo } from "../../catalog/skill/read/problem.js"
import { lastPart } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { bytesOf, textOf } from "../../kernel/text.js"
import { joined } from "../paths.js"
import { type Bundle, isShown } from "../plan/layout.js"

const textFile = (path: string, text: string): LoadedFile => ({ path, executable: false, bytes: bytesOf(text) })

export const jsonFile = (path: string, json: unknown): LoadedFile =>
  textFile(path, `${JSON.stringify(json, null, 2)}\n`)

export const splitMarkdown = (bytes: Uint8Array) => {
  const text = textOf(bytes).replaceAll("\r\n", "\n")
  const [whole = "", yaml = ""] = /^---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/.exec(text) ?? []
  const fields = readFields(yaml, 2, "warning", reportTo([], ""))
  return {
    name: fields.get("name")?.text,
    description: fields.get("description")?.text,
    body: text.slice(whole.length).trim(),
  }
}

export const ROOT = /\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b/g

const nameOf = (path: string) => lastPart(path).replace(/\.md$/i, "")

/** `!{...}` and `@{...}` are plain text in the original, and would run a command or read a file here. */
const command = (bytes: Uint8Array, home: string) => {
  const { description, body } = splitMarkdown(bytes)
  const prompt = body
    .replace(/([!@])\{/g, "$1 {")
    .replaceAll("$ARGUMENTS", "{{args}}")
    .replace(ROOT, () => home)
  // A JSON string is a TOML string too, once DEL is escaped.
  const line = (key: string, text: string) => `${key} = ${JSON.stringify(text).replaceAll("\x7f", "\\u007f")}\n`
  return (description ? line("description", description) : "") + line("prompt", prompt)
}

/** Gemini CLI refuses a subagent with fields that it does not know, and has other names for tools and models. */
const subagent = ({ path, bytes }: LoadedFile, home: string) => {
  const { name = nameOf(path), description = name, body } = splitMarkdown(bytes)
  const text = body.replace(ROOT, () => home)
  return `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n\n${text}\n`
}

export const hookEvents: ReadonlyMap<string, string> = new Map([
  ["PreToolUse", "BeforeTool"],
  ["PostToolUse", "AfterTool"],
  ["UserPromptSubmit", "BeforeAgent"],
  ["Stop", "AfterAgent"],
  ["SessionStart", "SessionStart"],
  ["SessionEnd", "SessionEnd"],
  ["Notification", "Notification"],
])

const tools = new Map([
  ["Bash", "run_shell_command"],
  ["Read", "read_file"],
  ["Write", "write_file"],
  ["Edit", "replace"],
  ["Glob", "glob"],
  ["Grep", "grep_search"],
])

const hookGroups = (event: string, groups: unknown) =>
  [groups]
    .flat()
    .filter(isRecord)
    .flatMap(({ matcher, hooks }) => {
      const commands = [hooks]
        .flat()
        .filter(isRecord)
        .filter(({ type }) => type === "command")
        .map(({ type, command, timeout }) => ({
          type,
          command,
          timeout: isNumber(timeout) ? timeout * 1000 : undefined,
        }))
      // Only a tool's matcher is a pattern. Any other is compared as it is.
      const matchers = !isString(matcher)
        ? [undefined]
        : event.endsWith("ToolUse")
          ? [matcher.replace(/\w+/g, (name) => tools.get(name) ?? name)]
          : matcher.split("|")
      return commands.length > 0 ? matchers.map((one) => ({ matcher: one, hooks: commands })) : []
    })

const server = (config: unknown) => {
  const { type, url, ...rest } = isRecord(config) ? config : {}
  return { ...rest, [type === "sse" ? "url" : "httpUrl"]: url }
}

/** `home` is the absolute path of the extension. */
export const extensionFiles = (bundle: Bundle, home: string): ReadonlyArray<LoadedFile> => {
  const { name, version = "0.0.0", files, whole, commands = [] } = bundle
  const { hooks, servers, subagents } = readWiring(whole ? files : [])
  const config = (path: string, json: Json) =>
    textFile(path, `${JSON.stringify(json, null, 2).replace(ROOT, () => `\${extensionPath}`)}\n`)
  const events: Record<string, ReadonlyArray<unknown>> = {}
  for (const [event, groups] of hooks) {
    const own = hookEvents.get(event)
    if (own) events[own] = [...(events[own] ?? []), ...hookGroups(event, groups)]
  }
  const mcpServers = Object.fromEntries(servers.map(([id, one]) => [id, server(one)]))
  return [
    // An extension's name has only letters, digits and dashes.
    config("gemini-extension.json", {
      name: name.replace(/[^a-zA-Z0-9-]/g, "-"),
      version,
      ...(servers.length > 0 && { mcpServers }),
    }),
    ...(Object.keys(events).length > 0 ? [config("hooks/hooks.json", { hooks: events })] : []),
    ...subagents.map((file) => textFile(`agents/${nameOf(file.path)}.md`, subagent(file, home))),
    ...files
      .filter((file) => commands.includes(file.path) && isShown(bundle)(file))
      .map(({ path, bytes }) => textFile(`commands/${name}/${nameOf(path)}.toml`, command(bytes, home))),
  ].map((file) => ({ ...file, path: joined(name, file.path) }))
}
