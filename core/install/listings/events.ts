import * as Schema from "effect/Schema"
import { describeSource, Origin } from "../../kernel/origin.js"
import { defineEvent, type Opposite } from "../../ledger/events/definition.js"
import { table } from "../../ledger/rows/table.js"

/** The sources that the user asked to have searched, by `describeSource`. */
export const registeredSources = table("registered-source", Origin)

/** A source may be a path, which means nothing on another machine. Registering it adds nothing to the library. */
const onMachine = { scope: "machine", undoAccess: "write", skippable: true, skipsReview: () => true } as const

export const SourceRegistered = defineEvent(
  "SourceRegistered",
  Schema.Struct({ origin: Origin }),
)({
  ...onMachine,
  project: ({ origin }) => [registeredSources.put(describeSource(origin), origin)],
  opposite: (data): Opposite => [SourceUnregistered.make(data)],
  describe: ({ origin }) => ({ summary: `registered the source ${describeSource(origin)}`, names: [] }),
})

export const SourceUnregistered = defineEvent(
  "SourceUnregistered",
  Schema.Struct({ origin: Origin }),
)({
  ...onMachine,
  project: ({ origin }) => [registeredSources.remove(describeSource(origin))],
  opposite: (data): Opposite => [SourceRegistered.make(data)],
  describe: ({ origin }) => ({ summary: `unregistered the source ${describeSource(origin)}`, names: [] }),
})
