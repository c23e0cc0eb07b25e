import { existsSync, readdirSync } from "node:fs"
import * as Effect from "effect/Effect"
import { reportsIn } from "../../adapters/spool/write.js"
import { Client, type OperationName } from "../../core/app/client.js"
import { reasonOf } from "../../core/kernel/errors.js"
import { spoolFor } from "./home.js"

/** The operations that show use or depend on it, and those after which a spooled name may mean nothing. */
const NEED_USE: ReadonlySet<OperationName> = new Set([
  "list",
  "index",
  "load",
  "command",
  "threadList",
  "threadShow",
  "threadFork",
  "threadReset",
  "log",
  "stats",
  "backup",
  "edit",
  "remove",
  "pluginRemove",
] as const)

/** Records what agents' hooks have spooled for a store, and gives whether it could. If not, the spool stays. */
export const takeInSpool = (store: string | undefined): Effect.Effect<boolean, never, Client> =>
  Effect.gen(function* () {
    const spool = spoolFor(store)
    const isEmpty = () => !existsSync(reportsIn(spool)) || readdirSync(reportsIn(spool)).length === 0
    if (yield* Effect.try({ try: isEmpty, catch: (cause) => ({ message: reasonOf(cause) }) })) return
    // Most commands find it empty, and start sooner without the reports' Schema.
    const { takeIn } = yield* Effect.promise(() => import("../../adapters/spool/take-in.js"))
    yield* takeIn(spool)
  }).pipe(
    Effect.tapError(({ message }) => Effect.logWarning(`Recent use by agents is not recorded yet. ${message}`)),
    Effect.isSuccess,
  )

/** A client that takes the spool in before each operation that needs it. */
export const takingInSpool =
  (store: string | undefined) =>
  (client: Client["Type"]): Client["Type"] => ({
    call: (name, input) =>
      NEED_USE.has(name)
        ? Effect.zipRight(Effect.provideService(takeInSpool(store), Client, client), client.call(name, input))
        : client.call(name, input),
  })
