import { type Gunzip, Inflate, inflateSync } from "fflate"
import { Refused, reasonOf } from "../../kernel/errors.js"
import { MiB, sizeText, unpacksTooLarge } from "../tree/limits.js"
import { damaged, type Input } from "./entry.js"

/** One slice can inflate to a thousand times its size before anything can be counted. */
const sliceBytes = 4096

/** Twice the largest stored block. Input that gives no output piles up inside fflate, at quadratic cost. */
const maxSilentBytes = 128 * 1024

const paceKnownAfter = 64 * MiB
const bombRatio = 100

/** Hears how many bytes went in and came out, and throws once that is too much. */
export type Meter = (packed: number, unpacked: number) => void

/**
 * Counts an archive's real output. Inflating a whole gibibyte only to refuse it takes seconds, so an archive that has
 * kept up the ratio of a bomb, and is long enough to pass the limit at that pace, is refused early.
 */
export const meterFor = ({ name, bytes, limits }: Input): Meter => {
  let packedSoFar = 0
  let unpackedSoFar = 0
  return (packed, unpacked) => {
    packedSoFar += packed
    unpackedSoFar += unpacked
    if (unpackedSoFar > limits.unpackedBytes) throw unpacksTooLarge(name, limits.unpackedBytes)
    const ratio = unpackedSoFar / packedSoFar
    if (unpackedSoFar > paceKnownAfter && ratio > bombRatio && ratio * bytes.length > limits.unpackedBytes) {
      throw new Refused({
        code: "too-large",
        message: `${name} would unpack to about ${sizeText(ratio * bytes.length)}, over the limit of ${sizeText(limits.unpackedBytes)}. Leave out its largest files.`,
      })
    }
  }
}

export interface Inflation {
  readonly packed: Uint8Array
  /** What is being inflated, for messages. */
  readonly subject: string
  readonly meter: Meter
  readonly emit: (chunk: Uint8Array) => void
}

/** Takes what fflate throws for damage in the archive. */
export const guarded = <Result>(input: Input, subject: string, inflate: () => Result): Result => {
  try {
    return inflate()
  } catch (cause) {
    throw cause instanceof Refused ? cause : damaged(input, `${subject} does not unpack (${reasonOf(cause)})`)
  }
}

/** Inflates in slices, so that no more than a few megabytes ever exist uncounted. The stream is left open. */
export const inflateSlices = (
  input: Input,
  inflater: Inflate | Gunzip,
  { packed, subject, meter, emit }: Inflation,
) => {
  let silent = 0
  inflater.ondata = (chunk) => {
    if (chunk.length === 0) return
    silent = 0
    meter(0, chunk.length)
    emit(chunk)
  }
  for (let at = 0; at < packed.length; at += sliceBytes) {
    const slice = packed.subarray(at, at + sliceBytes)
    meter(slice.length, 0)
    silent += slice.length
    if (silent > maxSilentBytes) throw damaged(input, `${subject} is padded with data that unpacks to nothing`)
    guarded(input, subject, () => inflater.push(slice))
  }
}

/** Inflates one whole deflate stream. If it holds more than `declaredSize`, then more than that is emitted. */
export const inflateEntry = (input: Input, declaredSize: number, inflation: Inflation): void => {
  const { packed, subject, meter, emit } = inflation
  if (packed.length > 4 * sliceBytes || declaredSize > MiB) {
    const inflater = new Inflate()
    inflateSlices(input, inflater, inflation)
    guarded(input, subject, () => inflater.push(new Uint8Array(0), true))
    return
  }
  // Most files are small, and a stream's own buffers would cost more than inflating them. The spare byte shows a lie.
  const chunk = guarded(input, subject, () => inflateSync(packed, { out: new Uint8Array(declaredSize + 1) }))
  meter(packed.length, chunk.length)
  emit(chunk)
}
