import { termFor } from "./postings.js"
import { isStopWord, wordsOf } from "./words.js"

/** The cosine of two descriptions from which they read as being for the same requests. */
const ALIKE = 0.5
/** A word that more skills have says little, and comparing by it would take time with the square of their number. */
const MOST_HOLDERS = 100

export interface Pair {
  readonly names: readonly [string, string]
  readonly likeness: number
}

/** Each skill with the one whose name and description are most like its own, by TF-IDF, if they are alike. */
export const competingPairs = (skills: ReadonlyArray<{ readonly name: string; readonly summary: string }>) => {
  const termsOf = skills.map(({ name, summary }) => [
    ...new Set(
      wordsOf(`${name} ${summary}`)
        .filter((word) => !isStopWord(word))
        .map(termFor),
    ),
  ])
  const holders = new Map<string, Array<number>>()
  termsOf.forEach((terms, n) => {
    for (const term of terms) if (!holders.get(term)?.push(n)) holders.set(term, [n])
  })
  // Counted as if among a hundred more, or in a small library the words that two skills share would weigh nothing.
  const squared = (term: string) => Math.log((skills.length + 100) / (holders.get(term)?.length ?? 1)) ** 2
  const lengths = termsOf.map((terms) => Math.sqrt(terms.reduce((sum, term) => sum + squared(term), 0)))

  const pairs = new Map<string, Pair>()
  termsOf.forEach((terms, n) => {
    const shared = new Map<number, number>()
    for (const term of terms) {
      const [others = [], weight] = [holders.get(term), squared(term)]
      if (others.length <= MOST_HOLDERS)
        for (const other of others) shared.set(other, (shared.get(other) ?? 0) + weight)
    }
    shared.delete(n)
    let best = { other: -1, likeness: ALIKE }
    for (const [other, sum] of shared) {
      const likeness = sum / ((lengths[n] ?? 1) * (lengths[other] ?? 1))
      if (likeness > best.likeness) best = { other, likeness }
    }
    const [first, second] = [skills[Math.min(n, best.other)], skills[Math.max(n, best.other)]]
    if (first && second)
      pairs.set(`${first.name} ${second.name}`, { names: [first.name, second.name], likeness: best.likeness })
  })
  return [...pairs.values()].sort((a, b) => b.likeness - a.likeness)
}
