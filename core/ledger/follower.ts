import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Caller } from "../kernel/caller.js"
import type { Sha256 } from "../kernel/digest.js"
import type { Progress } from "../kernel/progress.js"
import type { Fact } from "./events/definition.js"
import type { Gate } from "./gate.js"
import type { Library } from "./library.js"
import type { Store } from "./store/port.js"

export interface Following {
  /** It cannot fail, as the change already stands: it logs a warning instead. */
  readonly follow: (
    facts: ReadonlyArray<Fact>,
  ) => Effect.Effect<void, never, Store | Sha256 | Library | Caller | Follower | Gate | Progress>
}

export const nobody: Following = { follow: () => Effect.void }

/** Keeps something outside the library in step with it. It runs after each change to the catalog. */
export class Follower extends Context.Tag("skillbook/Follower")<Follower, Following>() {}
