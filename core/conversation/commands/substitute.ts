import * as Either from "effect/Either"
import { Refused } from "../../kernel/errors.js"

/** A long value times many placeholders could otherwise fill the memory. */
const MAX_INSERTED = 4_000_000

/** `$2` counts, but not where it begins a price: `$50K`, `$2.5M`, `$1,500`. */
const NO_PRICE = String.raw`(?![A-Za-z\d]|[.,]\d)`
const POSITION = String.raw`\$(0|[1-9]\d*)${NO_PRICE}`
const USES_ZERO = new RegExp(String.raw`\$0${NO_PRICE}`)
const PLACEHOLDER = new RegExp(
  String.raw`\{\{\s*([^{}\s]+)\s*\}\}|\$ARGUMENTS\[(\d+)\]|\$([A-Za-z_][\w-]*\w|[A-Za-z_])|${POSITION}`,
  "g",
)

/** The keys of a body's `{{variables}}`. */
export const variablesIn = (body: string): ReadonlySet<string> =>
  new Set(Array.from(body.matchAll(PLACEHOLDER), ([, key]) => key ?? []).flat())

/** Splits at spaces. Quotes around a whole argument keep it together; an apostrophe inside a word is just that. */
export const splitArguments = (line: string): ReadonlyArray<string> =>
  Array.from(
    line.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g),
    ([word, double, single]) => double ?? single ?? word,
  )

export interface Filling {
  readonly variables: ReadonlyMap<string, string>
  /** What followed the command on its line. */
  readonly rest: string
  /** Names for the positional arguments, used as `$name`. */
  readonly names: ReadonlyArray<string>
}

/** Fills a command's body in one pass, so that nothing in a value is ever read as a placeholder. */
export const substitute = (
  body: string,
  { variables, rest, names }: Filling,
): Either.Either<string, Refused<"too-large">> => {
  const words = splitArguments(rest)
  const first = USES_ZERO.test(body) ? 0 : 1
  const named = new Map([["ARGUMENTS", rest], ...names.map((name, at) => [name, words[at] ?? ""] as const)])
  /** `$issue-notes` is `$issue` and some text, unless an argument has that whole name. */
  const byName = (word: string) => {
    const name = named.has(word) ? word : word.replace(/-.*/, "")
    return named.has(name) ? named.get(name) + word.slice(name.length) : undefined
  }
  const byPosition = (index?: string, position?: string) =>
    words[index === undefined ? Number(position) - first : Number(index)]
  let placed = false
  let inserted = 0
  const filled = body.replace(PLACEHOLDER, (whole, key?: string, index?: string, name?: string, position?: string) => {
    const value = key ? variables.get(key) : name ? byName(name) : byPosition(index, position)
    if (value === undefined) return whole
    placed ||= key === undefined
    inserted += value.length
    return inserted > MAX_INSERTED ? "" : value
  })
  if (inserted > MAX_INSERTED) {
    const message = "These values would make the command over 4 million characters long. Give shorter ones."
    return Either.left(new Refused({ code: "too-large", message }))
  }
  return Either.right(placed || rest === "" ? filled : `${filled.trimEnd()}\n\nARGUMENTS: ${rest}`)
}
