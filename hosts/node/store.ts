import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Failed } from "../../core/kernel/errors.js"
import type { Store } from "../../core/ledger/store/port.js"

export const isPostgres = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location)

/** Loads only the driver that the location needs. */
export const storeAt = (location: string): Layer.Layer<Store, Failed> =>
  Layer.unwrapEffect(
    Effect.promise(async () =>
      isPostgres(location)
        ? (await import("../../adapters/postgres/store.js")).postgresStore(location)
        : (await import("../../adapters/sqlite/store.js")).sqliteStore(location),
    ),
  )
