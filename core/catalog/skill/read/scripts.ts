import type { LoadedFile } from "../../../files/tree/tree.js"
import { textOf } from "../../../kernel/text.js"

const scriptExtension =
  /\.(?:bat|cjs|cmd|com|dll|dylib|exe|jar|js|jse|mjs|msi|php|pl|ps1|py|rb|scr|sh|so|ts|vbs|wasm|wsf)[. ]*$/i
const dataExtension =
  /\.(?:md|markdown|mdx|json|jsonl|ya?ml|txt|text|rst|csv|tsv|png|jpe?g|gif|webp|svg|ico|bmp|avif|tiff?)$/i
const bareText = /(?:^|\/)(?:licen[cs]e|notice|copying|readme)$/i

/** Windows drops trailing dots and spaces from a name, so they hide nothing. */
const hasScriptExtension = (path: string): boolean => scriptExtension.test(path)

/** `#![` opens an attribute in Rust, not an interpreter's path. */
const hasShebang = (bytes: Uint8Array) => /^#!(?!\[)/.test(textOf(bytes.subarray(0, 6)))

export const isScript = ({ path, executable, bytes }: LoadedFile): boolean =>
  hasScriptExtension(path) || hasShebang(bytes) || (executable && !dataExtension.test(path) && !bareText.test(path))
