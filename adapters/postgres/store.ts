import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Failed } from "../../core/kernel/errors.js"
import { Store } from "../../core/ledger/store/port.js"
import { connect } from "./connection.js"
import { lookupsOf } from "./lookups.js"
import { pagesOf } from "./pages.js"
import { writerOf } from "./writes.js"

/** A library in a Postgres database, which any number of servers may share. Its tables are made if missing. */
export const postgresStore = (url: string): Layer.Layer<Store, Failed> =>
  Layer.scoped(
    Store,
    Effect.map(connect(url), (db) => ({ ...lookupsOf(db), ...pagesOf(db), commit: writerOf(db) })),
  )
