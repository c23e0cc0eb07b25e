import { dexieStore, eraseDexieStore } from "../../../adapters/dexie/store.js"
import { call } from "../../../core/app/client.js"
import { operations } from "../../../core/app/operations.js"
import { type Options, skillbookLayer } from "../../embed/browser.js"
import { openRuntime } from "../../embed/open.js"
import type { Backend } from "./backend.js"
import type { Run } from "./browser-backups.js"

const NAME = "skillbook"

/** The library in this origin's IndexedDB. */
export const browserBackend = async (options: Omit<Options, "store"> = { host: "web" }): Promise<Backend> => {
  const listeners: Array<() => void> = []
  const notify = () => {
    for (const listener of listeners) listener()
  }
  const open = async () => {
    const runtime = await openRuntime(operations, skillbookLayer({ ...options, store: dexieStore(NAME) }))
    runtime.subscribe(notify)
    // Not before there is something to keep, since a browser may put the question to its user.
    const stop = runtime.subscribe(() => {
      stop()
      void navigator.storage?.persist()
    })
    return runtime
  }
  let opened = Promise.resolve(await open())
  // A runtime's caches rely on a log that only grows, so every tab starts a new one once the library is erased.
  const reopen = async () => {
    opened = opened.then((runtime) => runtime.close()).then(open)
    await opened
    notify()
  }
  const erasures = new BroadcastChannel(`${NAME} erased`)
  erasures.onmessage = reopen
  const erase = async () => {
    await eraseDexieStore(NAME)
    erasures.postMessage(null)
    await reopen()
  }
  const run: Run = async (work) => (await opened).run(work)
  return {
    kind: "browser",
    call: (name, input) => run(call(name, input)),
    follow: (listener) => void listeners.push(listener),
    backups: async () => (await import("./browser-backups.js")).browserBackups(run, erase),
  }
}
