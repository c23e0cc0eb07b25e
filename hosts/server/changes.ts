import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as PubSub from "effect/PubSub"
import type { Context } from "hono"
import { streamSSE } from "hono/streaming"
import type { Change } from "../../adapters/http-client/changes.js"
import { requireAccess } from "../../core/kernel/operation.js"
import { Store } from "../../core/ledger/store/port.js"
import { type Standing, standingOf, watch } from "../../core/ledger/watch.js"
import type { ServerEnv } from "./env.js"

/** Often enough that no proxy takes the stream for dead. */
const HEARTBEAT = "20 seconds"

/**
 * Makes the handler that streams the log's position. All streams share one watch, and end when its scope closes.
 * `stillAllowed` is asked before each event, so a stream does not outlive its token.
 */
export const changes = Effect.fnUntraced(function* (
  stillAllowed: (c: Context<ServerEnv>) => Effect.Effect<unknown, unknown>,
) {
  const store = yield* Store
  // A slow listener needs only the latest position.
  const positions = yield* Effect.acquireRelease(PubSub.sliding<Standing>(1), PubSub.shutdown)
  yield* watch((_, standing) => Effect.asVoid(PubSub.publish(positions, standing)))

  return async (c: Context<ServerEnv>) => {
    await c.var.run(requireAccess("read"))
    c.header("X-Accel-Buffering", "no")
    return streamSSE(c, async (stream) => {
      const send = ({ position, catalog }: Standing) =>
        stream.writeSSE({ event: "change", data: JSON.stringify({ position, catalog } satisfies Change) })
      const follow = Effect.gen(function* () {
        const moves = yield* PubSub.subscribe(positions)
        let sent = yield* standingOf(store)
        yield* Effect.promise(() => send(sent))
        while (true) {
          const latest = Option.getOrElse(yield* Effect.timeoutOption(moves.take, HEARTBEAT), () => sent)
          const isNews = latest.position > sent.position
          yield* stillAllowed(c)
          yield* Effect.promise<unknown>(() => (isNews ? send(latest) : stream.write(":\n\n")))
          if (isNews) sent = latest
        }
      })
      const gone = new AbortController()
      stream.onAbort(() => gone.abort())
      await Effect.runPromiseExit(Effect.scoped(follow), gone)
    })
  }
})
