import type { Entry } from "../archive/entry.js"
import { unsafeReasons } from "./tree.js"

export interface Folder {
  readonly kind: "folder"
  readonly parent: Folder | undefined
  readonly children: Map<string, Node>
}

type Link = Extract<Entry, { readonly target: string }>
type Node = Folder | Link | Extract<Entry, { readonly kind: "file" }> | { readonly kind: "special" | "repeated" }

/** Arranges entries as the folders they would unpack to, and gives the root. `onFolder` hears of each new folder. */
export const arrange = (entries: ReadonlyArray<Entry>, onFolder: () => void): Folder => {
  const root: Folder = { kind: "folder", parent: undefined, children: new Map() }
  const subfolder = (parent: Folder, name: string): Folder => {
    const known = parent.children.get(name)
    if (known?.kind === "folder") return known
    onFolder()
    const folder: Folder = { kind: "folder", parent, children: new Map() }
    parent.children.set(name, known ? { kind: "repeated" } : folder)
    return folder
  }
  for (const entry of entries) {
    const parts = entry.path.split("/")
    const name = entry.kind === "folder" ? undefined : parts.pop()
    const { children } = parts.reduce(subfolder, root)
    if (name === undefined) continue
    if (children.has(name)) children.set(name, { kind: "repeated" })
    else children.set(name, "read" in entry || "target" in entry ? entry : { kind: "special" })
  }
  return root
}

/** What a link leads to, or why it leads nowhere. */
type Resolved = Exclude<Node, Link> | string

const maxChain = 40

/** Follows links part by part, as a file system would, never above `source`. Each link is worked out once. */
export const linkResolver = (archiveRoot: Folder, source: Folder) => {
  const known = new Map<Link, Resolved>()

  const walk = (link: Link, folder: Folder, chain: number): Resolved => {
    const target = link.target.replaceAll("\\", "/")
    if (/^(\/|[a-z]:)/i.test(target)) return unsafeReasons.outside
    let at: Resolved = link.kind === "symlink" ? folder : archiveRoot
    for (const part of target.split("/")) {
      if (typeof at === "string") return at
      if (at.kind !== "folder") return unsafeReasons.dangling
      if (part === "" || part === ".") continue
      if (part === ".." && (at === source || at === archiveRoot)) return unsafeReasons.outside
      const next: Node | undefined = part === ".." ? at.parent : at.children.get(part)
      at = next ? resolve(next, at, chain + 1) : unsafeReasons.dangling
    }
    return at
  }

  const resolve = (node: Node, folder: Folder, chain = 0): Resolved => {
    if (!("target" in node)) return node
    const resolved = known.get(node) ?? (chain > maxChain ? unsafeReasons.dangling : walk(node, folder, chain))
    known.set(node, resolved)
    return resolved
  }
  return resolve
}
