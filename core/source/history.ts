import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Origin } from "../kernel/origin.js"
import type { Progress } from "../kernel/progress.js"
import type { SourceError } from "./errors.js"

export interface FileChange {
  /** From the origin's `location`, whatever its `path`. */
  readonly path: string
  /** Git's id of its new content. Without one, there is no longer a plain file here. */
  readonly blob?: string | undefined
  readonly renamedFrom?: string | undefined
}

/** One branch of a repository. */
export interface History {
  /** Oldest first. Each has its changes against the one before. */
  readonly commits: ReadonlyArray<{ readonly id: string; readonly changes: ReadonlyArray<FileChange> }>
  readonly read: (blobs: ReadonlyArray<string>) => Effect.Effect<ReadonlyMap<string, Uint8Array>, SourceError>
}

/** Gives the history that led to an origin, readable until the scope closes; undefined if it is in no repository. */
export class SourceHistory extends Context.Tag("skillbook/SourceHistory")<
  SourceHistory,
  { readonly open: (origin: Origin) => Effect.Effect<History | undefined, SourceError, Progress | Scope.Scope> }
>() {}
