import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"

const base36 = (value: number, width: number) => value.toString(36).padStart(width, "0")
const part = Random.nextIntBetween(0, 36 ** 5)

/** Unique, but not secret. Ids sort by time, which keeps the stores' indexes growing at one end. */
export const newId: Effect.Effect<string> = Effect.map(
  Effect.all([Clock.currentTimeMillis, part, part]),
  ([time, a, b]) => base36(time, 9) + base36(a, 5) + base36(b, 5),
)
