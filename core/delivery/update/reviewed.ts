// Answers to an update's questions as data, for a host that shows a dry run first and cannot be asked in between.
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Choose, Place } from "../../files/merge.js"
import type { Hashing } from "../../kernel/digest.js"
import { upTo } from "../../kernel/input-limits.js"
import type { Approval } from "./approval.js"

export const Reviewed = Schema.Struct({
  name: Schema.String,
  sourceDigest: Schema.String,
  choices: Schema.optional(
    Schema.Array(
      Schema.Struct({
        place: Schema.String.annotations({ description: "The id of a conflicting place" }),
        take: Schema.Union(Schema.Literal("mine", "theirs"), Schema.Struct({ text: upTo(1_000_000, Schema.String) })),
      }),
    ),
  ),
})
export type Reviewed = typeof Reviewed.Type

/** By content, so that a choice holds for each copy of a skill, and for no place that has changed since. */
export const placeId = (sha256: Hashing, { base, mine, theirs }: Place): string =>
  sha256.hex(JSON.stringify([base, mine, theirs])).slice(0, 16)

/** Agrees to an update only if its source still offers what was seen, and each of its conflicts has a choice. */
export const approvalOf = (sha256: Hashing, reviewed: ReadonlyArray<Reviewed>): Approval["Type"] => ({
  review: (proposals) => {
    const answers = proposals.flatMap((proposal) => {
      const seen = reviewed.find(
        ({ name, sourceDigest }) => name === proposal.name && sourceDigest === proposal.sourceDigest,
      )
      const choices = new Map(seen?.choices?.map(({ place, take }) => [place, take]))
      const choose: Choose = (place) => choices.get(placeId(sha256, place))
      const resolution = proposal.conflicts.length > 0 ? choose : undefined
      return seen && proposal.conflicts.every(choose) ? [[proposal, resolution] as const] : []
    })
    return Effect.succeed(new Map(answers))
  },
})
