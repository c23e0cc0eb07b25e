import { MiB } from "../tree/limits.js"
import { byPath, lastPart, namesFolder, normalisePath, parentOf } from "../tree/path.js"
import type { Entry, Input, Listing } from "./entry.js"
import type { TarHeader } from "./tar-header.js"
import { scanTar } from "./tar-scan.js"

/** How much content is held at a time. A tar.gz can only be read from its start, so each refill is a whole pass. */
const windowBytes = 32 * MiB

const entryOf = ({ path, type, size, mode, target }: TarHeader, read: () => Uint8Array): Entry => {
  if (type === "5" || (type === "0" && namesFolder(path))) return { kind: "folder", path }
  if (type === "1" || type === "2") return { kind: type === "1" ? "hardlink" : "symlink", path, target }
  if (type !== "0" && type !== "7") return { kind: "special", path }
  return { kind: "file", path, size, executable: (mode & 0o111) !== 0, read }
}

/** The tar of macOS writes the extended attributes of `name` as a file `._name` beside it. */
const withoutAppleDoubles = (entries: ReadonlyArray<Entry>): ReadonlyArray<Entry> => {
  const paths = new Set(entries.map((entry) => normalisePath(entry.path)))
  return entries.filter(({ path }) => {
    const name = lastPart(path)
    return !(name.startsWith("._") && paths.has(normalisePath(`./${parentOf(path)}/${name.slice(2)}`)))
  })
}

/** Verifies a tar.gz. Of its content, only a window of files that are neighbours in path order is kept. */
export const listTar = (input: Input): Listing => {
  const headers: Array<TarHeader & { readonly index: number }> = []
  const held = new Map<number, Uint8Array>()
  let room = windowBytes

  const hold = ({ index, size }: { readonly index: number; readonly size: number }) => {
    if (size > room) return
    room -= size
    held.set(index, new Uint8Array(size))
  }

  const comment = scanTar(input, (header) => {
    const index = headers.length
    headers.push({ ...header, index })
    hold({ index, size: header.size })
    return held.get(index)
  })

  const refillFrom = (first: (typeof headers)[number]): Uint8Array => {
    const ordered = headers.toSorted(byPath)
    const bytes = new Uint8Array(first.size)
    held.clear()
    held.set(first.index, bytes)
    room = windowBytes
    for (const header of ordered.slice(ordered.indexOf(first) + 1)) hold(header)
    let index = 0
    scanTar(input, () => held.get(index++))
    return bytes
  }

  const entries = headers.map((header) => entryOf(header, () => held.get(header.index) ?? refillFrom(header)))
  return { entries: withoutAppleDoubles(entries), comment }
}
