import { distance } from "fastest-levenshtein"
import { NotFound, remedy } from "./errors.js"

/** A sentence, with its leading space, that offers the names nearest to a mistyped one. Empty if none is near. */
export const didYouMean = (typed: string, names: Iterable<string>): string => {
  const wanted = typed.toLowerCase().slice(0, 200)
  const allowed = Math.max(2, Math.floor(wanted.length / 3))
  const near = Array.from(names, (name) => ({ name, edits: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= allowed || (wanted.length > 2 && name.includes(wanted)))
    .sort((a, b) => a.edits - b.edits || (a.name < b.name ? -1 : 1))
    .slice(0, 3)
  return near.length === 0 ? "" : ` Did you mean ${near.map(({ name }) => `"${name}"`).join(" or ")}?`
}

/** Offers the nearest names, or else the operation that lists them all. */
export const notFound = (what: string, typed: string, names: Iterable<string>, list: string) => {
  const hint = didYouMean(typed, names)
  return new NotFound({
    code: "not-found",
    message: `There is no ${what} "${typed}".${hint}`,
    facts: { name: typed },
    remedies: hint ? undefined : [remedy("see what there is", list)],
  })
}
