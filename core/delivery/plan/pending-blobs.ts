import * as Effect from "effect/Effect"
import { type Blob, type Digest, hexOf, Sha256 } from "../../kernel/digest.js"
import { Library } from "../../ledger/library.js"

/** Lets work read blobs that are at hand, committed or not, and spares it hashing them again. */
export const withComing = <A, E, R>(blobs: ReadonlyArray<Blob>, work: Effect.Effect<A, E, R>) => {
  const coming = new Map(blobs.map(({ digest, bytes }) => [digest, bytes]))
  const hashed = new Map<unknown, Digest>(blobs.map(({ digest, bytes }) => [bytes, digest]))
  return work.pipe(
    Effect.updateService(Library, (library) => ({
      ...library,
      blobs: (digests) => {
        const held = new Map<Digest, Uint8Array>()
        for (const digest of digests) {
          const bytes = coming.get(digest)
          if (bytes) held.set(digest, bytes)
        }
        const rest = digests.filter((digest) => !held.has(digest))
        return rest.length === 0
          ? Effect.succeed(held)
          : Effect.map(library.blobs(rest), (stored) => new Map([...stored, ...held]))
      },
    })),
    Effect.updateService(Sha256, (sha256) => ({
      ...sha256,
      hex: (data) => {
        const digest = typeof data === "string" ? undefined : hashed.get(data)
        return digest ? hexOf(digest) : sha256.hex(data)
      },
    })),
  )
}
