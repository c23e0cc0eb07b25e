import { distance } from "fastest-levenshtein"
import type { Match } from "./match.js"
import {
  countIn,
  type Documents,
  type Lookup,
  nameTerm,
  noPostings,
  type Postings,
  readPostings,
  readWords,
  termFor,
} from "./postings.js"
import { FIELDS } from "./reason.js"
import { isStopWord, wordsOf } from "./words.js"

/** A name weighs less, as BM25 already favours so short a field. In a body, repeats of a word count for longer. */
const SCORING = [
  { field: 0, weight: 0.7, k1: 1.2 },
  { field: 1, weight: 1, k1: 1.2 },
  { field: 2, weight: 1, k1: 3 },
] as const
const B = 0.75

const LONGEST_QUERY = 8_000
const MOST_WORDS = 128
/** In a longer request an unknown word is more often someone's name than a typo, and the other words suffice. */
const MOST_WORDS_TO_GUESS = 6
const MOST_GUESSES = 16
/** More than any sum of words' scores. */
const CALLED_BY_NAME = 1e6

/** A term that a word of the query may stand for. */
interface Meaning {
  readonly term: string
  readonly weight: number
}

interface Meant {
  readonly word: string
  readonly meanings: ReadonlyArray<Meaning>
}

type PostingsOf = (term: string) => Postings

export interface Hit {
  readonly id: string
  readonly name: string
  readonly number: number
  readonly score: number
}

const meaning = (word: string, weight: number): Meaning => ({ term: termFor(word), weight })

/** The names that a query may call outright: all of it, or the slash command that it starts with. */
const namesCalled = (query: string, words: ReadonlyArray<string>) => {
  const command = /^\/\S+/.exec(query)?.[0]
  return [query, words.join("-"), ...(command ? [command, command.slice(1)] : [])]
}

/** What looks like a skill's name within a sentence: `release-notes`, `kit:pdf`, `/pdf` or `$pdf`. */
const namesMentioned = (query: string) =>
  (query.match(/(?<!\S)[/$][\p{L}\p{N}:-]+|[\p{L}\p{N}]+(?:[:-][\p{L}\p{N}]+)+/gu) ?? []).map((name) =>
    name.replace(/^[/$]/, ""),
  )

/** Two letters in the wrong order are one typo, but two edits. */
const typosBetween = (word: string, other: string) => {
  const edits = Math.abs(word.length - other.length) > 2 ? 3 : distance(word, other)
  const at = edits === 2 ? word.split("").findIndex((letter, n) => letter !== other[n]) : -1
  return at >= 0 && word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2) === other ? 1 : edits
}

/** What a word may be the start of, or a typo for. */
const guessesAt = (word: string, { numbers, holders }: Postings, vocabulary: ReadonlyArray<string>) => {
  const nearest = (words: ReadonlyArray<string>, weight: number) =>
    words
      .toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1))
      .slice(0, MOST_GUESSES)
      .map((other) => meaning(other, weight))
  const longer = vocabulary.filter((other) => other.startsWith(word))
  if (holders[0] + holders[1] > 0) return word.length >= 4 ? nearest(longer, 0.2) : []
  const typos = (n: number, shortest: number) =>
    word.length >= shortest ? vocabulary.filter((other) => typosBetween(word, other) === n) : []
  // Some body has almost any short word or slip, so that alone does not show that it was meant.
  if (numbers.length > 0) return nearest([...longer, ...(numbers.length < 3 ? typos(1, 6) : [])], 0.5)
  const near = [...longer, ...typos(1, 4)]
  return nearest(near.length > 0 ? near : typos(2, 6), 0.7)
}

/** Each word of a query with its meanings, and the postings of them all. */
function* interpret(
  documents: Documents,
  typed: ReadonlyArray<string>,
  names: ReadonlyArray<string>,
): Lookup<{ readonly meant: ReadonlyArray<Meant>; readonly postingsOf: PostingsOf }> {
  const meaningful = typed.filter((word) => !isStopWord(word))
  const byTerm = new Map<string, { readonly word: string; readonly times: number }>()
  for (const word of meaningful.length > 0 ? meaningful : typed) {
    const earlier = byTerm.get(termFor(word)) ?? { word, times: 0 }
    byTerm.set(termFor(word), { ...earlier, times: earlier.times + 1 })
  }
  const words = [...byTerm.values()]
    .slice(0, MOST_WORDS)
    .map(({ word, times }) => ({ word, weight: 2 - 2 / (times + 1) }))
  const exact = yield* readPostings(documents, [...words.map(({ word }) => termFor(word)), ...names.map(nameTerm)])

  const guessed = words.length > MOST_WORDS_TO_GUESS ? [] : words.map(({ word }) => word)
  // With the second letter, a slip that puts another before the first is found too.
  const letters = guessed.flatMap((word) => [...word].slice(0, 2))
  const vocabulary = letters.length > 0 ? yield* readWords(documents, letters) : []
  const guesses = guessed.map((word) => guessesAt(word, exact.get(termFor(word)) ?? noPostings, vocabulary))
  const unread = guesses.flat().flatMap(({ term }) => (exact.has(term) ? [] : [term]))
  const postings = unread.length > 0 ? new Map([...exact, ...(yield* readPostings(documents, unread))]) : exact

  const meant = words.map(({ word, weight }, n) => ({
    word,
    meanings: [meaning(word, weight), ...(guesses[n] ?? [])],
  }))
  return { meant, postingsOf: (term: string) => postings.get(term) ?? noPostings }
}

