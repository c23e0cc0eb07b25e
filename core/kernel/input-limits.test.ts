import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { expect, it } from "vitest"
import { oversized, parseInput, upTo } from "./input-limits.js"

const Input = Schema.Struct({
  name: Schema.optional(Schema.String),
  names: Schema.optional(Schema.Array(Schema.String)),
  note: Schema.optional(Schema.NullOr(upTo(100_000, Schema.String).annotations({ description: "A note" }))),
  values: Schema.optional(upTo(100, Schema.Record({ key: Schema.String, value: Schema.String }))),
  upload: Schema.optional(Schema.Struct({ name: Schema.String, bytes: Schema.Uint8ArrayFromBase64 })),
  json: Schema.optional(Schema.Unknown),
})
const text = (length) => "x".repeat(length)
const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth))
const circle = {}
circle.self = circle

it.each([
  ["the longest string", { name: text(65_536) }],
  ["the names of a large library", { names: Array(100_000).fill(text(30)) }],
  ["a marked string", { note: text(100_000) }],
  ["bytes", { upload: { name: "a.zip", bytes: new Uint8Array(5_000_000) } }],
  ["bytes as JSON", { upload: { name: "a.zip", bytes: text(5_000_000) } }],
  ["free-form JSON", { json: { text: text(100_000), list: Array(100_001).fill(0), deep: nested(900) } }],
])("takes %s", (_, input) => expect(oversized(Input, input)).toBeUndefined())

it.each([
  ["name is over the limit of 65,536 characters.", { name: text(65_537) }],
  ["names is over the limit of 100,000 items.", { names: Array(100_001).fill("") }],
  ["names is over the limit of 4,000,000 characters.", { names: Array(100).fill(text(50_000)) }],
  ["note is over the limit of 100,000 characters.", { note: text(100_001) }],
  ["values is over the limit of 100 characters.", { values: { [text(60)]: text(60) } }],
  ["upload is over the limit of 65,536 characters.", { upload: { name: text(65_537), bytes: "" } }],
  ["json is over the limit of 1,000 levels of nesting.", { json: nested(200_000) }],
  ["json is over the limit of 1,000 levels of nesting.", { json: circle }],
  ["The input is over the limit of 65,536 characters.", { [text(65_537)]: 1 }],
])("says that %s", (message, input) => expect(oversized(Input, input)).toMatchObject({ code: "too-large", message }))

it("counts the values of JSON before parsing it, and none inside a string", () => {
  expect(Either.merge(parseInput(`[${"{},".repeat(600_000)}0]`))).toMatchObject({ code: "too-large" })
  const commas = `"\\${",".repeat(2_000_000)}`
  expect(Either.merge(parseInput(JSON.stringify(commas))) === commas).toBe(true)
  expect(Either.merge(parseInput("{"))).toMatchObject({ code: "usage" })
})
