import { dexieStore } from "../../../adapters/dexie/store.js"
import { Failed } from "../../../core/kernel/errors.js"
import { type OpenSkillbook, openSkillbook } from "../../embed/browser.js"
import type { Backend, Input, Name, Output } from "./backend.js"

/** The library in this page's own process. */
export const embeddedBackend = (library: OpenSkillbook): Backend => {
  const methods: { readonly [N in Name]?: (input: Input<N>) => Promise<Output<N>> } = library
  return {
    kind: "browser",
    call: (name, input) =>
      methods[name]?.(input) ??
      Promise.reject(new Failed({ code: "unsupported", message: `${name} needs "skillbook serve".` })),
    follow: library.subscribe,
  }
}

/** The library in this origin's IndexedDB. */
export const browserBackend = async (host = "web") =>
  embeddedBackend(await openSkillbook({ store: dexieStore("skillbook"), host }))
