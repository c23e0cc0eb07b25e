/** "1 skill", "2,500 skills". */
export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${String(n).replace(/\B(?=(\d{3})+$)/g, ",")} ${n === 1 ? noun : plural}`

/** Shown in place of content that a purge has erased. */
export const PURGED = "[purged]"

const decoders = {
  plain: new TextDecoder(),
  keepingBom: new TextDecoder("utf-8", { ignoreBOM: true }),
  strict: new TextDecoder("utf-8", { fatal: true }),
  strictKeepingBom: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }),
}
const encoder = new TextEncoder()

interface DecodeOptions {
  /** For text that is stored or written again, and must keep its bytes. */
  readonly keepBom?: boolean
}

/** UTF-8 as text. Invalid bytes become U+FFFD. */
export const textOf = (bytes: Uint8Array, { keepBom }: DecodeOptions = {}): string =>
  (keepBom ? decoders.keepingBom : decoders.plain).decode(bytes)

/** UTF-8 as text, or undefined if it is not valid UTF-8. */
export const validTextOf = (bytes: Uint8Array, { keepBom }: DecodeOptions = {}): string | undefined => {
  try {
    return (keepBom ? decoders.strictKeepingBom : decoders.strict).decode(bytes)
  } catch {
    return undefined
  }
}

export const bytesOf = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text)

/** Stored text exactly as it was given, or a mark where it has been purged. */
export const textOrPurged = (bytes: Uint8Array | undefined): string =>
  bytes ? textOf(bytes, { keepBom: true }) : PURGED
