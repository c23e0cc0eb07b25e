// The files that a form needs and a plugin does not have: manifests, converted commands, and rewritten paths.
import { standaloneSkills } from "../../catalog/plugin/standalone.js"
import { isManifest, isWiring, readWiring } from "../../catalog/plugin/wiring.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { withName } from "../../catalog/skill/rename.js"
import { sameText } from "../../files/line-endings.js"
import { parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { bytesOf, validTextOf } from "../../kernel/text.js"
import { joined } from "../paths.js"
import { addressOf, type Bundle, copiedIn, isShown, layOut, type Placed, skillFiles } from "../plan/layout.js"
import type { AgentFolder, Form } from "./form.js"
import { extensionFiles, jsonFile, ROOT, splitMarkdown } from "./gemini.js"

type Files = ReadonlyArray<Placed<LoadedFile>>

/** Each skill with the shared files that it refers to, under the name that the library gave it. */
const selfContained = (bundle: Bundle, folder: string): Files => {
  const standalone = standaloneSkills(bundle.files.filter(({ path }) => !isWiring(path) && !isManifest(path)))
  return (bundle.skills ?? []).filter(isShown(bundle)).flatMap((skill) =>
    standalone(skill.path, skillFiles(bundle, skill)).map((file) => {
      const needsName = isEntry(file.path) && splitMarkdown(file.bytes).name !== skill.name
      const bytes = needsName ? withName(file.bytes, skill.name) : file.bytes
      return { ...file, bytes, path: joined(folder, skill.name, file.path) }
    }),
  )
}

/** Nothing where all of them are in the usual folder, which needs no listing. */
const listing = (paths: ReadonlyArray<string>, usual: string) =>
  paths.every((path) => parentOf(path) === usual) ? undefined : paths.map((path) => `./${path}`)

const claudeManifest = (bundle: Bundle) => {
  const { name, files, whole, skills = [], commands = [] } = bundle
  const has = (path: string) => files.some((file) => file.path === path)
  const folders = skills.filter(isShown(bundle)).filter(({ path }) => !has(path))
  return jsonFile(joined(name, ".claude-plugin/plugin.json"), {
    ...(whole && has("mcp.json") && !has(".mcp.json") && { mcpServers: "./mcp.json" }),
    ...(whole && readWiring(files).manifest),
    name,
    skills: listing(
      folders.map(({ path }) => path),
      "skills",
    ),
    commands: listing(
      commands.filter((path) => isShown(bundle)({ path })),
      "commands",
    ),
  })
}

/** Codex leaves the variable for a plugin's root as it is, so it becomes a path from the file. */
const withoutRootVariable = (file: Placed<LoadedFile>): Files => {
  const text = /\.md$/i.test(file.path) ? validTextOf(file.bytes, { keepBom: true }) : undefined
  const up = Array.from(file.path.split("/").slice(2), () => "..").join("/") || "."
  const rewritten = text?.replace(ROOT, up)
  return rewritten && rewritten !== text ? [{ ...file, bytes: bytesOf(rewritten) }] : []
}

const codexManifest = (folder: string, { name }: Bundle) =>
  jsonFile(joined(folder, ".codex-plugin/plugin.json"), { name })

const generators: Readonly<Record<Form, (bundle: Bundle, folder: AgentFolder) => Files>> = {
  "claude-plugin": (bundle) => [claudeManifest(bundle)],
  "codex-plugin": (bundle) => [
    codexManifest(bundle.name, bundle),
    ...copiedIn("codex-plugin", bundle).flatMap(withoutRootVariable),
  ],
  "gemini-extension": (bundle, folder) => [
    ...selfContained(bundle, joined(bundle.name, "skills")),
    ...extensionFiles(bundle, joined(addressOf(folder), bundle.name)),
  ],
  "codex-skills": (bundle) => [
    ...selfContained(bundle, ""),
    ...(bundle.skills ?? []).filter(isShown(bundle)).map(({ name }) => codexManifest(name, bundle)),
  ],
  skills: (bundle) => selfContained(bundle, ""),
}

/** What these folders hold besides plain copies of the plugin's files. Each path starts with its form. */
export const generatedFor = (bundle: Bundle, folders: ReadonlyArray<AgentFolder>): Files =>
  [...new Map(bundle.layout ? folders.map((folder) => [folder.form ?? "skills", folder]) : [])].flatMap(
    ([form, folder]) => {
      const copied = new Map(copiedIn(form, bundle).map(({ path, bytes }) => [path, bytes]))
      return generators[form](bundle, folder)
        .filter(({ path, bytes }) => !sameText(copied.get(path) ?? Uint8Array.of(0), bytes))
        .map((file) => ({ ...file, path: joined(form, file.path) }))
    },
  )

/** `layOut` for a bundle whose bytes are at hand. */
export const render = (bundle: Bundle, folders: ReadonlyArray<AgentFolder>) =>
  layOut({ ...bundle, generated: generatedFor(bundle, folders) }, folders)
