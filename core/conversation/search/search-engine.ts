import MiniSearch, { type SearchOptions } from "minisearch"
import { stemmer } from "stemmer"

export interface Searchable {
  readonly name: string
  readonly summary: string
}

const STOP_WORDS = new Set(
  `a about an and any are as at be by can could do does for from get has have help how i if in into is it its just me my
   need of on or our please should so some that the their them then there these this to too us use used using want was
   we what when where which who why will with would you your`.split(/\s+/),
)

const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u30fc]+)/u

/** Chinese and its neighbours put no spaces between words, so each character and each pair stands for one. */
const gramsOf = (run: string) => [...run].flatMap((one, at, all) => (at === 0 ? [one] : [`${all[at - 1]}${one}`, one]))

const wordsOf = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .split(UNSPACED)
    .flatMap((run, at) => (at % 2 === 1 ? gramsOf(run) : (run.match(/[\p{L}\p{M}\p{N}]+(?:\+\+|#)?/gu) ?? [])))

/** Split at its apostrophe, "don't" would be two rare words, which outweigh those that matter. */
const CONTRACTION = /\b[a-z]+n['’]t\b|(?<=\p{L})['’](?:s|m|d|re|ve|ll)\b/giu

const MAX_QUERY_WORDS = 48
const MAX_QUERY_LENGTH = 4_000
/** The search for typos takes memory with the square of a word's length. */
const LONGEST_TYPO = 100
/** Below 1, as BM25 already favours a field this short: more lets one word of a name beat a description that fits. */
const NAME_WEIGHT = 0.8

const typosAllowed = (word: string) => (word.length < 4 || word.length > LONGEST_TYPO ? 0 : word.length < 6 ? 1 : 2)

/** Two letters in the wrong order are one slip of the fingers, but two edits to the library. */
const swapsOf = (word: string) =>
  Array.from(
    word.slice(1, 40),
    (_, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  )

const remembered =
  <Value>(make: (word: string) => Value, made = new Map<string, Value>()) =>
  (word: string) => {
    const value = made.get(word) ?? make(word)
    made.set(word, value)
    return value
  }

/** Ranks by BM25 over word stems. A word that no skill has is taken for a typo, and any word may be a prefix. */
export const searchEngine = <Item extends Searchable>(items: ReadonlyArray<Item>) => {
  const stemByWord = new Map<string, string>()
  const stemOf = remembered(stemmer, stemByWord)
  const skills = new MiniSearch<Searchable & { readonly id: number }>({
    fields: ["name", "summary"],
    tokenize: wordsOf,
    processTerm: stemOf,
  })
  skills.addAll(items.map(({ name, summary }, id) => ({ id, name, summary })))
  const stems = new Set(stemByWord.values())

  // Prefixes and typos are matched against whole words: "optimiz" is a prefix of a word, but not of its stem "optim".
  const vocabulary = new MiniSearch<{ readonly id: string }>({ fields: ["id"], tokenize: (word) => [word] })
  vocabulary.addAll([...stemByWord.keys()].map((id) => ({ id })))

  const near = (word: string, options: SearchOptions) => vocabulary.search(word, options).map(({ id }) => String(id))

  /** What an unknown word begins or is one slip from; only failing that, two slips. */
  const guessesAt = (word: string) => {
    const slips = typosAllowed(word)
    const swapped = slips > 0 ? swapsOf(word).filter((other) => stems.has(stemmer(other))) : []
    const nearest = [...swapped, ...near(word, { prefix: word.length >= 2, fuzzy: slips > 0 && 1 })]
    return nearest.length === 0 && slips > 1 ? near(word, { fuzzy: slips }) : nearest
  }

  /** The stems that a word of a query may mean, each with its weight. */
  const meaningsOf = (word: string): ReadonlyArray<readonly [string, number]> => {
    const weighted = (words: ReadonlyArray<string>, weight: number) =>
      words.slice(0, 8).map((other) => [stemmer(other), weight] as const)
    if (!stems.has(stemmer(word))) return weighted(guessesAt(word), 0.7)
    return [...weighted(near(word, { prefix: word.length >= 4 }), 0.2), ...weighted([word], 1)]
  }

  // One stem at a time: the library multiplies a score by the stems matched, which would favour a word's variants.
  const hitsOf = remembered(
    (stem): ReadonlyArray<{ readonly id: number; readonly score: number }> =>
      skills
        .search(stem, { processTerm: (term) => term, boost: { name: NAME_WEIGHT } })
        .map(({ id, score }) => ({ id, score })),
  )

  return (query: string, limit: number, admits: (item: Item) => boolean): ReadonlyArray<Item> => {
    const typed = wordsOf(query.slice(0, MAX_QUERY_LENGTH).replace(CONTRACTION, ""))
    const telling = typed.filter((word) => !STOP_WORDS.has(word))
    const words = (telling.length > 0 ? telling : typed).slice(0, MAX_QUERY_WORDS)
    const weights = new Map(words.flatMap(meaningsOf).sort(([, a], [, b]) => a - b))
    const scores = new Float64Array(items.length)
    for (const [stem, weight] of weights)
      for (const { id, score } of hitsOf(stem)) scores[id] = (scores[id] ?? 0) + score * weight
    const names = [typed.join("-"), query.trim().normalize().toLowerCase()]
    return items
      .map((item, id) => ({ item, score: names.includes(item.name) ? Number.MAX_VALUE : (scores[id] ?? 0) }))
      .filter(({ item, score }) => score > 0 && admits(item))
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ item }) => item)
  }
}
