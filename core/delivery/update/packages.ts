import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Draft } from "../../catalog/skill/read/draft.js"
import type { Tree } from "../../files/tree/tree.js"
import type { InstallError } from "../../install/errors.js"
import type { Failed, Refused, Warning } from "../../kernel/errors.js"
import type { Origin } from "../../kernel/origin.js"
import type { OpenSource } from "../../source/sources.js"

export type PackageError = InstallError | Refused<"invalid-manifest" | "bad-signature" | "key-changed">

/** What an update needs of runnable skills, which this folder may not import. */
export interface Packages<R> {
  /** The newest release in a registry that the origin's range admits, its signature checked. */
  readonly release: (origin: Origin, dryRun: boolean) => Effect.Effect<OpenSource, PackageError, R | Scope.Scope>
  readonly read: (tree: Tree) => Effect.Effect<Draft, PackageError, R>
  /** Is told of the runnable skills that have changed. */
  readonly updated: (names: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<Warning>, Failed, R>
}
