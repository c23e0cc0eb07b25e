import { damaged, fieldText, type Input } from "./entry.js"

export const blockLength = 512

export interface TarHeader {
  readonly path: string
  readonly type: string
  readonly mode: number
  readonly size: number
  readonly target: string
}

export const untilNul = (bytes: Uint8Array): string => {
  const end = bytes.indexOf(0)
  return fieldText(end < 0 ? bytes : bytes.subarray(0, end))
}

const sum = (bytes: Uint8Array): number => {
  let total = 0
  for (const byte of bytes) total += byte
  return total
}

/** The sum of a header's bytes, with its own checksum field counted as spaces. */
export const checksumOf = (block: Uint8Array): number => sum(block) - sum(block.subarray(148, 156)) + 8 * 0x20

/** Octal text or, where GNU tar sets the top bit, a big-endian number. */
const numberIn = (field: Uint8Array): number => {
  if (field[0] === 0x80) return field.subarray(1).reduce((value, byte) => value * 256 + byte, 0)
  const digits = untilNul(field).trim()
  return /^[0-7]*$/.test(digits) ? Number.parseInt(digits || "0", 8) : Number.NaN
}

export const parseHeader = (input: Input, block: Uint8Array): TarHeader => {
  const field = (at: number, length: number) => block.subarray(at, at + length)
  const size = numberIn(field(124, 12))
  const name = untilNul(field(0, 100))
  const mode = numberIn(field(100, 8))
  if (name === "" || numberIn(field(148, 8)) !== checksumOf(block) || !Number.isSafeInteger(size + mode)) {
    throw damaged(input, "what it holds is not a tar file, or has a bad header")
  }
  const prefix = untilNul(field(257, 6)) === "ustar" ? untilNul(field(345, 155)) : ""
  return {
    path: prefix ? `${prefix}/${name}` : name,
    type: untilNul(field(156, 1)) || "0",
    mode,
    size,
    target: untilNul(field(157, 100)),
  }
}

/** The `<length> <key>=<value>\n` records of a pax header. */
export const parsePax = (input: Input, body: Uint8Array): Map<string, string> => {
  const records = new Map<string, string>()
  for (let at = 0; at < body.length; ) {
    const space = body.indexOf(0x20, at)
    const end = at + Number(fieldText(body.subarray(at, space)))
    const record = fieldText(body.subarray(space + 1, end - 1))
    const equals = record.indexOf("=")
    if (space < 0 || !(end > space) || body[end - 1] !== 0x0a || equals < 0) {
      throw damaged(input, "it has a bad pax header")
    }
    records.set(record.slice(0, equals), record.slice(equals + 1))
    at = end
  }
  return records
}
