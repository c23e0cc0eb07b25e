import { gzipSync, Zip, ZipDeflate } from "fflate"
import { bytesOf } from "../../kernel/text.js"
import { byPath } from "../tree/path.js"
import type { LoadedFile } from "../tree/tree.js"
import { concatBytes } from "./concat.js"
import { blockLength, checksumOf } from "./tar-header.js"

const modeOf = (file: LoadedFile) => (file.executable ? 0o755 : 0o644)

/** The same files give the same bytes, in any order, at any time and in any time zone. */
export const writeZip = (files: ReadonlyArray<LoadedFile>): Uint8Array<ArrayBuffer> => {
  const chunks: Array<Uint8Array> = []
  const zip = new Zip((error, chunk) => {
    if (error) throw error
    chunks.push(chunk)
  })
  for (const file of files.toSorted(byPath)) {
    const entry = new ZipDeflate(file.path)
    // A ZIP holds local time, so a local date is what stays the same everywhere.
    entry.mtime = new Date(2000, 0, 1, 12)
    entry.os = 3
    entry.attrs = (0o100000 | modeOf(file)) << 16
    zip.add(entry)
    entry.push(file.bytes, true)
  }
  zip.end()
  return concatBytes(chunks)
}

const tarEntry = (name: string, type: string, mode: number, content: Uint8Array): Array<Uint8Array> => {
  const header = new Uint8Array(blockLength)
  const octal = (at: number, digits: number, value: number) =>
    header.set(bytesOf(value.toString(8).padStart(digits, "0")), at)
  header.set(bytesOf(name).subarray(0, 100))
  octal(100, 7, mode)
  octal(108, 7, 0)
  octal(116, 7, 0)
  octal(124, 11, content.length)
  octal(136, 11, Date.UTC(2000, 0, 1) / 1000)
  header.set(bytesOf(type), 156)
  header.set(bytesOf("ustar\x0000"), 257)
  octal(148, 7, checksumOf(header))
  return [header, content, new Uint8Array((blockLength - (content.length % blockLength)) % blockLength)]
}

/** A pax record starts with its own length. That length counts its own digits. */
const paxPath = (path: string): Uint8Array => {
  const record = bytesOf(` path=${path}\n`)
  const digits = [1, 2, 3, 4].find((count) => String(record.length + count).length === count) ?? 5
  return concatBytes([bytesOf(String(record.length + digits)), record])
}

/** As repeatable as `writeZip`. Long and non-ASCII paths go in pax headers. */
export const writeTarGz = (files: ReadonlyArray<LoadedFile>): Uint8Array => {
  const blocks = files
    .toSorted(byPath)
    .flatMap((file) => [
      ...(/^[ -~]{1,100}$/.test(file.path) ? [] : tarEntry("PaxHeader", "x", 0o644, paxPath(file.path))),
      ...tarEntry(file.path, "0", modeOf(file), file.bytes),
    ])
  return gzipSync(concatBytes([...blocks, new Uint8Array(2 * blockLength)]), { mtime: 0 })
}
