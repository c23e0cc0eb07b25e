import type * as Effect from "effect/Effect"
import { type Failed, Refused } from "../../kernel/errors.js"
import { clashingPaths } from "./path.js"

/** Why an archive, or a file in a tree, is refused. */
export type ReadCode = "invalid-archive" | "invalid-source" | "unsafe-path" | "too-large"

export interface TreeFile {
  /** Relative, with `/` between its parts, none of them empty, `.` or `..`. */
  readonly path: string
  readonly size: number
  readonly executable: boolean
  /** Set where the source holds a symlink that was read as its target. */
  readonly linked?: boolean
  /** Reads on demand, so that memory follows what is taken from a source. */
  readonly read: Effect.Effect<Uint8Array, Refused<ReadCode> | Failed>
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
  repeated: "is in the archive twice",
} as const

export const unsafeEntry = ({ path, reason }: Tree["unsafe"][number]) => {
  const isNoFile = reason !== unsafeReasons.repeated && Object.values<string>(unsafeReasons).includes(reason)
  const advice = isNoFile ? "Remove it, or put a plain file in its place." : "Fix or remove it."
  return new Refused({ code: "unsafe-path", message: `${path} ${reason}. ${advice}`, facts: { path } })
}

/** Refuses the entries of one skill or package if they cannot be written to a folder on every system. */
export const unsafeIn = ({ files, unsafe: [entry] }: Omit<Tree, "name">): Refused<"unsafe-path"> | undefined => {
  if (entry) return unsafeEntry(entry)
  const paths = files.length > 1 && clashingPaths(files)
  if (!paths) return undefined
  const message = `${paths.join(" and ")} claim the same path on macOS and Windows. Rename one.`
  return new Refused({ code: "unsafe-path", message, facts: { paths } })
}
