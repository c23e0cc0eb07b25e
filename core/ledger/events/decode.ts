import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Actor } from "../../kernel/caller.js"
import type { Hashing } from "../../kernel/digest.js"
import { Failed, remedy } from "../../kernel/errors.js"
import type { Definitions } from "../domains.js"
import { requiredEvents } from "../rows/compatibility.js"
import type { StoredEvent } from "../store/port.js"
import { conforms } from "./conforms.js"
import { defineEvent, type Event, type EventDefinition } from "./definition.js"
import { perSchema } from "./schema-walk.js"
import { hashOf } from "./seal.js"
import { schemaVersion, upcast } from "./upcast.js"

const isEnvelope = conforms(
  Schema.Struct({
    schema: Schema.Number,
    time: Schema.String,
    actor: Actor,
    previous: Schema.NullOr(Schema.String),
    skippable: Schema.optional(Schema.Boolean),
    data: Schema.Unknown,
  }),
)

const checkOf = perSchema((ast) => conforms(Schema.make(ast)))

const damaged = ({ position }: StoredEvent) =>
  new Failed({
    code: "damaged",
    message: `Event ${position} cannot be read.`,
    facts: { position },
    remedies: [remedy("see the damage", "verify")],
  })

/** Stands in for an event of a newer build. */
const unknownEvent = (type: string, version: number, skippable: boolean): EventDefinition => ({
  ...defineEvent(
    type,
    Schema.Unknown,
  )({
    scope: "machine",
    undoAccess: "write",
    skippable,
    project: () => (skippable ? [] : [requiredEvents.put(`${type} ${version}`, { type, version })]),
    opposite: () => ({ final: "a newer Skillbook made it, and only that can take it back" }),
    describe: () => ({ summary: `unknown event ${type}, from a newer Skillbook`, names: [] }),
  }),
  _tag: "UnknownEvent",
})

export type Decode = (stored: StoredEvent) => Either.Either<Event, Failed>

/** Reads stored events. An old one is brought up to date, a newer one is read as unknown, and only damage fails. */
export const decoder =
  ({ events }: Pick<Definitions, "events">, sha256: Hashing): Decode =>
  (stored) => {
    const { position, stream, version, type, change } = stored
    const envelope = Either.getOrUndefined(Either.try((): unknown => JSON.parse(stored.payload)))
    if (!isEnvelope(envelope)) return Either.left(damaged(stored))
    const { schema, time, actor, previous, skippable = false, data } = envelope
    const known = events.get(type)
    const current = known ? schemaVersion(known.data) : 0
    if (known && schema < current) upcast(known.data, data)
    const isReadable = known !== undefined && schema <= current && checkOf(known.data)(data)
    // An event that matches its hash is as its writer meant it, whether or not this build understands it.
    if (!isReadable && hashOf(sha256, stored) !== stored.hash) return Either.left(damaged(stored))
    const definition = isReadable ? known : unknownEvent(type, schema, skippable)
    return Either.right({ position, stream, version, change, time, actor, previous, type, data, definition })
  }
