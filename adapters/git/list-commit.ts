import { type Entry, fieldText } from "../../core/files/archive/entry.js"
import { MiB } from "../../core/files/tree/limits.js"
import { type GitContext, gitOutput } from "./run-git.js"

interface Blob {
  readonly id: string
  readonly size: number
}

/** Starting git costs more than reading many files, so each read also takes in the files that follow it. */
const readAheadBytes = 8 * MiB
const maxLinkBytes = 4096

/** Reads objects straight from the repository. A checkout would apply line-ending rules and run filters. */
const blobReader = (context: GitContext, blobs: ReadonlyArray<Blob>) => {
  const held = new Map<Blob, Buffer>()
  const readFrom = (first: Blob) => {
    let room = readAheadBytes + first.size
    const batch = blobs.slice(blobs.indexOf(first)).filter(({ size }) => {
      if (size > room) return false
      room -= size
      return true
    })
    const input = batch.map(({ id }) => `${id}\n`).join("")
    const output = gitOutput(context, ["cat-file", "--batch"], first.size + 2 * readAheadBytes, input)
    held.clear()
    let at = 0
    for (const blob of batch) {
      const start = output.indexOf("\n", at) + 1
      held.set(blob, output.subarray(start, start + blob.size))
      at = start + blob.size + 1
    }
  }
  return (blob: Blob): Uint8Array => {
    if (!held.has(blob)) readFrom(blob)
    return new Uint8Array(held.get(blob) ?? [])
  }
}

/** The files and symlinks among lines of `ls-tree -l`. Submodules are other repositories, and are left out. */
export const entriesOf = (context: GitContext, lines: ReadonlyArray<string>): ReadonlyArray<Entry> => {
  const blobs = lines.flatMap((line) => {
    const [, mode, id = "", size, path] = /^(\d+) blob (\w+) +(\d+)\t(.+)$/s.exec(line) ?? []
    return path ? [{ mode, id, size: Number(size), path }] : []
  })
  const links = blobs.filter(({ mode }) => mode === "120000")
  const [readLink, readFile] = [blobReader(context, links), blobReader(context, blobs)]
  return blobs.map((blob) => {
    const { mode, size, path } = blob
    if (mode !== "120000")
      return { kind: "file", path, size, executable: mode === "100755", read: () => readFile(blob) }
    return size > maxLinkBytes
      ? { kind: "special", path }
      : { kind: "symlink", path, target: fieldText(readLink(blob)) }
  })
}

/** The files and symlinks of a commit, or those at and below some of its paths. */
export const listCommit = (context: GitContext, commit: string, paths: ReadonlyArray<string> = []) => {
  const listing = gitOutput(context, ["ls-tree", "-r", "-l", "-z", commit, "--", ...paths], 64 * MiB)
  return entriesOf(context, fieldText(listing).split("\0"))
}
