import type * as Effect from "effect/Effect"
import type { Failed, Refused } from "../../kernel/errors.js"

export interface TreeFile {
  /** Relative, with `/` between its parts, none of them empty, `.` or `..`. */
  readonly path: string
  readonly size: number
  readonly executable: boolean
  /** Set where the source holds a symlink that was read as its target. */
  readonly linked?: boolean
  /** Reads on demand, so that memory follows what is taken from a source. */
  readonly read: Effect.Effect<Uint8Array, Refused | Failed>
}

/** The checked files of a folder, archive or download. */
export interface Tree {
  /** What its root folder or single file is called, which names a skill that does not name itself. */
  readonly name: string
  /** In path order, without `.git`, `node_modules`, `__MACOSX` and `.DS_Store`. */
  readonly files: ReadonlyArray<TreeFile>
  /** Entries that cannot be taken, such as a symlink out of the source. Each refuses the skill or plugin it is in. */
  readonly unsafe: ReadonlyArray<{ readonly path: string; readonly reason: string }>
}

/** A file whose bytes are at hand. */
export interface LoadedFile {
  readonly path: string
  readonly executable: boolean
  readonly bytes: Uint8Array
}

/** Why an entry is unsafe, in words that follow its path. */
export const unsafeReasons = {
  outside: "is a symlink that leaves the source",
  dangling: "is a symlink to nothing in the source",
  loop: "is a symlink to a folder that holds it",
  special: "is a pipe, socket or device, not a file",
} as const

/** The way on from an unsafe entry. Any reason but those above is a fault of its name or of its permissions. */
export const unsafeAdvice = (reason: string): string =>
  Object.values<string>(unsafeReasons).includes(reason)
    ? "Remove it, or put a plain file in its place."
    : "Mend or remove it."
