// Finds the skill that an agent means by a name, a path or a shell command.
import { existsSync, readdirSync } from "node:fs"
import { homedir } from "node:os"
import { basename, dirname, join, resolve, sep } from "node:path"
import type { AgentFiles } from "./agents.js"

const IN_PLUGIN =
  /\/(?:(?:skills|extensions|\.plugins)\/([^/.][^/]*)|plugins\/(?:cache\/[^/]+\/([^/]+)\/[^/]+))\/skills\/.+$/
const IN_PROJECT = /\/\.(?:agents|claude|codex|gemini|opencode)\/(?:skills|extensions|plugins)\//

const slashed = (path: string) => path.replaceAll("\\", "/")

/** `NAME`, or `PLUGIN:NAME` for a skill inside a plugin. It reads nothing, as the folder may be long gone. */
export const nameOfFolder = (folder: string): string => {
  const path = slashed(folder).replace(/\/$/, "")
  const [, linked, cached] = IN_PLUGIN.exec(path) ?? []
  return [linked ?? cached ?? [], basename(path)].flat().join(":")
}

/** The skill's folder, if this is a SKILL.md where an agent looks for skills. Reading one's source is no use of it. */
export const folderOfEntry = (
  { user }: AgentFiles,
  path: string | undefined,
  cwd: string = sep,
): string | undefined => {
  const file = resolve(cwd, path?.replace(/^(?:~|\$HOME|\$\{HOME\})(?=[/\\])/, homedir) ?? "")
  const isOffered = IN_PROJECT.test(slashed(file)) || user.some((folder) => file.startsWith(folder + sep))
  return isOffered && basename(file) === "SKILL.md" ? dirname(file) : undefined
}

const READS = /^\s*(?:cat|bat|head|tail|less|more|nl|type|get-content|sed(?!.*\s-i))\s[^>]*$/i

/** The folders of the skills whose SKILL.md a shell command prints. */
export const foldersReadBy = (files: AgentFiles, command: string, cwd: string | undefined): ReadonlyArray<string> => {
  if (!command.includes("SKILL.md")) return []
  const words = command
    .replace(/\s2>\S+/g, "")
    .split(/[;&|\n]/)
    .filter((part) => READS.test(part))
    .flatMap((part) => part.match(/(?:"[^"]*"|'[^']*'|\\ |[^\s"'])+/g) ?? [])
  const paths = words.map((word) => word.replace(/["']|\\(?= )/g, ""))
  return [...new Set(paths.flatMap((path) => folderOfEntry(files, path, cwd) ?? []))]
}

const foldersAbove = (folder: string): ReadonlyArray<string> =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))]

/** Codex names a skill `PLUGIN:NAME` also if its own folder has a plugin's manifest. */
const hasManifest = (folder: string) => existsSync(join(folder, ".codex-plugin/plugin.json"))

/** Whether `PLUGIN:NAME` is a command of one of Gemini CLI's extensions. */
export const isExtensionCommand = ({ user }: AgentFiles, typed: string): boolean => {
  const parts = typed.split(":")
  return user.some((root) => existsSync(`${join(root, parts[0] ?? "", "commands", ...parts)}.toml`))
}

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : [])

/**
 * Gives a function that finds a skill by `NAME` or `PLUGIN:NAME`. Gemini CLI leaves the plugin out.
 * Claude Code prefers the user's skill to a project's, and the others the reverse.
 */
export const skillFinder = ({ user, project }: AgentFiles, cwd: string | undefined, userFirst: boolean) => {
  const own = foldersAbove(resolve(cwd ?? sep)).flatMap((folder) => project.map((path) => join(folder, path)))
  const roots = (userFirst ? [...user, ...own] : [...own, ...user]).filter((root) => existsSync(root))
  const extensions = roots.filter((root) => basename(root) === "extensions")
  return (typed: string): string | undefined => {
    const [name = "", plugin] = typed.split(":").reverse()
    if (/[/\\]|(?:^|:)\./.test(typed)) return undefined
    const folders = plugin
      ? roots.flatMap((root) => [
          join(root, plugin, "skills", name),
          join(root, ".plugins", plugin, "skills", name),
          ...[join(root, name)].filter(hasManifest),
        ])
      : [
          ...roots.map((root) => join(root, name)),
          ...extensions.flatMap((root) => namesIn(root).map((id) => join(root, id, "skills", name))),
        ]
    return folders.find((folder) => existsSync(join(folder, "SKILL.md")))
  }
}
