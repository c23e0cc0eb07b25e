import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { FileListDigest } from "../kernel/digest.js"
import type { Failed, Misused, NotFound, Refused } from "../kernel/errors.js"
import type { Progress } from "../kernel/progress.js"
import type { SnapshotFiles } from "./snapshot/from-files.js"
import type { Edits } from "./snapshot/to-files.js"

export interface Branch {
  readonly name: string
  /** Undefined in an empty repository. */
  readonly commit: string | undefined
}

type Remote<A> = Effect.Effect<A, Failed | NotFound<"not-found"> | Refused<"too-large">>

/** A git repository, through a cache on this machine. Losing the cache loses nothing. */
export interface Repository {
  /** Its URL or absolute path, without credentials. `open` takes this too. */
  readonly location: string
  /** Asks where its default branch is. It fetches nothing. */
  readonly head: Remote<Branch>
  /** Brings the branch's commit into the cache, and gives it. */
  readonly fetch: (branch: Branch) => Remote<string | undefined>
  /** Where the branch was at the last fetch or push. */
  readonly lastSeen: Effect.Effect<string | undefined>
  /** The newest commit in the history of both, if the cache has one. */
  readonly commonAncestor: (a: string, b: string) => Effect.Effect<string | undefined>
  readonly files: (commit: string) => Effect.Effect<SnapshotFiles, Failed>
  /** Any one file, such as a policy. */
  readonly readFile: (commit: string, path: string) => Effect.Effect<Uint8Array | undefined, Failed>
  /** Makes a commit in the cache. `digests` are those of its folders, so that nobody has to read them again. */
  readonly commit: (
    parent: string | undefined,
    edits: Edits,
    message: string,
    digests: ReadonlyMap<string, FileListDigest>,
  ) => Effect.Effect<string, Failed>
  /** Never forced. False if the branch is no longer where it was. */
  readonly push: (commit: string, branch: Branch) => Remote<boolean>
}

export interface Opening {
  /** Until the scope closes, no other process has this repository open. It makes no request. */
  readonly open: (url: string) => Effect.Effect<Repository, Failed | Misused, Scope.Scope | Progress>
}

export class Repositories extends Context.Tag("skillbook/Repositories")<Repositories, Opening>() {}
