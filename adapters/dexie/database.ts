import { Dexie, type DexieOptions, type Table } from "dexie"
import type { Blob, Digest } from "../../core/kernel/digest.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import type { Head, Row, StoredEvent } from "../../core/ledger/store/port.js"
import { newerLayout } from "../../core/ledger/store/rules.js"

/** Another IndexedDB than the global one, such as fake-indexeddb. */
export type DexieStoreOptions = Pick<DexieOptions, "indexedDB" | "IDBKeyRange">

const layout = 1

export class Database extends Dexie {
  declare readonly library: Table<{ format: number; position: number }, "library">
  declare readonly commits: Table<{ id: string; position: number }, string>
  declare readonly events: Table<StoredEvent, number>
  declare readonly heads: Table<Head, string>
  declare readonly rows: Table<Row, [string, string]>
  declare readonly blobs: Table<Blob, Digest>
  /** Apart from the bytes, because IndexedDB reads a record whole or not at all. */
  declare readonly sizes: Table<{ digest: Digest; size: number }, Digest>

  constructor(name: string, options: DexieStoreOptions) {
    super(name, { ...options, chromeTransactionDurability: "strict", cache: "disabled" })
    this.version(layout).stores({
      library: "",
      commits: "id",
      events: "position, &[stream+version], [stream+position], [type+position], [stream+type+position]",
      heads: "stream",
      rows: "[stream+key]",
      blobs: "digest",
      sizes: "digest",
    })
    // Dexie opens a later version without complaint, also when it reopens after another tab upgraded.
    // It counts versions in tens.
    const refuseNewer = () => {
      if (this.backendDB().version >= (layout + 1) * 10) throw newerLayout(`The browser's library "${name}"`)
    }
    this.on("ready", refuseNewer, true)
  }
}

/** Dexie wraps what IndexedDB threw, and an aborted transaction wraps its reason again. */
const causesOf = (cause: unknown): Array<unknown> =>
  typeof cause === "object" && cause !== null ? [cause, ...causesOf("inner" in cause && cause.inner)] : []

export const failureOf = (name: string, cause: unknown): Failed => {
  const causes = causesOf(cause)
  const known = causes.find((cause) => cause instanceof Failed)
  if (known) return known
  return causes.some((cause) => cause instanceof Error && cause.name === "QuotaExceededError")
    ? new Failed({
        code: "store-full",
        message: `The browser has no room left for the library "${name}". Free some disk space or purge skills you no longer need, and try again; the library is as it was.`,
      })
    : new Failed({
        code: "store",
        message: `Could not use the browser's library "${name}": ${reasonOf(cause)}. Check that this site may store data, and reload.`,
      })
}
