import CRC32 from "crc-32"
import { unpacksTooLarge } from "../tree/limits.js"
import { namesFolder } from "../tree/path.js"
import { damaged, type Entry, fieldText, type Input, type Listing, quoted, unsupported, viewOf } from "./entry.js"
import { inflateEntry, type Meter, meterFor } from "./inflate.js"
import { readDirectory, signatures, widener, type ZipRecord } from "./zip-directory.js"

const flags = { encrypted: 0x41, sizesFollowData: 0x08 }
const methods = { stored: 0, deflated: 8 }
const fileTypes = { mask: 0o170000, none: 0, file: 0o100000, folder: 0o040000, symlink: 0o120000 }
const localLength = 30
const maxLinkBytes = 4096

interface Located extends ZipRecord {
  readonly packed: Uint8Array
  readonly end: number
}

/** Finds an entry's data, and checks that a reader going by local headers would see the same entry. */
const locate = (input: Input, view: DataView, record: ZipRecord, directoryStart: number): Located => {
  const { offset, rawName } = record
  const name = quoted(record.path)
  if (offset + localLength > directoryStart || view.getUint32(offset, true) !== signatures.local) {
    throw damaged(input, `the header of ${name} is missing`)
  }
  const localFlags = view.getUint16(offset + 6, true)
  if ((record.flags | localFlags) & flags.encrypted) throw unsupported(input, `${name} is encrypted`)
  if (record.method !== methods.stored && record.method !== methods.deflated) {
    throw unsupported(input, `${name} uses compression method ${record.method}`)
  }

  const extraAt = offset + localLength + view.getUint16(offset + 26, true)
  const dataAt = extraAt + view.getUint16(offset + 28, true)
  const localName = input.bytes.subarray(offset + localLength, extraAt)
  if (localName.length !== rawName.length || localName.some((byte, index) => byte !== rawName[index])) {
    throw damaged(input, `${name} has a different name, ${quoted(fieldText(localName))}, in its local header`)
  }

  const widen = widener(input, record.path, input.bytes.subarray(extraAt, dataAt))
  const sizesAgree = () =>
    view.getUint32(offset + 14, true) === record.crc &&
    widen(view.getUint32(offset + 22, true)) === record.size &&
    widen(view.getUint32(offset + 18, true)) === record.packedSize
  if (view.getUint16(offset + 8, true) !== record.method || !(localFlags & flags.sizesFollowData || sizesAgree())) {
    throw damaged(input, `the two headers of ${name} differ on its size, CRC or compression`)
  }

  const end = dataAt + record.packedSize
  if (end > directoryStart) throw damaged(input, `the data of ${name} is truncated or overlaps the ZIP directory`)
  return { ...record, packed: input.bytes.subarray(dataAt, end), end }
}

const refuseOverlaps = (input: Input, entries: ReadonlyArray<Located>) => {
  let previous: Located | undefined
  for (const entry of entries.toSorted((a, b) => a.offset - b.offset)) {
    if (previous && entry.offset < previous.end) {
      throw damaged(input, `${quoted(entry.path)} overlaps ${quoted(previous.path)}`)
    }
    previous = entry
  }
}

/** Unpacks an entry against its declared size and CRC, keeping the output only if given a place for it. */
const unpack = (input: Input, entry: Located, meter: Meter, into?: Uint8Array) => {
  const { packed } = entry
  const subject = quoted(entry.path)
  let size = 0
  let crc = 0
  const emit = (chunk: Uint8Array) => {
    if (size + chunk.length > entry.size) throw damaged(input, `${subject} unpacks to more than its declared size`)
    into?.set(chunk, size)
    size += chunk.length
    crc = CRC32.buf(chunk, crc)
  }
  if (entry.method === methods.stored) {
    meter(packed.length, packed.length)
    emit(packed)
  } else {
    inflateEntry(input, entry.size, { packed, subject, meter, emit })
  }
  if (size < entry.size) throw damaged(input, `${subject} unpacks to less than its declared size`)
  if (crc >>> 0 !== entry.crc) throw damaged(input, `${subject} fails its CRC check`)
}

const entryOf = (input: Input, located: Located): Entry => {
  const { path, size, mode } = located
  const read = () => {
    const bytes = new Uint8Array(size)
    unpack(input, located, () => {}, bytes)
    return bytes
  }
  const type = mode & fileTypes.mask
  if (namesFolder(path) || (type === fileTypes.folder && size === 0)) return { kind: "folder", path }
  if (type === fileTypes.symlink && size <= maxLinkBytes) return { kind: "symlink", path, target: fieldText(read()) }
  if (type !== fileTypes.file && type !== fileTypes.none) return { kind: "special", path }
  return { kind: "file", path, size, executable: (mode & 0o111) !== 0, read }
}

/** Verifies every entry of a ZIP, cheap checks first. */
export const listZip = (input: Input): Listing => {
  const { records, start, comment } = readDirectory(input)
  const view = viewOf(input.bytes)
  const entries = records.map((record) => locate(input, view, record, start))
  refuseOverlaps(input, entries)
  const { unpackedBytes } = input.limits
  if (entries.reduce((sum, { size }) => sum + size, 0) > unpackedBytes) throw unpacksTooLarge(input.name, unpackedBytes)
  const meter = meterFor(input)
  for (const entry of entries) unpack(input, entry, meter)
  return { entries: entries.map((entry) => entryOf(input, entry)), comment }
}
