// An inverted index in parts that can be read one by one. MiniSearch and its like must be loaded whole.
import { stemmer } from "stemmer"
import { hashOf } from "../../kernel/short-hash.js"
import { isStopWord, piecesOf, wordsOf } from "./words.js"

export interface Document {
  readonly id: string
  readonly name: string
  /** What else calls it outright, such as its slash command. */
  readonly aliases?: ReadonlyArray<string>
  readonly description: string
  readonly body?: string
}

/** A number for each field: name, description and body. */
export type PerField = readonly [number, number, number]

export type Indexed = readonly [id: string, name: string, lengths: PerField]

/** Documents that were indexed together. It never changes. */
export interface Segment {
  readonly documents: ReadonlyArray<Indexed>
  readonly parts: ReadonlyMap<string, string>
}

/** A part of the segment whose first document has the number `first`. */
export interface Part {
  readonly name: string
  readonly first: number
  readonly text: string
}

/** By number. One that was removed leaves a gap. */
export type Documents = ReadonlyArray<Indexed | undefined>

/** Work that yields the names of the parts it needs, and is given them. It runs with or without Effect. */
export type Lookup<A> = Generator<ReadonlyArray<string>, A, ReadonlyArray<Part>>

/** The documents that have a term. A command line runs this code once, cold, so it makes no object for each. */
export interface Postings {
  readonly numbers: ReadonlyArray<number>
  /** For `countIn`. */
  readonly counts: ReadonlyArray<number>
  /** How many of them have it in each field. */
  readonly holders: PerField
}

export const noPostings: Postings = { numbers: [], counts: [], holders: [0, 0, 0] }

/** How often a document has a term in one field. Twelve bits hold all three: two, four and six. */
export const countIn = (counts: number, field: number): number =>
  field === 0 ? counts >> 10 : field === 1 ? (counts >> 6) & 15 : counts & 63

/** A posting is four digits of base 64: two for the document, one for its name and description, one for its body. */
const ZERO = "0".charCodeAt(0)
export const SEGMENT_SIZE = 2_000
const TERM_PARTS = 1_024
const LONGEST_BODY = 64_000
const LONGEST_WORD = 40

/** The term of a whole name. No word has an equals sign. */
export const nameTerm = (name: string): string => `=${name}`

/** Terms are kept as hashes, which makes the index smaller and keeps the words of bodies out of it. */
const placeOf = (term: string) => {
  const hash = hashOf(term)
  return { part: `terms/${hash % TERM_PARTS}`, line: `\n${hash.toString(36)}.${term.length} ` }
}

const numberAt = (text: string, at: number) => (text.charCodeAt(at) - ZERO) * 64 + text.charCodeAt(at + 1) - ZERO

const wordsPartOf = (word: string) => `words/${word.charCodeAt(0) % 128}`

const append = (texts: Map<string, string>, name: string, text: string) =>
  texts.set(name, (texts.get(name) ?? "") + text)

/** A term while it is indexed: its postings so far, and its counts in the present document. */
interface Term {
  readonly part: string
  readonly line: string
  readonly digits: Array<number>
  readonly counts: [number, number, number]
}

interface Word {
  readonly word: string
  readonly term: Term
  readonly isStop: boolean
}

