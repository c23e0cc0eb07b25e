import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { partOf } from "./parts.js"

it.each([
  ["lines", "A line of some length, in a café.\r\n".repeat(2_000)],
  ["one line of wide characters", `a${"说😀".repeat(10_000)}`],
])("splits %s into parts that join up again", (_, text) => {
  const parts = [1, 2, 3].map((part) => Either.getOrThrow(partOf(text, part)).replace(`Part ${part} of 3:\n`, ""))
  expect(parts.join("")).toBe(text)
  for (const part of parts) expect(Buffer.byteLength(part)).toBeLessThanOrEqual(30_000)
})

it.each([0, 2, 1.5, "first"])("says how many parts there are when asked for part %j", (part) =>
  expect(Either.merge(partOf("Short.", part))).toMatchObject({ message: expect.stringContaining("has 1 part") }),
)
