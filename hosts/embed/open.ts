import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Client } from "../../core/app/client.js"
import type { Operations } from "../../core/app/operations.js"
import type { Services } from "../../core/app/services.js"
import { type Arguments, clientOf, methodsOf, type OperationSet } from "../../core/app/skillbook.js"
import type { SkillbookError } from "../../core/kernel/errors.js"
import { perform } from "../../core/kernel/operation.js"
import { type Movement, watch } from "../../core/ledger/watch.js"
import { type Thread, type ThreadOptions, threadsOn } from "./thread.js"

/** One async method for each operation. A method rejects with a `SkillbookError`. */
type AsyncMethods<Set extends OperationSet> = {
  readonly [Name in keyof Set]: (...input: Arguments<Set[Name]>) => Promise<Set[Name]["output"]["Type"]>
}

export type OpenSkillbook<Set extends OperationSet = Operations> = AsyncMethods<Set> & Opened

interface Opened {
  /** The system-prompt block and the tools for one conversation. */
  readonly thread: (id: string, options?: ThreadOptions) => Thread
  /** Calls `listener` soon after any process or tab changes the library. Gives the function that stops it. */
  readonly subscribe: (listener: (movement: Movement) => void) => () => void
  readonly close: () => Promise<void>
}

/** The edge between Effect and promises. */
export const openWith = async <Set extends OperationSet>(
  set: Set,
  layer: Layer.Layer<Services, SkillbookError>,
): Promise<OpenSkillbook<Set>> => {
  const runtime = ManagedRuntime.make(layer)
  const run = async <A, E>(effect: Effect.Effect<A, E, Services>): Promise<A> => {
    const exit = await runtime.runPromiseExit(effect)
    if (Exit.isFailure(exit)) throw Cause.squash(exit.cause)
    return exit.value
  }
  // A store that cannot open should say so here, not in the first call.
  const client = await run(clientOf(set))

  const methods = methodsOf<AsyncMethods<Set>>(set, (op) => (input) => run(perform(op, input ?? {})))
  const watchers = new Set<Fiber.RuntimeFiber<never, SkillbookError>>()
  const opened: Opened = {
    thread: threadsOn((work) => run(Effect.provideService(work, Client, client))),
    subscribe: (listener) => {
      const notify = (movement: Movement) => Effect.ignoreLogged(Effect.try(() => listener(movement)))
      const watcher = runtime.runFork(Effect.scoped(Effect.zipRight(watch(notify), Effect.never)))
      watchers.add(watcher)
      return () => {
        watchers.delete(watcher)
        Effect.runFork(Fiber.interrupt(watcher))
      }
    },
    close: () => Effect.runPromise(Effect.zipRight(Fiber.interruptAll(watchers), runtime.disposeEffect)),
  }
  return { ...methods, ...opened }
}
