import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"
import { dirname, isAbsolute, join, relative, sep } from "node:path"
import * as Effect from "effect/Effect"
import { joined, PLUGINS } from "../../core/delivery/paths.js"
import type { Found, FoundFile, Symlink } from "../../core/delivery/port.js"
import { byPath, isIgnored } from "../../core/files/tree/path.js"
import { unreadable } from "../filesystem/read-file.js"
import { realPath } from "./places.js"

const walk = (root: string): Found => {
  const files: Array<FoundFile> = []
  const others: Array<string> = []
  const folders = [""]
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (isIgnored(entry.name)) continue
      const path = joined(folder, entry.name)
      const full = join(root, path)
      if (entry.isDirectory()) folders.push(path)
      else if (!entry.isFile()) others.push(path)
      else {
        const { size, mode, mtimeMs: modified } = lstatSync(full)
        const read = Effect.try({ try: () => readFileSync(full), catch: (cause) => unreadable(full, cause) })
        files.push({ path, size, modified, executable: (mode & 0o100) !== 0, read })
      }
    }
  }
  return { kind: "folder", files: files.sort(byPath), others }
}

/** Windows keeps the target of a junction as an absolute path. */
const targetOf = (link: string) => {
  const target = readlinkSync(link)
  return sep === "\\" && isAbsolute(target) ? relative(dirname(link), target).replaceAll(sep, "/") : target
}

const MAX_LINK_BYTES = 4096

export const linkAt = (path: string): Symlink | undefined => {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats?.isSymbolicLink())
    return { kind: "link", target: targetOf(path), leadsTo: existsSync(path) ? realPath(path) : undefined }
  const text = stats?.isFile() && stats.size <= MAX_LINK_BYTES ? readFileSync(path, "utf8") : ""
  return text.startsWith(`${PLUGINS}/`) && !text.includes("\n")
    ? { kind: "link", target: text, leadsTo: undefined, isText: true }
    : undefined
}

/** What is at a path, without following any symlink. */
export const look = (path: string): Found => {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (!stats) return { kind: "nothing" }
  if (stats.isDirectory()) return walk(path)
  return linkAt(path) ?? { kind: "file" }
}
