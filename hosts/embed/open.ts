import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Schema from "effect/Schema"
import { Client, call } from "../../core/app/client.js"
import type { Operations } from "../../core/app/operations.js"
import type { Services } from "../../core/app/services.js"
import { type Arguments, clientOf, methodsOf, type OperationSet } from "../../core/app/skillbook.js"
import { SkillbookError } from "../../core/kernel/errors.js"
import { type Movement, watch } from "../../core/ledger/watch.js"
import { withMethodRemedies } from "./remedies.js"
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
export const openRuntime = async (set: OperationSet, layer: Layer.Layer<Services, SkillbookError>) => {
  const runtime = ManagedRuntime.make(Layer.provideMerge(Layer.effect(Client, clientOf(set)), layer))
  const run = async <A, E>(effect: Effect.Effect<A, E, Client | Services>): Promise<A> => {
    const exit = await runtime.runPromiseExit(effect)
    if (Exit.isFailure(exit)) throw Cause.squash(exit.cause)
    return exit.value
  }
  // A store that cannot open should say so here, not in the first call.
  await run(Effect.void)

  const watchers = new Set<Fiber.RuntimeFiber<never, SkillbookError>>()
  return {
    run,
    subscribe: (listener: (movement: Movement) => void) => {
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
}

export const openWith = async <Set extends OperationSet>(
  set: Set,
  layer: Layer.Layer<Services, SkillbookError>,
): Promise<OpenSkillbook<Set>> => {
  // Most programs show only the message of an error. One error may be given many times, so this makes a copy.
  const explained = (error: SkillbookError) =>
    error.remedies?.length
      ? Schema.decodeSync(SkillbookError)({ ...error, message: withMethodRemedies(error, set) })
      : error
  const { run, subscribe, close } = await openRuntime(set, Layer.mapError(layer, explained))
  const methods = methodsOf<AsyncMethods<Set>>(set, (name, input) => run(Effect.mapError(call(name, input), explained)))
  const opened: Opened = { thread: threadsOn(run), subscribe, close }
  return { ...methods, ...opened }
}
