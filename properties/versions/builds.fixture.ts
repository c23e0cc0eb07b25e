// Pretend builds: this one, with a domain of notes added in several versions.
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as Schema from "effect/Schema"
import { onTestFinished } from "vitest"
import { definitions } from "../../core/app/definitions.js"
import { domains } from "../../core/app/domains.js"
import { operations } from "../../core/app/operations.js"
import { perform } from "../../core/kernel/operation.js"
import { change } from "../../core/ledger/change.js"
import { definitionsIn } from "../../core/ledger/domains.js"
import { defineEvent } from "../../core/ledger/events/definition.js"
import { versioned } from "../../core/ledger/events/upcast.js"
import { libraryLayer, readCatalog } from "../../core/ledger/library.js"
import { selecting } from "../../core/ledger/rows/selection.js"
import { table } from "../../core/ledger/rows/table.js"
import { nodeLayer } from "../../hosts/node/layer.js"

const notesDomain = ({ Note, noteOf, rowOf = (note) => note, skippable, rowVersion = 1 }) => {
  const notes = table("note", Schema.Unknown)
  const NoteChanged = defineEvent(
    "NoteChanged",
    Schema.Struct({ id: Schema.String, from: Schema.NullOr(Note), to: Schema.NullOr(Note) }),
  )({
    scope: "library",
    undoAccess: "write",
    skippable,
    project: ({ id, to }) => [to ? notes.put(id, rowOf(to)) : notes.remove(id)],
    opposite: ({ id, from, to }) => [NoteChanged.make({ id, from: to, to: from })],
    describe: ({ id }) => ({ summary: `changed the note ${id}`, names: [] }),
  })
  const all = definitionsIn([[...definitions.events.values(), ...definitions.tables.values(), notes, NoteChanged]])
  return {
    domains: { ...domains, rowVersion, definitions: Effect.succeed(all) },
    notes,
    written: (id, text) => NoteChanged.make({ id, from: null, to: noteOf(text) }),
  }
}

const first = { Note: Schema.Struct({ text: Schema.String }), noteOf: (text) => ({ text }) }

export const builds = {
  present: { domains },
  withNotes: notesDomain(first),
  withSkippableNotes: notesDomain({ ...first, skippable: true }),
  /** The same events as `withNotes`, in rows of another shape. */
  withNewRows: notesDomain({ ...first, rowOf: ({ text }) => ({ words: text.split(" ") }), rowVersion: 2 }),
  withNewRecord: notesDomain({
    Note: versioned({ body: Schema.String }, [({ text }) => ({ body: text })]),
    noteOf: (body) => ({ body, schema: 2 }),
    rowVersion: 2,
  }),
}

/** A running process of a build, with a method for each operation. */
export const openBuild = (build, store) => {
  const runtime = ManagedRuntime.make(nodeLayer({ host: "test", store }))
  const library = ManagedRuntime.make(
    Layer.provide(
      libraryLayer(build.domains),
      Layer.effectContext(Effect.map(runtime.runtimeEffect, ({ context }) => context)),
    ),
  )
  onTestFinished(() => runtime.dispose())
  const run = async (effect) => {
    const outcome = await runtime.runPromise(Effect.either(Effect.provide(effect, library)))
    if (outcome._tag === "Left") throw outcome.left
    return outcome.right
  }
  const commit = (facts, stream) =>
    run(change(() => Effect.succeed({ facts, result: undefined }), { stream, catalog: selecting() }))
  return {
    ...Object.fromEntries(
      Object.entries(operations).map(([name, op]) => [name, (input = {}) => run(perform(op, input))]),
    ),
    run,
    commit,
    note: (id, text, stream) => commit([build.written(id, text)], stream),
    noted: (id) => run(Effect.map(readCatalog(selecting(build.notes.row(id))), (rows) => rows.get(build.notes, id))),
  }
}
