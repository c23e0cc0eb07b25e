import CRC32 from "crc-32"
import { Gunzip } from "fflate"
import { concatBytes } from "./concat.js"
import { damaged, type Input, viewOf } from "./entry.js"
import { guarded, inflateSlices, meterFor } from "./inflate.js"

const subject = "its gzip data"
const memberHeader = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0)
const trailerLength = 8
const maxMembers = 20_000

/** Streams out a gzip file and checks the CRC and size of each of its members, which fflate does not. */
export const gunzipChecked = (input: Input, emit: (chunk: Uint8Array) => void): void => {
  const { bytes } = input
  const view = viewOf(bytes)
  let crc = 0
  let size = 0
  let members = 0
  const trailerEndsAt = (end: number) =>
    end >= trailerLength &&
    end <= bytes.length &&
    view.getInt32(end - trailerLength, true) === crc &&
    view.getUint32(end - 4, true) === size >>> 0
  const mismatch = () => damaged(input, "it is truncated or fails its gzip CRC check")

  const inflater = new Gunzip()
  inflater.onmember = (start) => {
    if (!trailerEndsAt(start)) throw mismatch()
    if (++members > maxMembers) throw damaged(input, `it is cut into more than ${maxMembers} gzip members`)
    crc = 0
    size = 0
  }

  // BSD tar pads what it writes to a pipe with zeros, and the trailer itself may end in some.
  const padding = bytes.findLastIndex((byte) => byte !== 0) + 1
  inflateSlices(input, inflater, {
    packed: bytes.subarray(0, padding),
    subject,
    meter: meterFor(input),
    emit: (chunk) => {
      crc = CRC32.buf(chunk, crc)
      size += chunk.length
      emit(chunk)
    },
  })
  const possibleEnds = Array.from({ length: trailerLength + 2 }, (_, zeros) => padding + zeros)
  const end = possibleEnds.findLast(trailerEndsAt)
  if (end === undefined) throw mismatch()

  // Only the start of another member makes fflate tell where the last one really ended.
  let realEnd: number | undefined
  inflater.onmember = (start) => {
    realEnd = start
  }
  inflater.ondata = (chunk) => {
    if (chunk.length > 0) throw mismatch()
  }
  guarded(input, subject, () => inflater.push(concatBytes([bytes.subarray(padding, end), memberHeader])))
  if (realEnd !== end) throw mismatch()
}
