const maxLength = 1024
const maxDepth = 64
/** Nearly every path is one of these, and safe. */
const ordinaryPath = /^\.?\w[\w.-]*(?:\/\.?\w[\w.-]*)*$/

/**
 * Why `path` may not be joined to a folder on some system, as words that follow the path; undefined if it is safe.
 * A safe path is relative, has `/` between its parts, and stays safe when leading parts are dropped.
 */
export const pathProblem = (path: string): string | undefined => {
  if (path.length <= 2 * maxDepth && ordinaryPath.test(path)) return undefined
  if (path.includes("\0")) return "has a NUL character"
  if (path.includes("\\")) return "has a backslash"
  if (/\p{Cs}/u.test(path)) return "is not valid Unicode"
  if (path.startsWith("/")) return "is an absolute path"
  if (path.length > maxLength) return `is longer than ${maxLength} characters`
  const parts = path.split("/")
  if (parts.length > maxDepth) return `is more than ${maxDepth} folders deep`
  for (const part of parts) {
    // Windows drops trailing dots and spaces, so `.. ` climbs as `..` does.
    if (/^\.\.[. ]*$/.test(part)) return 'leaves its folder through ".."'
    if (/^[. ]*$/.test(part)) return "has an empty part"
    if (/^[a-z]:[. ]*$/i.test(part)) return "names a drive"
  }
  return undefined
}

export const isSafePath = (path: string): boolean => pathProblem(path) === undefined

/** Turns backslashes into `/` and drops `.` and empty parts. A leading `/` and `..` stay, for `pathProblem` to find. */
export const normalisePath = (path: string): string => {
  const parts = path.split(/[/\\]/).filter((part) => part !== "" && part !== ".")
  return (/^[/\\]/.test(path) ? "/" : "") + parts.join("/")
}

export const namesFolder = (path: string): boolean => /[/\\]$/.test(path)

/** Equal for two paths that a file system blind to case and Unicode form takes for one. */
export const foldPath = (path: string): string => path.normalize("NFD").toLowerCase().toUpperCase().normalize("NFD")

/** Two of these files that are one path on macOS and Windows, or a file and a folder that are. */
export const clashingPaths = (files: ReadonlyArray<{ readonly path: string }>): [string, string] | undefined => {
  const byFolded = new Map<string, string>()
  for (const { path } of files) {
    const other = byFolded.get(foldPath(path))
    if (other !== undefined) return [other, path]
    byFolded.set(foldPath(path), path)
  }
  for (const [folded, path] of byFolded) {
    for (let folder = parentOf(folded); folder !== ""; folder = parentOf(folder)) {
      const file = byFolded.get(folder)
      if (file !== undefined) return [file, path]
    }
  }
  return undefined
}

/** Whether a file or folder of this name is never part of a source. */
export const isIgnored = (name: string): boolean =>
  name === "node_modules" || name === "__MACOSX" || name === ".DS_Store" || name.toLowerCase() === ".git"

export const byPath = (a: { readonly path: string }, b: { readonly path: string }): number =>
  a.path < b.path ? -1 : a.path > b.path ? 1 : 0

export const lastPart = (path: string): string => path.slice(path.lastIndexOf("/") + 1)

/** The folder that holds `path`; empty at the root. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")))

/** Where a path, as someone wrote it, leads from `folder`; undefined if it is absolute or leaves the tree. */
export const resolve = (folder: string, written: string): string | undefined => {
  const path = written.trim().replaceAll("\\", "/")
  if (/^(?:\/|~|[a-z]:)/i.test(path)) return undefined
  const parts = folder === "" ? [] : folder.split("/")
  for (const part of path.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined
    if (part !== ".." && part !== "." && part !== "") parts.push(part)
  }
  return parts.join("/")
}
