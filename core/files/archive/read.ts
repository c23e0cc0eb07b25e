import * as Effect from "effect/Effect"
import { Refused } from "../../kernel/errors.js"
import { buildTree } from "../tree/build.js"
import { collectionLimits, type Limits, tooManyBytes } from "../tree/limits.js"
import type { ReadCode, Tree } from "../tree/tree.js"
import type { Input } from "./entry.js"
import { archiveFormat, isWebPage } from "./format.js"
import { listTar } from "./tar.js"
import { listZip } from "./zip.js"

export interface Archive extends Tree {
  /** The commit that `git archive` wrote into it. */
  readonly commit: string | undefined
}

const notAnArchive = ({ name, bytes }: Input) => {
  const fault = isWebPage(bytes) ? "is a web page, not" : bytes.length === 0 ? "is empty, so it is not" : "is not"
  const message = `${name} ${fault} a ZIP or tar.gz archive. Download it again, from the link to the file itself.`
  return new Refused({ code: "invalid-archive", message })
}

const open = (input: Input): Archive => {
  const { name, bytes, limits } = input
  if (bytes.length > limits.archiveBytes) throw tooManyBytes(name, limits.archiveBytes)
  const format = archiveFormat(bytes)
  if (!format) throw notAnArchive(input)
  const { entries, comment } = format === "zip" ? listZip(input) : listTar(input)
  return { ...buildTree(name, entries, limits), commit: /^([0-9a-f]{40}|[0-9a-f]{64})\s*$/.exec(comment)?.[1] }
}

/** Verifies the whole of a ZIP or tar.gz, and gives its files to be unpacked as they are asked for. */
export const readArchive = (
  name: string,
  bytes: Uint8Array,
  limits: Limits = collectionLimits,
): Effect.Effect<Archive, Refused<ReadCode>> =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(open({ name, bytes, limits }))
    } catch (cause) {
      // Anything else is a fault in the reader, which the fuzzer must be able to see.
      return cause instanceof Refused ? Effect.fail(cause) : Effect.die(cause)
    }
  })
