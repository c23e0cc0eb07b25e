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

/** Two letters in the wrong order are one typo, but two edits to MiniSearch. */
const swapsOf = (word: string) =>
  Array.from(
    word.slice(1, 40),
    (_, at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  )

/** Changes a count, and forgets it at zero. Tells whether the key came or went. */
const tally = (counts: Map<string, number>, key: string, by: 1 | -1) => {
  const count = (counts.get(key) ?? 0) + by
  if (count === 0) counts.delete(key)
  else counts.set(key, count)
  return count === Math.max(by, 0)
}

interface Indexed extends Searchable {
  /** Its place in a query's array of scores. */
  readonly id: number
}

/**
 * Ranks by BM25 over word stems. A word that no skill has is taken for a typo, and any word may be a prefix.
 * Each search is given the items as they now are, and indexes only those whose name or summary is new.
 */
export const searchEngine = () => {
  const wordCounts = new Map<string, number>()
  const stems = new Map<string, number>()
  const stemByWord = new Map<string, string>()
  const skills = new MiniSearch<Indexed>({
    fields: ["name", "summary"],
    tokenize: (words) => (words === "" ? [] : words.split(" ")),
    processTerm: (word) => stemByWord.get(word) ?? stemmer(word),
  })
  // Prefixes and typos are matched against whole words: "optimiz" is a prefix of a word, but not of its stem "optim".
  const vocabulary = new MiniSearch<{ readonly id: string }>({ fields: ["id"], tokenize: (word) => [word] })
  const hitsByStem = new Map<string, ReadonlyArray<{ readonly id: number; readonly score: number }>>()

  const countWord = (word: string, by: 1 | -1) => {
    if (!tally(wordCounts, word, by)) return
    const stem = stemmer(word)
    tally(stems, stem, by)
    if (by > 0) stemByWord.set(word, stem)
    else stemByWord.delete(word)
    vocabulary[by > 0 ? "add" : "remove"]({ id: word })
  }

  const countItem = (item: Indexed, by: 1 | -1) => {
    const [name, summary] = [wordsOf(item.name), wordsOf(item.summary)]
    for (const word of [...name, ...summary]) countWord(word, by)
    skills[by > 0 ? "add" : "remove"]({ id: item.id, name: name.join(" "), summary: summary.join(" ") })
    // Every score depends on the number of items and their mean length.
    if (hitsByStem.size > 0) hitsByStem.clear()
  }

  const byName = new Map<string, Indexed>()
  let nextId = 0
  let last: { readonly items?: ReadonlyArray<Searchable>; readonly ids: ReadonlyArray<number> } = { ids: [] }

  /** Brings the index up to date, and gives each item's id. */
  const idsOf = (items: ReadonlyArray<Searchable>) => {
    if (items === last.items) return last.ids
    const ids = items.map(({ name, summary }) => {
      const held = byName.get(name)
      if (held?.summary === summary) return held.id
      const item = { id: held?.id ?? nextId++, name, summary }
      if (held) countItem(held, -1)
      countItem(item, 1)
      byName.set(name, item)
      return item.id
    })
    if (byName.size > ids.length) {
      const kept = new Set(ids)
      for (const item of byName.values()) if (!kept.has(item.id) && byName.delete(item.name)) countItem(item, -1)
    }
    last = { items, ids }
    return ids
  }

  const near = (word: string, options: SearchOptions) => vocabulary.search(word, options).map(({ id }) => String(id))

  /** What an unknown word begins or is one typo from; failing that, two. */
  const guessesAt = (word: string) => {
    const typos = typosAllowed(word)
    const swapped = typos > 0 ? swapsOf(word).filter((other) => stems.has(stemmer(other))) : []
    const nearest = [...swapped, ...near(word, { prefix: word.length >= 2, fuzzy: typos > 0 && 1 })]
    return nearest.length === 0 && typos > 1 ? near(word, { fuzzy: typos }) : nearest
  }

  /** The stems that a word of a query may mean, each with its weight. */
  const meaningsOf = (word: string): ReadonlyArray<readonly [string, number]> => {
    const weighted = (words: ReadonlyArray<string>, weight: number) =>
      words.slice(0, 8).map((other) => [stemmer(other), weight] as const)
    if (!stems.has(stemmer(word))) return weighted(guessesAt(word), 0.7)
    return [...weighted(near(word, { prefix: word.length >= 4 }), 0.2), ...weighted([word], 1)]
  }

  // One stem at a time: MiniSearch multiplies a score by the stems matched, which would favour a word's variants.
  const hitsOf = (stem: string) => {
    const hits =
      hitsByStem.get(stem) ??
      skills
        .search(stem, { processTerm: (term) => term, boost: { name: NAME_WEIGHT } })
        .map(({ id, score }) => ({ id, score }))
    hitsByStem.set(stem, hits)
    return hits
  }

  const matchesIn = (item: Searchable, words: ReadonlyArray<string>) => {
    const stemsIn = { name: wordsOf(item.name).map(stemmer), description: wordsOf(item.summary).map(stemmer) }
    return [...new Set(words)].flatMap((word) => {
      const meant = meaningsOf(word).map(([stem]) => stem)
      const fields = (["name", "description"] as const).filter((field) =>
        meant.some((one) => stemsIn[field].includes(one)),
      )
      return fields.length > 0 ? [{ word, fields }] : []
    })
  }

  return <Item extends Searchable>(
    items: ReadonlyArray<Item>,
    query: string,
    limit: number,
    admits: (item: Item) => boolean,
  ) => {
    const ids = idsOf(items)
    const typed = wordsOf(query.slice(0, MAX_QUERY_LENGTH).replace(CONTRACTION, ""))
    const meaningful = typed.filter((word) => !STOP_WORDS.has(word))
    const words = (meaningful.length > 0 ? meaningful : typed).slice(0, MAX_QUERY_WORDS)
    const weights = new Map(words.flatMap(meaningsOf).sort(([, a], [, b]) => a - b))
    const scores = new Float64Array(nextId)
    for (const [stem, weight] of weights)
      for (const { id, score } of hitsOf(stem)) scores[id] = (scores[id] ?? 0) + score * weight
    const names = [typed.join("-"), query.trim().normalize().toLowerCase()]
    const ranks = Float64Array.from(items, (item, at) => {
      const score = names.includes(item.name) ? Number.MAX_VALUE : (scores[ids[at] ?? -1] ?? 0)
      return score > 0 && admits(item) ? score : 0
    })
    // Sorting bare numbers is much quicker, so it picks the few items that are then sorted.
    const least = Math.max(ranks.toSorted().at(-limit) ?? 0, Number.MIN_VALUE)
    const best: Array<{ readonly item: Item; readonly rank: number }> = []
    items.forEach((item, at) => {
      const rank = ranks[at] ?? 0
      if (rank >= least) best.push({ item, rank })
    })
    return best
      .sort((a, b) => b.rank - a.rank)
      .slice(0, limit)
      .map(({ item }) => ({ item, matched: matchesIn(item, words) }))
  }
}
