import { maxEntries, tooManyFiles } from "../tree/limits.js"
import { damaged, fieldText, type Input, quoted, unsupported, viewOf } from "./entry.js"

export const signatures = {
  local: 0x04034b50,
  central: 0x02014b50,
  end: 0x06054b50,
  zip64End: 0x06064b50,
  zip64Locator: 0x07064b50,
}

/** A size or offset of this value is really in the zip64 extra field. */
const inZip64 = 0xffffffff

/** What the central directory claims about an entry. */
export interface ZipRecord {
  readonly path: string
  readonly rawName: Uint8Array
  readonly flags: number
  readonly method: number
  readonly crc: number
  readonly packedSize: number
  readonly size: number
  readonly mode: number
  readonly offset: number
}

const endLength = 22
const centralLength = 46

const uint64 = (view: DataView, at: number) => Number(view.getBigUint64(at, true))

const split = (input: Input) => unsupported(input, "it is one part of a split ZIP")

const findEnd = (input: Input, view: DataView): number => {
  const { length } = input.bytes
  for (let at = length - endLength; at >= Math.max(0, length - endLength - 0xffff); at--) {
    const found = view.getUint32(at, true) === signatures.end
    if (found && at + endLength + view.getUint16(at + 20, true) === length) return at
  }
  throw damaged(input, "the end of the ZIP is missing, so it was truncated or has something appended")
}

const locateDirectory = (input: Input, view: DataView, end: number) => {
  if (end < 20 || view.getUint32(end - 20, true) !== signatures.zip64Locator) {
    if (view.getUint16(end + 4, true) !== 0) throw split(input)
    return { count: view.getUint16(end + 10, true), start: view.getUint32(end + 16, true), stop: end }
  }
  const stop = uint64(view, end - 12)
  if (stop + 56 > end || view.getUint32(stop, true) !== signatures.zip64End) {
    throw damaged(input, "its zip64 directory is missing")
  }
  if (view.getUint32(stop + 16, true) !== 0) throw split(input)
  return { count: uint64(view, stop + 32), start: uint64(view, stop + 48), stop }
}

const extraFieldsFit = (extra: Uint8Array): boolean => {
  const view = viewOf(extra)
  let at = 0
  while (at + 4 <= extra.length) at += 4 + view.getUint16(at + 2, true)
  return at <= extra.length
}

/** Gives, call by call, each value itself or the 64-bit one that stands in for it in these extra fields. */
export const widener = (input: Input, path: string, extra: Uint8Array) => {
  const view = viewOf(extra)
  let at = 0
  while (at + 4 <= extra.length && view.getUint16(at, true) !== 1) at += 4 + view.getUint16(at + 2, true)
  const stop = at + 4 <= extra.length ? Math.min(extra.length, at + 4 + view.getUint16(at + 2, true)) : 0
  at += 4
  return (value: number): number => {
    if (value !== inZip64) return value
    at += 8
    if (at > stop) throw damaged(input, `the zip64 sizes of ${quoted(path)} are missing`)
    return uint64(view, at - 8)
  }
}

/** Reads the central directory, the only list of a ZIP's entries that is believed. */
export const readDirectory = (input: Input) => {
  const { bytes, limits } = input
  const view = viewOf(bytes)
  const end = findEnd(input, view)
  const { count, start, stop } = locateDirectory(input, view, end)
  if (count > maxEntries(limits)) throw tooManyFiles(input.name, limits.files)

  const records: Array<ZipRecord> = []
  let at = start
  while (records.length < count) {
    if (at + centralLength > stop || view.getUint32(at, true) !== signatures.central) {
      throw damaged(input, "its ZIP directory is truncated or misplaced")
    }
    const extraAt = at + centralLength + view.getUint16(at + 28, true)
    const commentAt = extraAt + view.getUint16(at + 30, true)
    const rawName = bytes.subarray(at + centralLength, extraAt)
    const path = fieldText(rawName)
    const extra = bytes.subarray(extraAt, commentAt)
    if (!extraFieldsFit(extra)) throw damaged(input, `the extra fields of ${quoted(path)} overrun their space`)
    const widen = widener(input, path, extra)
    records.push({
      path,
      rawName,
      flags: view.getUint16(at + 8, true),
      method: view.getUint16(at + 10, true),
      crc: view.getUint32(at + 16, true),
      mode: view.getUint16(at + 40, true),
      // In the order of the zip64 field.
      size: widen(view.getUint32(at + 24, true)),
      packedSize: widen(view.getUint32(at + 20, true)),
      offset: widen(view.getUint32(at + 42, true)),
    })
    at = commentAt + view.getUint16(at + 32, true)
  }
  if (at !== stop) throw damaged(input, "its ZIP directory does not hold the number of entries it declares")
  return { records, start, comment: fieldText(bytes.subarray(end + endLength)) }
}
