import type { Actor } from "../../kernel/caller.js"
import type { Hashing } from "../../kernel/digest.js"
import type { Head, SealedEvent } from "../store/port.js"
import type { Fact } from "./definition.js"
import { schemaVersion } from "./upcast.js"

/** What the events of one change have in common. */
export interface Stamp {
  readonly change: string
  readonly time: string
  readonly actor: Actor
}

/** Covers all of an event but its position, which the store gives it later. The payload holds the previous hash. */
export const hashOf = (sha256: Hashing, event: Omit<SealedEvent, "hash">): string =>
  sha256.hex(`${event.stream}\n${event.version}\n${event.type}\n${event.change}\n${event.payload}`)

/** Chains facts onto the end of a stream. */
export const seal = (
  sha256: Hashing,
  { change, time, actor }: Stamp,
  stream: string,
  head: Pick<Head, "version" | "hash"> | undefined,
  facts: ReadonlyArray<Fact>,
): ReadonlyArray<SealedEvent> => {
  let last = head
  return facts.map(({ type, data, definition }) => {
    const [schema, { skippable }] = [schemaVersion(definition.data), definition]
    const payload = JSON.stringify({ schema, time, actor, previous: last?.hash ?? null, skippable, data })
    const event = { stream, version: (last?.version ?? 0) + 1, type, change, payload }
    const sealed = { ...event, hash: hashOf(sha256, event) }
    last = sealed
    return sealed
  })
}
