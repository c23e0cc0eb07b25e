import { dexieStore } from "../../../adapters/dexie/store.js"
import { call } from "../../../core/app/client.js"
import { operations } from "../../../core/app/operations.js"
import { type Options, skillbookLayer } from "../../embed/browser.js"
import { openRuntime } from "../../embed/open.js"
import type { Backend } from "./backend.js"

/** The library in this origin's IndexedDB. */
export const browserBackend = async (options: Omit<Options, "store"> = { host: "web" }): Promise<Backend> => {
  const { run, subscribe } = await openRuntime(
    operations,
    skillbookLayer({ ...options, store: dexieStore("skillbook") }),
  )
  return { kind: "browser", call: (name, input) => run(call(name, input)), follow: subscribe }
}
