import { MiB, maxEntries, tooManyFiles, unpacksTooLarge } from "../tree/limits.js"
import { namesFolder } from "../tree/path.js"
import { damaged, type Input, quoted, unsupported } from "./entry.js"
import { gunzipChecked } from "./gunzip.js"
import { blockLength, parseHeader, parsePax, type TarHeader, untilNul } from "./tar-header.js"

/** Says where an entry's content should go, or nothing to let it pass. */
export type Visit = (header: TarHeader) => Uint8Array | undefined

/** The parser asks for the next `length` bytes, to be put `into` a buffer or dropped. */
type Parser<Result> = Generator<{ readonly length: number; readonly into?: Uint8Array | undefined }, Result, void>

/** All long names and pax headers of an archive together. They are held in memory, unlike file contents. */
const maxExtensionBytes = 32 * MiB

function* content(length: number, into: Uint8Array | undefined): Parser<void> {
  yield { length, into }
  yield { length: (blockLength - (length % blockLength)) % blockLength }
}

const shapesEntry = /^(path|linkpath|size|GNU\.sparse\..*)$/

/** A GNU long name is taken as the pax record that says the same. */
const recordsOf = (input: Input, type: string, body: Uint8Array): ReadonlyMap<string, string> =>
  type === "x" || type === "g" ? parsePax(input, body) : new Map([[type === "L" ? "path" : "linkpath", untilNul(body)]])

const extend = (input: Input, header: TarHeader, extensions: ReadonlyMap<string, string>): TarHeader => {
  const path = extensions.get("path") ?? header.path
  const size = extensions.get("size") ?? String(header.size)
  if (header.type === "S" || [...extensions.keys()].some((key) => key.startsWith("GNU.sparse."))) {
    throw unsupported(input, `${quoted(path)} is a sparse file`)
  }
  if (!/[0-7]/.test(header.type)) throw unsupported(input, `${quoted(path)} is of a kind that only some tars know`)
  // Readers disagree on whether content follows a link or folder that declares some.
  if (!/^\d+$/.test(size) || ((/[1-6]/.test(header.type) || namesFolder(path)) && Number(size) > 0)) {
    throw damaged(input, `${quoted(path)} has a bad size`)
  }
  const target = extensions.get("linkpath") ?? header.target
  if (/[12]/.test(header.type) !== (target !== ""))
    throw damaged(input, `it is unclear whether ${quoted(path)} is a link`)
  return { ...header, path, size: Number(size), target }
}

function* parse(input: Input, visit: Visit): Parser<string> {
  const { name, limits } = input
  const block = new Uint8Array(blockLength)
  const extensions = new Map<string, string>()
  let comment = ""
  let declaredBytes = 0
  let extensionBytes = 0
  for (let count = 0; count <= maxEntries(limits); count++) {
    yield { length: blockLength, into: block }
    if (block.every((byte) => byte === 0)) return comment
    const header = parseHeader(input, block)

    if (/[xgLK]/.test(header.type) && header.target === "") {
      extensionBytes += header.size
      if (header.size > MiB || extensionBytes > maxExtensionBytes) throw damaged(input, "its headers are oversized")
      const body = new Uint8Array(header.size)
      yield* content(body.length, body)
      const records = recordsOf(input, header.type, body)
      if (header.type === "g") comment = records.get("comment") ?? comment
      for (const [key, value] of records) {
        if (!shapesEntry.test(key)) continue
        // Readers disagree on which of two such headers wins, and on whether a global one counts.
        if (header.type === "g" || extensions.has(key)) throw damaged(input, `an entry has more than one ${key}`)
        extensions.set(key, value)
      }
      continue
    }

    const entry = extend(input, header, extensions)
    extensions.clear()
    declaredBytes += entry.size
    if (declaredBytes > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes)
    yield* content(entry.size, visit(entry))
  }
  throw tooManyFiles(name, limits.files)
}

/** Goes once through a tar.gz, verifying all of it, and gives its comment. */
export const scanTar = (input: Input, visit: Visit): string => {
  const parser = parse(input, visit)
  let step = parser.next()
  let filled = 0
  gunzipChecked(input, (chunk) => {
    let at = 0
    while (!step.done) {
      const { length, into } = step.value
      const part = chunk.subarray(at, at + length - filled)
      into?.set(part, filled)
      at += part.length
      filled += part.length
      if (filled < length) return
      filled = 0
      step = parser.next()
    }
    if (chunk.subarray(at).some((byte) => byte !== 0)) throw damaged(input, "data follows the end of its tar file")
  })
  if (!step.done) throw damaged(input, "what it holds is truncated, or is not a tar file")
  return step.value
}
