import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff"
import type { Digest } from "../kernel/digest.js"
import { PURGED, textOrPurged } from "../kernel/text.js"
import type { FileEntry } from "./file-list.js"

/** Finding a diff takes time in the square of its length. */
const MOST_EDITS = 4000

const marked = (mark: string, text: string) =>
  text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => `${mark}${line}\n`)

/** One hunk of every line, so that padding a file cannot hide a change from its reviewer. */
const replacingAll = (old: string, next: string) => {
  const [removed, added] = [marked("-", old), marked("+", next)]
  const range = ({ length }: ReadonlyArray<string>) => `${Math.min(length, 1)},${length}`
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join("")}${added.join("")}`
}

export const patchOf = (
  path: string,
  blobs: ReadonlyMap<Digest, Uint8Array>,
  before?: FileEntry,
  after?: FileEntry,
) => {
  if (before?.digest === after?.digest) return `${path} is ${after?.executable ? "now" : "no longer"} executable\n`
  const [old, next] = [before, after].map((file) => (file ? blobs.get(file.digest) : new Uint8Array()))
  if (!old || !next) return `${path} ${PURGED}\n`
  if (old.includes(0) || next.includes(0)) return `${path} is binary: ${old.length} bytes, then ${next.length}\n`
  const [from, to] = [before ? `a/${path}` : "/dev/null", after ? `b/${path}` : "/dev/null"]
  const options = { context: 3, maxEditLength: MOST_EDITS, headerOptions: FILE_HEADERS_ONLY }
  const [oldText, nextText] = [textOrPurged(old), textOrPurged(next)]
  return (
    createTwoFilesPatch(from, to, oldText, nextText, undefined, undefined, options) ??
    `--- ${from}\n+++ ${to}\n${replacingAll(oldText, nextText)}`
  )
}
