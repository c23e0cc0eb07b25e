import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { operation } from "../../kernel/operation.js"
import { describeCandidate, findCandidates, Identified, Newer, Tracking, Unreachable } from "./candidates.js"

export const outdated = operation({
  summary: "See which skills and plugins have a newer version at their source. It changes nothing",
  access: "admin",
  input: Tracking,
  output: Schema.Struct({
    outdated: Schema.Array(Newer),
    current: Schema.Array(Identified),
    unreachable: Schema.Array(Unreachable),
  }),
  run: Effect.fn("outdated")(function* (request) {
    const { newer, current, unreachable, fingerprint } = yield* findCandidates(request)
    return { outdated: newer.map((candidate) => describeCandidate(candidate, fingerprint)), current, unreachable }
  }),
})