/** BM25 with each field scored apart: gives a function from a term's postings to the score of each. */
const scorerOf = (documents: Documents) => {
  let [present, inNames, inDescriptions, inBodies] = [0, 0, 0, 0]
  documents.forEach((one) => {
    if (!one) return
    present++
    inNames += one[2][0]
    inDescriptions += one[2][1]
    inBodies += one[2][2]
  })
  const means = [inNames, inDescriptions, inBodies].map((words) => words / present || 1)
  return ({ numbers, counts, holders }: Postings) => {
    const scores = new Float64Array(numbers.length)
    for (const { field, weight, k1 } of SCORING) {
      const rarity = Math.log(1 + (present - holders[field] + 0.5) / (holders[field] + 0.5))
      for (let n = 0; n < numbers.length && holders[field] > 0; n++) {
        const count = countIn(counts[n] ?? 0, field)
        if (count === 0) continue
        const length = (documents[numbers[n] ?? 0]?.[2][field] ?? 0) / (means[field] ?? 1)
        scores[n] = (scores[n] ?? 0) + (weight * rarity * count * (k1 + 1)) / (count + k1 * (1 - B + B * length))
      }
    }
    return scores
  }
}

/** Each document's score. A word counts by its best meaning, so a skill gains nothing from several of its variants. */
const totalsOf = (documents: Documents, words: ReadonlyArray<Meant>, postingsOf: PostingsOf) => {
  const scoresOf = scorerOf(documents)
  const [totals, best] = [new Float64Array(documents.length), new Float64Array(documents.length)]
  for (const { meanings } of words) {
    best.fill(0)
    for (const { term, weight } of meanings) {
      const found = postingsOf(term)
      const scores = scoresOf(found)
      for (let n = 0; n < scores.length; n++) {
        const number = found.numbers[n] ?? 0
        const gain = Math.max((scores[n] ?? 0) * weight - (best[number] ?? 0), 0)
        best[number] = (best[number] ?? 0) + gain
        totals[number] = (totals[number] ?? 0) + gain
      }
    }
  }
  return totals
}

/** Why each hit matched, the rarest word first. A whole name is given only where none of its words is. */
const explainer =
  (words: ReadonlyArray<Meant>, names: ReadonlyArray<string>, postingsOf: PostingsOf) =>
  (shown: ReadonlyArray<Hit>): ReadonlyArray<ReadonlyArray<Match>> => {
    const matches = new Map(shown.map(({ number }) => [number, new Map<string, Match["fields"]>()]))
    const holdersOf = ({ meanings }: Meant) =>
      meanings.reduce((sum, { term }) => sum + postingsOf(term).numbers.length, 0)
    for (const { word, meanings } of words.toSorted((a, b) => holdersOf(a) - holdersOf(b))) {
      for (const { numbers, counts } of meanings.map(({ term }) => postingsOf(term))) {
        numbers.forEach((number, at) => {
          const own = matches.get(number)
          own?.set(
            word,
            FIELDS.filter((field, n) => countIn(counts[at] ?? 0, n) > 0 || own.get(word)?.includes(field)),
          )
        })
      }
    }
    for (const name of names) {
      for (const own of postingsOf(nameTerm(name)).numbers.flatMap((number) => matches.get(number) ?? []))
        if (![...own.values()].flat().includes("name")) own.set(name, ["name", ...(own.get(name) ?? [])])
    }
    return shown.map(({ number }) => Array.from(matches.get(number) ?? [], ([word, fields]) => ({ word, fields })))
  }

export interface Ranking {
  /** The best matches in order; all of them unless told how many. */
  readonly best: (count?: number) => ReadonlyArray<Hit>
  readonly explain: ReturnType<typeof explainer>
}

export function* ranking(documents: Documents, request: string): Lookup<Ranking> {
  const query = request.slice(0, LONGEST_QUERY).trim().normalize().toLowerCase()
  const typed = wordsOf(query)
  const [called, mentioned] = [namesCalled(query, typed), [...new Set(namesMentioned(query))].slice(0, MOST_WORDS)]
  const names = [...new Set([...called, ...mentioned])]
  const { meant, postingsOf } = yield* interpret(documents, typed, names)
  const asWords = names.map((word) => ({ word, meanings: [{ term: nameTerm(word), weight: 3 }] }))
  const totals = totalsOf(documents, [...asWords, ...meant], postingsOf)
  for (const name of called) {
    for (const number of postingsOf(nameTerm(name)).numbers) totals[number] = (totals[number] ?? 0) + CALLED_BY_NAME
  }

  const ascending = totals.toSorted()
  const best = (count = Infinity) => {
    const least = Math.max(ascending[ascending.length - count] ?? 0, Number.MIN_VALUE)
    const hits: Array<Hit> = []
    totals.forEach((score, number) => {
      const document = score >= least && documents[number]
      if (document) hits.push({ id: document[0], name: document[1], number, score })
    })
    return hits.sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1)).slice(0, count)
  }
  return { best, explain: explainer(meant, names, postingsOf) }
}
