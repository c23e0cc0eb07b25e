import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { mapOutput, unwrap } from "./output.js"

it.each([
  [{ success: true, data: [1] }, Either.right([1])],
  [{ success: true }, Either.right(null)],
  [{ success: true, count: 3 }, Either.right({ success: true, count: 3 })],
  ["text", Either.right("text")],
  [{ success: false, error: "no" }, Either.left("no")],
  [{ success: false, error: { message: "no" } }, Either.left("no")],
  [{ success: false }, Either.left("it gave no reason")],
])("unwraps %j", (value, result) => expect(unwrap(value)).toEqual(result))

it("renames mapped fields at once, and passes the others through", () => {
  const output_mapping = { transcript: "text", a: "b", b: "a" }
  const data = { transcript: "new", text: "old", a: 1, b: 2, constructor: 3 }
  expect(mapOutput({ output_mapping }, data)).toEqual({ text: "new", a: 2, b: 1, constructor: 3 })
  expect(mapOutput({ output_mapping }, [1])).toEqual([1])
})
