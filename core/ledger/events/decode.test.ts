import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { expect, it } from "vitest"
import { nodeHashing } from "../../../adapters/sha256/node.js"
import { definitionsIn } from "../domains.js"
import { decoder } from "./decode.js"
import { defineEvent, describe, isUnknown } from "./definition.js"
import { seal } from "./seal.js"
import { versioned } from "./upcast.js"

const rules = { scope: "library", undoAccess: "write", project: () => [], opposite: () => [] }
const noted = (Note) =>
  defineEvent(
    "Noted",
    Schema.Struct({ note: Note, earlier: Schema.Array(Note) }),
  )({
    ...rules,
    describe: () => ({ summary: "noted", names: [] }),
  })
const steps = [({ off }) => ({ on: !off }), ({ on }) => ({ enabled: on })]
const [first, second, third] = [
  noted(Schema.Struct({ off: Schema.Boolean })),
  noted(versioned({ on: Schema.Boolean }, steps.slice(0, 1))),
  noted(versioned({ enabled: Schema.Boolean }, steps)),
]

const stamp = { change: "c", time: "t", actor: { who: "w", host: "h" } }
const stored = (event, note) => ({
  position: 7,
  ...seal(nodeHashing, stamp, "catalog", undefined, [event.make({ note, earlier: [note] })])[0],
})
const read = (event, by) => Either.merge(decoder(definitionsIn([{ by }]), nodeHashing)(event))

it("upcasts a record wherever an event embeds it, through every later step and no earlier one", () => {
  const note = { enabled: false, schema: 3 }
  expect(read(stored(first, { off: true }), third).data).toEqual({ note, earlier: [note] })
  expect(read(stored(second, { on: false, schema: 2 }), third).data).toEqual({ note, earlier: [note] })
  expect(read(stored(third, note), third).data).toEqual({ note, earlier: [note] })
})

it("reads a newer version, an unknown type and an unknown value as unknown", () => {
  const events = [
    read(stored(second, { on: true, off: false, schema: 2 }), first),
    read(stored(first, { off: true }), undefined),
    read(stored(first, { off: "maybe" }), first),
  ]
  expect(events.map(isUnknown)).toEqual([true, true, true])
  expect(describe(events[0]).summary).toBe("unknown event Noted, from a newer Skillbook")
})

it("calls it damage when an unreadable event does not match its hash", () => {
  const event = stored(first, { off: true })
  expect(read({ ...event, payload: event.payload.replace("true", "1") }, first)).toMatchObject({ code: "damaged" })
  expect(read({ ...event, payload: "{" }, first)).toMatchObject({ code: "damaged" })
})
