import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { parseMoment } from "./moment.js"

const parse = (text) => Either.merge(parseMoment(text, Date.parse("2026-03-10T12:00:00Z"), 20))

it.each([
  [12, { position: 12 }],
  [" #12 ", { position: 12 }],
  ["2h", { time: "2026-03-10T10:00:00.000Z" }],
  ["3 days ago", { time: "2026-03-07T12:00:00.000Z" }],
  ["2026-03-01T09:30:15.250Z", { time: "2026-03-01T09:30:15.250Z" }],
  ["2026-03-01 09:30 +02:00", { time: "2026-03-01T07:30:00.000Z" }],
  ["2026-03-01", { time: new Date(2026, 2, 1).toISOString() }],
])("reads %s", (text, point) => expect(parse(text)).toEqual(point))

it.each(["21", "-1", "1.5", "01/02/2026", "2026-02-30", "2026-03-01T25:00", "3 months", "soon"])(
  "refuses %s by name",
  (text) => expect(parse(text)).toMatchObject({ code: "invalid-position", message: expect.stringContaining(text) }),
)
