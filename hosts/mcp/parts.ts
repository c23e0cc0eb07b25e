// Some agents cut a long result whatever the server says, so their models can ask for a file in parts.

import * as Either from "effect/Either"
import { Misused } from "../../core/kernel/errors.js"
import { bytesOf, count, textOf } from "../../core/kernel/text.js"
import type { Asker } from "./session.js"

export const cutsOutput = ({ agent }: Asker): boolean => ["codex", "gemini-cli", "opencode"].includes(agent)

/** The lowest limit is 40,000 bytes, in Codex, whose model may print a result as JSON, with its escapes. */
const PART_BYTES = 30_000

export const partArgument = {
  type: "integer",
  minimum: 1,
  description: "For a file too long for one call: which part of it, from 1. Ask for each in a call of its own.",
} as const

export const mayBeCut = (text: string): boolean => bytesOf(text).length > PART_BYTES

/** Goes before a long text, where no cut reaches. */
export const howToReadInParts = (name: string, path: string): string =>
  `This text is long. If you see part of it truncated, read it whole before you use it: call read_skill_file with ${JSON.stringify({ name, path, part: 1 })}, then each further part in a call of its own.`

/** Each part ends with a line, or else with a character, if the line would take up much of the next. */
const split = (text: string): ReadonlyArray<string> => {
  const parts: Array<string> = []
  let rest = bytesOf(text)
  while (rest.length > PART_BYTES) {
    const line = rest.lastIndexOf(0x0a, PART_BYTES - 1) + 1
    let end = line > PART_BYTES / 2 ? line : PART_BYTES
    while (((rest[end] ?? 0) & 0xc0) === 0x80) end--
    parts.push(textOf(rest.subarray(0, end)))
    rest = rest.subarray(end)
  }
  return [...parts, textOf(rest)]
}

export const partOf = (text: string, part: unknown): Either.Either<string, Misused> => {
  const parts = split(text)
  const found = typeof part === "number" ? parts[part - 1] : undefined
  return found === undefined
    ? Either.left(
        new Misused({ code: "usage", message: `This file has ${count(parts.length, "part")}, numbered from 1.` }),
      )
    : Either.right(`Part ${part} of ${parts.length}:\n${found}`)
}
