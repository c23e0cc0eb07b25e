import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs"
import * as Effect from "effect/Effect"
import { tooManyBytes } from "../../core/files/tree/limits.js"
import type { ReadCode } from "../../core/files/tree/tree.js"
import { Failed, Refused, reasonOf } from "../../core/kernel/errors.js"

export const unreadable = (path: string, cause: unknown): Failed | Refused<ReadCode> =>
  cause instanceof Refused || cause instanceof Failed
    ? cause
    : new Failed({ code: "file", message: `Could not read ${path}: ${reasonOf(cause)}` })

const changed = (path: string) =>
  new Failed({ code: "file", message: `${path} changed while it was being read. Try again.` })

const readExactly = (path: string, size: number): Uint8Array => {
  // Should a pipe or a symlink have taken the file's place since it was listed, neither wait for it nor follow it.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW)
  try {
    if (fstatSync(descriptor).size !== size) throw changed(path)
    const bytes = new Uint8Array(size)
    for (let filled = 0; filled < size; ) {
      const count = readSync(descriptor, bytes, filled, size - filled, filled)
      if (count === 0) throw changed(path)
      filled += count
    }
    return bytes
  } finally {
    closeSync(descriptor)
  }
}

/** Reads a file, by its real path, that had `size` bytes when it was checked against the limits. */
export const readListedFile = (
  path: string,
  size: number,
  limit: number,
): Effect.Effect<Uint8Array, Refused<ReadCode> | Failed> =>
  size > limit
    ? Effect.fail(tooManyBytes(path, limit))
    : Effect.try({ try: () => readExactly(path, size), catch: (cause) => unreadable(path, cause) })
