import * as Schema from "effect/Schema"
import type { Hashing } from "../../kernel/digest.js"
import { Remedy } from "../../kernel/errors.js"
import type { Event } from "../../ledger/events/definition.js"
import { hashOf } from "../../ledger/events/seal.js"
import type { Head, StoredEvent } from "../../ledger/store/port.js"

export const Damage = Schema.Struct({
  code: Schema.Literal(
    "edited-event",
    "missing-event",
    "reordered-event",
    "unreadable-event",
    "damaged-blob",
    "missing-blob",
    "stale-projection",
    "damaged-store",
  ),
  message: Schema.String,
  position: Schema.optional(Schema.Number),
  remedies: Schema.optional(Schema.Array(Remedy)),
})
export type Damage = typeof Damage.Type

/** What is wrong with an event, or between it and the one before it in its stream. */
export const chainFault = (
  sha256: Hashing,
  stored: StoredEvent,
  event: Event | undefined,
  before: Omit<Head, "stream"> | undefined,
): Damage | undefined => {
  const { position, stream, version, type } = stored
  const fault = (code: Damage["code"], what: string) => ({
    code,
    position,
    message: `Event ${position} (${type}) ${what}.`,
  })
  if (hashOf(sha256, stored) !== stored.hash) return fault("edited-event", "does not match its hash: it was edited")
  if (version !== (before?.version ?? 0) + 1) return fault("missing-event", `follows a missing event of ${stream}`)
  if (before && position < before.position)
    return fault("reordered-event", `was written after event ${before.position}: they were reordered`)
  if (event && event.previous !== (before?.hash ?? null)) {
    return fault(
      "edited-event",
      `is not chained to ${before ? `event ${before.position}` : "a start"}: one was replaced`,
    )
  }
  return undefined
}

/** Works out a library's head from its streams' last hashes, which must come in the order of their names. */
export const headHasher = (sha256: Hashing) => {
  const state = sha256.start()
  return {
    add: ({ stream, hash }: Pick<Head, "stream" | "hash">) => state.update(`${stream} ${hash}\n`),
    hex: state.hex,
  }
}
