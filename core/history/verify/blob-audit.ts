import * as Effect from "effect/Effect"
import { type Digest, digestOf, Sha256 } from "../../kernel/digest.js"
import { Progress } from "../../kernel/progress.js"
import type { Event } from "../../ledger/events/definition.js"
import { describe } from "../../ledger/events/definition.js"
import { referencesOf } from "../../ledger/events/references.js"
import { SkillPurged } from "../events.js"
import { contentsOf, erasedBy } from "../purge/purged.js"
import { scanBlobs } from "../stored-blobs.js"
import type { Damage } from "./chain.js"

/** Hashes every blob, then follows the events to see that each blob they name is there or was purged. */
export const auditBlobs = Effect.fnUntraced(function* (report: (damage: Damage) => void) {
  const [sha256, progress] = yield* Effect.all([Sha256, Progress])
  const sound = new Set<Digest>()
  /** With the first event that names each, once one has. */
  const damaged = new Map<Digest, Event | undefined>()
  const missing = new Map<Digest, Event>()
  const purges: Array<Event<typeof SkillPurged>> = []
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
      if (SkillPurged.is(event)) purges.push(event)
      for (const { digest, isList } of referencesOf(event)) {
        if (isList && !withLists) continue
        need(digest, event)
        if (isList && sound.has(digest) && !lists.has(digest)) lists.set(digest, event)
      }
    },
    checkLists: Effect.gen(function* () {
      if (lists.size === 0) return
      const contents = yield* contentsOf([...lists.keys()])
      for (const [list, event] of lists) for (const digest of contents(list)) need(digest, event)
      lists.clear()
    }),
    reportMissing: () => {
      const erased = erasedBy(purges)
      for (const [digest, event] of damaged) report(damage("damaged-blob", digest, event, "does not match its digest"))
      for (const [digest, event] of missing)
        if (!erased.has(digest)) report(damage("missing-blob", digest, event, "is missing"))
    },
  }
})
