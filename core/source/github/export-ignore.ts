import * as Effect from "effect/Effect"
import { MiB } from "../../files/tree/limits.js"
import { lastPart } from "../../files/tree/path.js"
import type { Tree } from "../../files/tree/tree.js"
import type { Origin } from "../../kernel/origin.js"
import { textOf } from "../../kernel/text.js"
import { askGitHub, GitHub } from "./github-api.js"

const ATTRIBUTES = ".gitattributes"

const setsExportIgnore = (bytes: Uint8Array) =>
  textOf(bytes)
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .some(([pattern = "", ...attributes]) => !pattern.startsWith("#") && attributes.includes("export-ignore"))

/** Whether a repository is known to keep paths out of its archive. */
export const usesExportIgnore = Effect.fn("usesExportIgnore")(function* ({ files }: Tree, origin: Origin) {
  for (const { path, size, read } of files) {
    if (lastPart(path) === ATTRIBUTES && size <= MiB && setsExportIgnore(yield* read)) return true
  }
  const { rawUrl, git } = yield* GitHub
  if (!rawUrl || !git || !origin.commit || files.some(({ path }) => path === ATTRIBUTES)) return false
  // Many such files list themselves. Failing to ask is no reason to refuse an archive that has arrived.
  const url = `${rawUrl}/${origin.location}/${origin.commit}/${ATTRIBUTES}`
  const response = yield* Effect.orElseSucceed(askGitHub(url, { limit: MiB }), () => undefined)
  return response !== undefined && setsExportIgnore(response.bytes)
})

/** Whether an archive has no skill, or nothing at the wanted path, as when a `.gitattributes` hid both them and itself. */
export const seemsIncomplete = ({ files }: Tree, { path }: Origin): boolean =>
  path
    ? !files.some((file) => `${file.path}/`.startsWith(`${path}/`) || path.startsWith(`${file.path}/`))
    : !files.some((file) => /(^|\/)(skill\.md|skills\.manifest\.json)$/i.test(file.path))
