import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Failed } from "../../core/kernel/errors.js"
import type { ServerAccess } from "./request.js"
import { openStream, readLines } from "./streams.js"

/** An event of `/api/v1/changes`. Older servers do not give the catalog's version. */
export const Change = Schema.Struct({ position: Schema.Number, catalog: Schema.optional(Schema.Number) })
export type Change = typeof Change.Type

const parse = Schema.decodeOption(Schema.parseJson(Change))

/** Three of the server's heartbeats. A connection that a sleeping laptop left behind says nothing, not even that it broke. */
const SILENCE = "60 seconds"

/** Tells `hear` where a server's library stands, at once and after each change. It fails when the stream ends. */
export const followChanges = Effect.fnUntraced(function* (
  server: ServerAccess,
  hear: (change: Change) => Effect.Effect<unknown>,
) {
  const ended = new Failed({ code: "network", message: `The connection to ${server.url.origin} ended.` })
  const patiently = Effect.timeoutFail({ duration: SILENCE, onTimeout: () => ended })
  const next = yield* readLines(yield* patiently(openStream(server, "changes", {})), ended)
  for (let lines = yield* patiently(next); lines; lines = yield* patiently(next)) {
    const events = lines.filter((line) => line.startsWith("data:")).map((line) => parse(line.slice("data:".length)))
    yield* Effect.forEach(events.flatMap(Option.toArray), hear)
  }
  return yield* ended
}, Effect.scoped)
