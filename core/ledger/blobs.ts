import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Digest, type Hashing, hexOf } from "../kernel/digest.js"
import { Failed, remedy } from "../kernel/errors.js"
import type { Definitions } from "./domains.js"
import type { Reader } from "./read/stream-rows.js"
import { PAGE, type StoredEvent, type StorePort } from "./store/port.js"

export const damagedBlob = (digest: Digest, fault: "is missing" | "does not match its digest") =>
  new Failed({
    code: "damaged",
    message: `The library is damaged: the stored content ${digest} ${fault}.`,
    facts: { digest },
    remedies: [remedy("see all the damage", "verify")],
  })

/** Those of the given blobs that a store holds. One whose bytes have changed is damage. */
export const checkedBlobs = (store: StorePort, sha256: Hashing) => (digests: ReadonlyArray<Digest>) =>
  Effect.flatMap(store.blobs(digests), (found) => {
    for (const [digest, bytes] of found) {
      if (sha256.hex(bytes) !== hexOf(digest)) return damagedBlob(digest, "does not match its digest")
    }
    return Effect.succeed(found)
  })

export const erasingTypes = ({ events }: Definitions) =>
  [...events.values()].flatMap(({ type, erases }) => (erases ? [type] : []))

/** Every blob that an event has erased. Some may have been stored again since. */
export const erasedBlobs = Effect.fnUntraced(function* ({ store, domains, decoder }: Reader) {
  const [types, decode] = [erasingTypes(yield* domains.definitions), yield* decoder]
  const erased = new Set<Digest>()
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: ReadonlyArray<StoredEvent> = yield* store.events({ types, after, limit: PAGE })
    for (const { definition, data } of yield* Either.all(page.map(decode))) {
      for (const digest of definition.erases?.(data) ?? []) erased.add(digest)
    }
    after = page[PAGE - 1]?.position
  }
  return erased
})
