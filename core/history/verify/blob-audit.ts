import * as Effect from "effect/Effect"
import { parseFileList } from "../../files/file-list.js"
import { type Digest, digestOf, hexOf, Sha256 } from "../../kernel/digest.js"
import { Progress } from "../../kernel/progress.js"
import type { Event } from "../../ledger/events/definition.js"
import { describe, isUnknown } from "../../ledger/events/definition.js"
import { referencesOf } from "../../ledger/events/references.js"
import { Store } from "../../ledger/store/port.js"
import { scanBlobs } from "../stored-blobs.js"
import type { Damage } from "./chain.js"

/** Hashes every blob, then follows the events to see that each blob they name is there or was purged. */
export const auditBlobs = Effect.fnUntraced(function* (report: (damage: Damage) => void) {
  const [store, sha256, progress] = yield* Effect.all([Store, Sha256, Progress])
  const sound = new Set<Digest>()
  /** With the first event that names each, once one has. */
  const damaged = new Map<Digest, Event | undefined>()
  const missing = new Map<Digest, Event>()
  /** As bare hex. */
  const erased = new Set<string>()
  const lists = new Map<Digest, Event>()

  yield* scanBlobs((blobs) =>
    Effect.sync(() => {
      for (const { digest, bytes } of blobs) {
        if (digestOf(sha256, bytes) === digest) sound.add(digest)
        else damaged.set(digest, undefined)
      }
      progress.report({ label: "Hashing blobs", done: sound.size })
    }),
  )

  const need = (digest: Digest, event: Event) => {
    if (sound.has(digest)) return
    const faults = damaged.has(digest) ? damaged : missing
    if (!faults.get(digest)) faults.set(digest, event)
  }

  const damage = (code: Damage["code"], digest: Digest, event: Event | undefined, what: string): Damage => ({
    code,
    position: event?.position,
    message: `The blob ${digest}${event ? ` of event ${event.position} (${describe(event).summary})` : ""} ${what}.`,
  })

  return {
    count: sound.size + damaged.size,
    /** Outside the catalog a file list may be a host's builtin, which no store holds. */
    expect: (event: Event, withLists: boolean) => {
      for (const digest of event.definition.erases?.(event.data) ?? []) erased.add(hexOf(digest))
      // A newer build's purge names what it erased by bare hashes too.
      if (isUnknown(event))
        for (const hex of JSON.stringify(event.data)?.match(/(?<=")[0-9a-f]{64}/g) ?? []) erased.add(hex)
      for (const { digest, isList } of referencesOf(event)) {
        if (isList && !withLists) continue
        need(digest, event)
        if (isList && sound.has(digest) && !lists.has(digest)) lists.set(digest, event)
      }
    },
    checkLists: Effect.gen(function* () {
      if (lists.size === 0) return
      const found = yield* store.blobs([...lists.keys()])
      for (const [list, event] of lists) {
        const bytes = found.get(list)
        for (const { digest } of bytes ? parseFileList(bytes) : []) need(digest, event)
      }
      lists.clear()
    }),
    reportMissing: () => {
      for (const [digest, event] of damaged) report(damage("damaged-blob", digest, event, "does not match its digest"))
      for (const [digest, event] of missing)
        if (!erased.has(hexOf(digest))) report(damage("missing-blob", digest, event, "is missing"))
    },
  }
})
