import type { Conflict } from "../../files/merge.js"
import { Refused, type Remedy } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import type { ConflictingPlace } from "./report.js"

const MOST_LINES = 30

/** Shortens a long side: first by the lines that it shares with the base, then in the middle. It says where. */
const abridged = (text: string, base = "") => {
  const [lines, unchanged] = [text.split("\n"), new Set(base.split("\n").filter(Boolean))]
  if (lines.length <= MOST_LINES) return text || "(nothing)"
  const mark = "[as in base]"
  const own = lines
    .map((line) => (unchanged.has(line) ? mark : line))
    .filter((line, n, all) => line !== mark || all[n - 1] !== mark)
  if (own.length > MOST_LINES + 1)
    own.splice(MOST_LINES / 2, own.length - MOST_LINES, `[${count(own.length - MOST_LINES, "more line")}]`)
  return own.join("\n")
}

/** A skill's copies in the library, the lock and agents' folders often have the same conflict. */
export const distinctPlaces = (conflicts: ReadonlyArray<ConflictingPlace>): ReadonlyArray<ConflictingPlace> => [
  ...new Map(
    conflicts.map(({ path, line, base, mine, theirs }) => [
      JSON.stringify([path, line, base, mine, theirs]),
      { path, line, base, mine, theirs },
    ]),
  ).values(),
]

/** `labels` say whose the two sides are. */
export const conflictError = (
  conflicts: ReadonlyArray<Conflict>,
  labels: readonly [string, string],
  outcome: string,
  remedies?: ReadonlyArray<Remedy>,
) => {
  const places = distinctPlaces(conflicts)
  return new Refused({
    code: "merge-conflict",
    message: `${labels[0]} and ${labels[1]} conflict in ${count(places.length, "place")}.\n${outcome}`,
    details: places.flatMap(({ path, line, base, mine, theirs }) =>
      Object.entries({ base: abridged(base), mine: abridged(mine, base), theirs: abridged(theirs, base) }).map(
        ([side, text]) => ({
          subject: line ? `${path}:${line}` : path,
          note: `${side}:${(base + mine + theirs).includes("\n") ? "\n" : " "}${text}`,
        }),
      ),
    ),
    facts: { places },
    remedies,
  })
}

export const placedAt = (folder: string, conflicts: ReadonlyArray<Conflict>): ReadonlyArray<Conflict> =>
  conflicts.map((conflict) => ({ ...conflict, path: `${folder}/${conflict.path}` }))
