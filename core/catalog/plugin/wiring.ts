// What wires a plugin into an agent and so changes what the agent may do: hooks, MCP servers, subagents and the like.
import * as Either from "effect/Either"
import { isRecord, isString } from "effect/Predicate"
import { withoutCrlf } from "../../files/line-endings.js"
import { byPath, foldPath, lastPart, parentOf, resolve } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Hashing } from "../../kernel/digest.js"
import { isEntry } from "../skill/read/entry.js"
import { parseJson } from "./read/json-file.js"
import { manifestPaths } from "./read/manifest.js"

type Files = ReadonlyArray<LoadedFile>
export type Json = Readonly<Record<string, unknown>>

/** Each kind has a field in a manifest, and files or folders at the top of a plugin. */
export const wiringKinds = [
  { what: "MCP configuration", field: "mcpServers", places: [".mcp.json", "mcp.json"] },
  { what: "hooks", field: "hooks", places: ["hooks", "hooks.json"] },
  { what: "agents", field: "agents", places: ["agents"] },
  { what: "apps", field: "apps", places: [".app.json", "apps"] },
  {
    what: "permission rules",
    field: "permissions",
    places: ["settings.json", "permissions.json", ".claude/settings.json"],
  },
  { what: "language servers", field: "lspServers", places: [".lsp.json"] },
  { what: "monitors", field: "monitors", places: ["monitors"] },
  { what: "editor rules", field: "rules", places: ["rules"] },
  { what: "output styles", field: "outputStyles", places: ["output-styles"] },
]

const isAt = (place: string, path: string) => `${foldPath(path)}/`.startsWith(`${foldPath(place)}/`)

const inManifestFolder = (path: string) => /^\.[^/]*-plugin\//i.test(path)

/** A manifest can hold wiring inline. */
export const isManifest = (path: string): boolean =>
  inManifestFolder(path) || [...manifestPaths, "gemini-extension.json"].some((place) => isAt(place, path))

/** Whether a path within a plugin is wiring, which not even a link from a skill brings in. */
export const isWiring = (path: string): boolean =>
  inManifestFolder(path) || wiringKinds.some(({ places }) => places.some((place) => isAt(place, path)))

const jsonAt = (files: Files, path: string | undefined): unknown => {
  const file = files.find((one) => one.path === path)
  return file && Either.getOrUndefined(parseJson(file.bytes, file.path))
}

const pathsIn = (field: unknown) =>
  [field].flat().flatMap((one) => (isString(one) ? (resolve("", one.replace(/^\$\{\w*PLUGIN_ROOT\}/, ".")) ?? []) : []))

/** A plugin's wiring as Claude Code reads it: from the usual files, and from its manifest, inline or by path. */
export const readWiring = (files: Files) => {
  const manifest: Json =
    [".claude-plugin/plugin.json", ...manifestPaths].map((path) => jsonAt(files, path)).find(isRecord) ?? {}
  const configs = (field: string, ...usual: ReadonlyArray<string>): ReadonlyArray<Json> =>
    [...[...new Set([...usual, ...pathsIn(manifest[field])])].map((path) => jsonAt(files, path)), manifest[field]]
      .flat()
      .filter(isRecord)
      .map((config) => [config[field]].find(isRecord) ?? config)
  const entries = (field: string, ...usual: ReadonlyArray<string>) => configs(field, ...usual).flatMap(Object.entries)
  const agentPlaces = ["agents", ...pathsIn(manifest.agents)]
  const { name, version, description, author, keywords, homepage, repository, license, ...settings } = manifest
  return {
    manifest,
    /** By event. */
    hooks: entries("hooks", "hooks/hooks.json", "hooks.json").filter(([, groups]) => Array.isArray(groups)),
    servers: entries("mcpServers", ".mcp.json", "mcp.json").filter(([, server]) => isRecord(server)),
    subagents: files.filter(({ path }) => /\.md$/i.test(path) && agentPlaces.some((place) => isAt(place, path))),
    others: [
      ...configs("lspServers", ".lsp.json"),
      ...configs("monitors", "monitors/monitors.json"),
      ...configs("settings", "settings.json"),
      ...configs("experimental"),
    ],
    /** The fields of the manifest that do more than describe the plugin. */
    settings: Object.entries(settings).filter(([field]) => !["skills", "commands", "displayName"].includes(field)),
  }
}

/** The command lines and addresses anywhere in a piece of configuration. */
const commandsIn = (value: unknown): ReadonlyArray<string> => {
  if (Array.isArray(value)) return value.flatMap(commandsIn)
  if (!isRecord(value)) return []
  const { command, args, env, url, prompt, headersHelper, ...rest } = value
  const variables = Object.entries(isRecord(env) ? env : {}).map(([name, text]) => `${name}=${text}`)
  const line = command === undefined ? undefined : [...variables, command, args ?? []].flat().join(" ")
  return [...[line, url, prompt, headersHelper].filter(isString), ...Object.values(rest).flatMap(commandsIn)]
}

/** What a user agrees to: a line for each command that would run, each server and each subagent. */
export const describeWiring = (files: Files): ReadonlyArray<string> => {
  const { hooks, servers, subagents, others } = readWiring(files)
  const lines = [
    ...hooks.flatMap(([event, groups]) => commandsIn(groups).map((line) => `hook ${event}: ${line}`)),
    ...servers.flatMap(([name, server]) => commandsIn(server).map((line) => `MCP server ${name}: ${line}`)),
    ...commandsIn(others).map((line) => `program: ${line}`),
    ...subagents.map(({ path }) => `subagent: ${path}`),
  ]
  const rest = files.filter(({ path }) => isWiring(path) && !isManifest(path)).map(({ path }) => `settings: ${path}`)
  return lines.length > 0 ? [...new Set(lines)] : rest
}

/**
 * Names the content that an agreement is for: the wiring, and the files that its commands could run. Skills' own files
 * count only where the wiring names them, so that a change of wording needs no new agreement.
 */
export const wiringDigest = (sha256: Hashing, files: Files): string | undefined => {
  const { hooks, servers, subagents, others, settings } = readWiring(files)
  const isWired = ({ path }: LoadedFile) => isWiring(path) && !isManifest(path)
  if (hooks.length + servers.length + subagents.length + others.length === 0 && !files.some(isWired)) return undefined
  const text = JSON.stringify([hooks, servers, others, settings])
  const skills = files.filter(({ path }) => isEntry(lastPart(path))).map(({ path }) => parentOf(path))
  const mayRun = ({ path }: LoadedFile) =>
    !isManifest(path) && !/\.md$/i.test(path) && !skills.some((folder) => isAt(folder, path))
  const counted = files
    .filter((file) => isWired(file) || subagents.includes(file) || mayRun(file) || text.includes(`/${file.path}`))
    .sort(byPath)
  return sha256.hex(JSON.stringify([text, counted.map(({ path, bytes }) => [path, sha256.hex(withoutCrlf(bytes))])]))
}
