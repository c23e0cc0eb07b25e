import * as Effect from "effect/Effect"
import { packFiles } from "../../files/file-list.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import {
  type Blob,
  blobOf,
  type Digest,
  type FileListDigest,
  type Hashing,
  hexOf,
  Sha256,
} from "../../kernel/digest.js"
import { Library } from "../../ledger/library.js"
import type { Swap } from "../events.js"
import { pinText } from "../lock/lock.js"
import type { Pin } from "../lock/pin.js"
import type { Step } from "./step.js"

/** Gathers the content that a change's events refer to. */
export class BlobCollector {
  readonly #blobs = new Map<Digest, Blob>()
  readonly #pins = new WeakMap<Pin, Digest>()
  readonly #lists = new WeakMap<ReadonlyArray<LoadedFile>, FileListDigest>()

  constructor(private readonly sha256: Hashing) {}

  get blobs(): ReadonlyArray<Blob> {
    return [...this.#blobs.values()]
  }

  add(blobs: ReadonlyArray<Blob>): void {
    for (const blob of blobs) this.#blobs.set(blob.digest, blob)
  }

  pin(pin: Pin): Digest {
    const known = this.#pins.get(pin)
    if (known) return known
    const blob = blobOf(this.sha256, pinText(pin))
    this.add([blob])
    this.#pins.set(pin, blob.digest)
    return blob.digest
  }

  files(files: ReadonlyArray<LoadedFile>): FileListDigest {
    const known = this.#lists.get(files)
    if (known) return known
    const { digest, blobs } = packFiles(this.sha256, files)
    this.add(blobs)
    this.#lists.set(files, digest)
    return digest
  }

  swap({ place, displaced, rewrite }: Step): Swap {
    const holding = (files: ReadonlyArray<LoadedFile>, link: string | undefined) =>
      link !== undefined ? { link } : files.length > 0 ? { digest: this.files(files) } : {}
    return { ...place, from: holding(displaced.files, displaced.link), to: holding(rewrite.put, rewrite.link) }
  }
}

/** Lets work read blobs that are in memory, committed or not, without hashing them again. */
export const withPendingBlobs = <A, E, R>(blobs: ReadonlyArray<Blob>, work: Effect.Effect<A, E, R>) => {
  const pending = new Map(blobs.map(({ digest, bytes }) => [digest, bytes]))
  const hashed = new Map<unknown, Digest>(blobs.map(({ digest, bytes }) => [bytes, digest]))
  return work.pipe(
    Effect.updateService(Library, (library) => ({
      ...library,
      blobs: (digests) => {
        const held = new Map<Digest, Uint8Array>()
        for (const digest of digests) {
          const bytes = pending.get(digest)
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
