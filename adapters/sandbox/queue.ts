import * as Effect from "effect/Effect"
import { Failed } from "../../core/kernel/errors.js"
import { type Limits, variableOf } from "./limits.js"

/** Lets a number of calls run and a number wait, and refuses the rest at once. */
export const makeQueue = ({ concurrency, queue }: Limits) => {
  const turns = Effect.unsafeMakeSemaphore(concurrency)
  let admitted = 0
  const message = `Runtime: ${concurrency} calls are running and ${queue} waiting. Try again shortly, or raise ${variableOf("queue")}.`
  const admit = Effect.suspend(() =>
    admitted >= concurrency + queue ? new Failed({ code: "rate-limited", message }) : Effect.succeed(admitted++),
  )
  return <A, E>(call: Effect.Effect<A, E>): Effect.Effect<A, E | Failed> =>
    Effect.acquireUseRelease(
      admit,
      () => turns.withPermits(1)(call),
      () => Effect.sync(() => admitted--),
    )
}
