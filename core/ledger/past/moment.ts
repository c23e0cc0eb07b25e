import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Refused, remedy } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"

export const Moment = Schema.Union(Schema.Number, Schema.String).annotations({
  description: "A position in the log, a date or time such as 2026-03-01T09:30, or an age such as 2h or 3d",
})
export type Moment = typeof Moment.Type

export type Point = { readonly position: number } | { readonly time: string }

export const isBy = (event: { readonly position: number; readonly time: string }, point: Point): boolean =>
  "position" in point ? event.position <= point.position : event.time <= point.time

const UNIT_MS = new Map(Object.entries({ s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 }))
const AGE = /^(\d{1,5}) ?(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?)(?: ago)?$/
const DATE = /^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:?\d\d)?)?$/

const timeOf = (text: string, now: number): number => {
  const [, amount, unit = ""] = AGE.exec(text) ?? []
  if (amount) return now - Number(amount) * (UNIT_MS.get(unit.charAt(0)) ?? Number.NaN)
  const [, day, clock = "00:00", zone = ""] = DATE.exec(text) ?? []
  // Date.parse would take 30 February for 2 March.
  const exists = day && new Date(Date.parse(day) || 0).toISOString().startsWith(day)
  return exists ? Date.parse(`${day}T${clock}${zone.toUpperCase()}`) : Number.NaN
}

/** A time without a zone is local. `last` is the library's position. */
export const parseMoment = (
  moment: Moment,
  now: number,
  last: number,
): Either.Either<Point, Refused<"invalid-position">> => {
  const text = String(moment).trim().toLowerCase()
  const refuse = (message: string) =>
    Either.left(
      new Refused({
        code: "invalid-position",
        message,
        facts: { moment },
        remedies: [remedy("see the positions", "log")],
      }),
    )
  if (/^#?\d+$/.test(text)) {
    const position = Number(text.replace("#", ""))
    if (position <= last) return Either.right({ position })
    return refuse(`There is no position ${moment}: the log holds ${count(last, "event")}.`)
  }
  const time = timeOf(text, now)
  if (!Number.isNaN(time)) return Either.right({ time: new Date(time).toISOString() })
  return refuse(`"${moment}" is neither a position in the log nor a time such as 2026-03-01T09:30 or 2h.`)
}
