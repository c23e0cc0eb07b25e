import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Blob, type Digest, Sha256 } from "../kernel/digest.js"
import type { Failed } from "../kernel/errors.js"
import { checkedBlobs, damagedBlob, erasedBlobs } from "./blobs.js"
import type { Domains } from "./domains.js"
import { type Decode, decoder } from "./events/decode.js"
import { type Reads, type View, viewer } from "./read/view.js"
import type { Catalog } from "./rows/rows.js"
import type { Selection } from "./rows/selection.js"
import type { Write } from "./rows/table.js"
import { Store } from "./store/port.js"

/** A host's own content. It joins the catalog in memory and is never stored. */
export interface Builtins {
  readonly rows: (stored: Catalog) => ReadonlyArray<Write>
  readonly blobs: ReadonlyArray<Blob>
}

export interface Reading {
  readonly domains: Domains
  readonly decoder: Effect.Effect<Decode>
  readonly view: (reads?: Reads) => Effect.Effect<View, Failed>
  /** Drops the catalog in memory, for when rows change without an event. */
  readonly forget: Effect.Effect<void>
  /** Those of the given blobs that exist. */
  readonly blobs: (digests: ReadonlyArray<Digest>) => Effect.Effect<ReadonlyMap<Digest, Uint8Array>, Failed>
  readonly erased: Effect.Effect<ReadonlySet<Digest>, Failed>
  /** Set where a host's own content hides stored rows. Whatever is derived and saved must be read from this. */
  readonly beneath?: Reading
}

/** Reads the library. Each read checks the catalog's head, so another process's change shows at once. */
export class Library extends Context.Tag("skillbook/Library")<Library, Reading>() {}

export const libraryLayer = (domains: Domains, builtins?: Builtins): Layer.Layer<Library, never, Store | Sha256> =>
  Layer.effect(
    Library,
    Effect.gen(function* () {
      const [store, sha256] = [yield* Store, yield* Sha256]
      const decoding = yield* Effect.cached(
        Effect.map(domains.definitions, (definitions) => decoder(definitions, sha256)),
      )
      const reader = { store, domains, decoder: Effect.uninterruptible(decoding) }
      const builtinBlobs = new Map(builtins?.blobs.map(({ digest, bytes }) => [digest, bytes]))
      const blobs = checkedBlobs(store, sha256)
      return {
        domains,
        decoder: reader.decoder,
        ...viewer(reader, builtins?.rows),
        blobs: builtins
          ? (digests) => Effect.map(blobs(digests), (stored) => new Map([...builtinBlobs, ...stored]))
          : blobs,
        erased: erasedBlobs(reader),
      }
    }),
  )

export const readView = (reads?: Reads) => Effect.flatMap(Library, (library) => library.view(reads))

/** The rows of the catalog that a selection names. */
export const readCatalog = (catalog: Selection) => Effect.map(readView({ catalog }), (view) => view.catalog)

/** The whole catalog: the same object until it changes. For work that is about all of it. */
export const currentCatalog = Effect.map(readView(), (view) => view.catalog)

/** Those of the given blobs that the library holds. For content that a record names, use `readContent`. */
export const readBlobs = (digests: ReadonlyArray<Digest>) =>
  Effect.flatMap(Library, (library) => library.blobs(digests))

/** Blobs that the library's records name. Only those that a purge erased are left out: any other loss is damage. */
export const readContent = Effect.fnUntraced(function* (digests: ReadonlyArray<Digest>) {
  const library = yield* Library
  const found = yield* library.blobs(digests)
  const absent = digests.filter((digest) => !found.has(digest))
  if (absent.length === 0) return found
  const erased = yield* library.erased
  const lost = absent.find((digest) => !erased.has(digest))
  return lost ? yield* damagedBlob(lost, "is missing") : found
})
