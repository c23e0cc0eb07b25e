import * as Arbitrary from "effect/Arbitrary"
import * as FastCheck from "effect/FastCheck"
import * as Schema from "effect/Schema"
import { expect, it } from "vitest"
import { definitions } from "../../app/definitions.js"
import { conforms } from "./conforms.js"

/** The value with each of its parts in turn left out or replaced. */
const spoilt = (value) => [
  ...[null, 7, "text", true, [], {}],
  ...Object.entries(value?.constructor === Object ? value : {}).flatMap(([key, part]) => {
    const { [key]: _, ...rest } = value
    return [rest, ...spoilt(part).map((other) => ({ ...rest, [key]: other }))]
  }),
]

it.each([...definitions.events])("judges %s as its Schema does", (_, { data: schema }) => {
  const samples = FastCheck.sample(Arbitrary.make(schema), { seed: 1, numRuns: 3 })
  const values = JSON.parse(JSON.stringify(samples)).flatMap((sample) => [sample, ...spoilt(sample)])
  const [ours, theirs] = [conforms(schema), Schema.is(schema)].map((is) => values.map((value) => is(value)))
  expect(ours).toEqual(theirs)
  expect(new Set(ours).size).toBe(2)
})
