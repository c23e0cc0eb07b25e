export const FIELDS = ["name", "description", "body"] as const

const MOST_SHOWN = 4

/** Such as "name: sql; body: faster". A word is said of the first field that has it. */
export const reasonFor = (
  matched: ReadonlyArray<{ readonly word: string; readonly fields: ReadonlyArray<string> }>,
): string =>
  FIELDS.flatMap((field) => {
    const words = matched.flatMap(({ word, fields }) => (fields[0] === field ? [word] : []))
    const more = words.length > MOST_SHOWN ? ` +${words.length - MOST_SHOWN}` : ""
    return words.length > 0 ? [`${field}: ${words.slice(0, MOST_SHOWN).join(" ")}${more}`] : []
  }).join("; ")
