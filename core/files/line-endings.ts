import * as Option from "effect/Option"
import { validTextOf } from "../kernel/text.js"
import type { LoadedFile } from "./tree/tree.js"

const CR = 13
const LF = 10

/** As git decides it, which is what matters for the files that git converts. */
export const isBinary = (bytes: Uint8Array): boolean => bytes.subarray(0, 8000).includes(0)

export const withoutCrlf = (bytes: Uint8Array): Uint8Array =>
  !bytes.includes(CR) || isBinary(bytes) ? bytes : bytes.filter((byte, at) => byte !== CR || bytes[at + 1] !== LF)

export const usesCrlf = (bytes: Uint8Array): boolean => withoutCrlf(bytes).length < bytes.length

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean =>
  a === b || (a.length === b.length && a.every((byte, at) => byte === b[at]))

export const sameText = (a: Uint8Array, b: Uint8Array): boolean => a === b || sameBytes(withoutCrlf(a), withoutCrlf(b))

/** The text of a file, if encoding it again gives the same bytes. */
export const strictText = (bytes: Uint8Array): Option.Option<string> =>
  isBinary(bytes) ? Option.none() : Option.fromNullable(validTextOf(bytes, { keepBom: true }))

export const sameFiles = (a: ReadonlyArray<LoadedFile>, b: ReadonlyArray<LoadedFile>): boolean => {
  const others = new Map(b.map(({ path, bytes }) => [path, bytes]))
  return (
    a.length === b.length &&
    a.every(({ path, bytes }) => {
      const other = others.get(path)
      return other !== undefined && sameText(bytes, other)
    })
  )
}
