import type { Conflict } from "../../files/merge.js"
import { Refused } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"

const excerpt = (text: string) => (text.length > 600 ? `${text.slice(0, 600)}…` : text || "(nothing)")

/** `labels` say whose the two sides are. */
export const conflictError = (conflicts: ReadonlyArray<Conflict>, labels: readonly [string, string], way: string) =>
  new Refused({
    code: "merge-conflict",
    message: `${labels[0]} and ${labels[1]} conflict in ${count(conflicts.length, "place")}.\n${way}`,
    details: conflicts.flatMap(({ path, line, mine, theirs }) =>
      [mine, theirs].map((text, side) => ({
        subject: line ? `${path}:${line}` : path,
        note: `${labels[side]?.toLowerCase()}: ${excerpt(text)}`,
      })),
    ),
  })

export const placedAt = (folder: string, conflicts: ReadonlyArray<Conflict>): ReadonlyArray<Conflict> =>
  conflicts.map((conflict) => ({ ...conflict, path: `${folder}/${conflict.path}` }))
