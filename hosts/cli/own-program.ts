import { existsSync, realpathSync } from "node:fs"
import { delimiter, join } from "node:path"

/**
 * The words with which an agent starts Skillbook: its name where that is this very program for good, which a package
 * runner's folder is not; else its path.
 */
export const ownProgram = (): readonly [string, ...Array<string>] => {
  const self = realpathSync(process.argv[1] ?? "")
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"))
  const named = folders.map((folder) => join(folder, "skillbook")).find((path) => existsSync(path))
  return named && realpathSync(named) === self ? ["skillbook"] : [process.execPath, self]
}
