import { packFiles } from "../../files/file-list.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { type Blob, blobOf, type Digest, type FileListDigest, type Hashing } from "../../kernel/digest.js"
import type { Swap } from "../events.js"
import { pinText } from "../lock/lock.js"
import type { Pin } from "../lock/pin.js"
import type { Step } from "./step.js"

/** Gathers the content that a change's events refer to. */
export class Keeper {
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

  swap({ spot, displaced, rewrite }: Step): Swap {
    const holding = (files: ReadonlyArray<LoadedFile>, link: string | undefined) =>
      link !== undefined ? { link } : files.length > 0 ? { digest: this.files(files) } : {}
    return { ...spot, from: holding(displaced.files, displaced.link), to: holding(rewrite.put, rewrite.link) }
  }
}