/** Indexes up to SEGMENT_SIZE documents. */
export const segmentOf = (documents: ReadonlyArray<Document>): Segment => {
  const byLine = new Map<string, Term>()
  const termOf = (text: string) => {
    const place = placeOf(text)
    const term: Term = byLine.get(place.line) ?? { ...place, digits: [], counts: [0, 0, 0] }
    byLine.set(place.line, term)
    return term
  }
  // Most of a text's pieces have been met before, so each is split and stemmed once.
  const byPiece = new Map<string, ReadonlyArray<Word>>()
  const wordsIn = (piece: string) => {
    let words = byPiece.get(piece)
    if (!words) {
      words = wordsOf(piece).map((word) => ({ word, term: termOf(termFor(word)), isStop: isStopWord(word) }))
      byPiece.set(piece, words)
    }
    return words
  }

  const vocabulary = new Map<string, string>()
  const indexed = documents.map(({ id, name, aliases = [], description, body = "" }, number): Indexed => {
    const [high, low] = [ZERO + (number >> 6), ZERO + (number & 63)]
    const seen: Array<Term> = []
    const count = (term: Term, field: 0 | 1 | 2) => {
      if (term.counts[0] + term.counts[1] + term.counts[2] === 0) seen.push(term)
      term.counts[field]++
    }
    const countWords = (text: string, field: 0 | 1 | 2) => {
      let length = 0
      for (const piece of piecesOf(text)) {
        for (const { word, term, isStop } of wordsIn(piece)) {
          if (isStop && field > 0) continue
          length++
          count(term, field)
          if (field < 2 && word.length <= LONGEST_WORD) append(vocabulary, word, String.fromCharCode(high, low))
        }
      }
      return length
    }
    for (const whole of [name, ...aliases]) count(termOf(nameTerm(whole)), 0)
    const lengths = [
      countWords(name, 0),
      countWords(description, 1),
      countWords(body.slice(0, LONGEST_BODY), 2),
    ] as const
    for (const { digits, counts } of seen) {
      const heading = Math.min(counts[0], 3) * 16 + Math.min(counts[1], 15)
      digits.push(high, low, ZERO + heading, ZERO + Math.min(counts[2], 63))
      counts[0] = counts[1] = counts[2] = 0
    }
    return [id, name, lengths]
  })

  const parts = new Map<string, string>()
  for (const { part, line, digits } of byLine.values()) append(parts, part, line + String.fromCharCode(...digits))
  for (const [word, holders] of vocabulary) append(parts, wordsPartOf(word), `\n${word} ${holders}`)
  return { documents: indexed, parts }
}

/** What a word is indexed under. */
export const termFor = (word: string): string => stemmer(word.slice(0, LONGEST_WORD))

const postingsIn = (documents: Documents, parts: ReadonlyArray<Part>, line: string): Postings => {
  const [numbers, counts]: [Array<number>, Array<number>] = [[], []]
  let [inName, inDescription, inBody] = [0, 0, 0]
  for (const { first, text } of parts) {
    const start = text.indexOf(line)
    if (start < 0) continue
    const next = text.indexOf("\n", start + 1)
    for (let at = start + line.length, end = next < 0 ? text.length : next; at < end; at += 4) {
      const number = first + numberAt(text, at)
      if (!documents[number]) continue
      const own = numberAt(text, at + 2)
      numbers.push(number)
      counts.push(own)
      if (countIn(own, 0) > 0) inName++
      if (countIn(own, 1) > 0) inDescription++
      if (countIn(own, 2) > 0) inBody++
    }
  }
  return { numbers, counts, holders: [inName, inDescription, inBody] }
}

/** The documents that have each term. */
export function* readPostings(documents: Documents, terms: ReadonlyArray<string>): Lookup<Map<string, Postings>> {
  const places = [...new Set(terms)].map((term) => ({ term, ...placeOf(term) }))
  const parts = yield [...new Set(places.map(({ part }) => part))]
  const named = (part: string) => parts.filter(({ name }) => name === part)
  return new Map(places.map(({ term, part, line }) => [term, postingsIn(documents, named(part), line)]))
}

/** The words of names and descriptions that start with any of these letters, and some others. */
export function* readWords(documents: Documents, letters: ReadonlyArray<string>): Lookup<ReadonlyArray<string>> {
  const words = new Set<string>()
  for (const { first, text } of yield [...new Set(letters.map(wordsPartOf))]) {
    for (const line of text.split("\n")) {
      const space = line.indexOf(" ")
      let at = space + 1
      while (at < line.length && !documents[first + numberAt(line, at)]) at += 2
      if (at < line.length) words.add(line.slice(0, space))
    }
  }
  return [...words]
}
