import type { Manifest } from "../package/manifest.js"

/** Those that declare a capability, in the order they are tried: highest priority first, ties by id. */
export const candidatesFor = <A extends { readonly manifest: Manifest }>(
  capability: string,
  skills: ReadonlyArray<A>,
): ReadonlyArray<A> =>
  skills
    .filter(({ manifest }) => manifest.capabilities.includes(capability))
    .sort(({ manifest: a }, { manifest: b }) => b.priority - a.priority || (a.id < b.id ? -1 : 1))
