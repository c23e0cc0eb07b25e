import { textOf } from "../../kernel/text.js"

/** Which kind of archive these bytes begin as, whatever they are called. */
export const archiveFormat = (bytes: Uint8Array): "zip" | "tar.gz" | undefined => {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return "tar.gz"
  return bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] ?? 0xff) < 9 ? "zip" : undefined
}

const extension = /\.(zip|skill|tar\.gz|tgz)$/i

export const hasArchiveName = (name: string): boolean => extension.test(name)

export const withoutArchiveExtension = (name: string): string => name.replace(extension, "")

/** Whether these bytes are HTML, as a sign-in or error page that was saved in place of a download is. */
export const isWebPage = (bytes: Uint8Array): boolean =>
  /^\s*<(!doctype html|html|head|body)\b/i.test(textOf(bytes.subarray(0, 512)))
