import { isIgnored, isSafePath } from "../files/tree/path.js"

/** Where an agent's folder keeps the trees of plugins. Agents pass over names that start with a dot. */
export const PLUGINS = ".plugins"

/** Windows has more spellings of `.git` than other systems. */
const isOffLimits = (part: string) => isIgnored(part) || /^(?:\.git[. ]*(?::.*)?|git~\d+)$/i.test(part)

/** Whether a path stays below where it starts on every system, and out of a repository's own files. */
export const isPlainPath = (path: string): boolean => isSafePath(path) && !path.split("/").some(isOffLimits)

export const isPlainName = (name: string): boolean => !/^\.|[/:\p{Cc}]/u.test(name) && isPlainPath(name)

export const joined = (...parts: ReadonlyArray<string>): string => parts.filter((part) => part !== "").join("/")

/** A path as seen from a folder, if it is inside it. */
export const below = (folder: string, path: string): string | undefined => {
  const prefix = folder === "" || folder.endsWith("/") ? folder : `${folder}/`
  return path === folder ? "" : path.startsWith(prefix) ? path.slice(prefix.length) : undefined
}
