import type { Code, Severity } from "../finding.js"

// Every rule takes time in proportion to its text. A pattern either starts with a literal that its own repetitions
// cannot match, or bounds them. "This, and later that" is two searches of one line, never `.*` between two patterns.

/** What a rule found. `{}` in the sentence stands for the subject, which is shown without its secrets. */
export interface Match {
  readonly severity: Severity
  readonly code: Code
  readonly line: number
  readonly sentence: string
  readonly subject: string
}

/** How text comes to act: an agent runs it unasked, runs it as a script, follows it, or merely can read it. */
export type Role = "automatic" | "script" | "instructions" | "document"

/** A file, or a command in one. */
export interface Passage {
  readonly role: Role
  readonly text: string
  /** The line of the file that an offset in `text` is on. */
  readonly lineAt: (offset: number) => number
  /** False only if the text holds none of these. Case is ignored in those of four or more characters. */
  readonly mayHold: (cues: ReadonlyArray<string>) => boolean
  /** The runs of 20 or more characters that tokens and base64 are made of. */
  readonly longWords: ReadonlyArray<{ readonly word: string; readonly index: number }>
}

const isTokenCharacter = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w+/=-]/.test(String.fromCharCode(code))),
)
const withNext = (recent: number, code: number) => ((recent << 7) | ((code | 32) & 127)) & 0xfffffff
const slotOf = (recent: number) => Math.imul(recent, 0x9e3779b1) >>> 16

/** One pass notes which four-character sequences occur, so that most rules never have to read most files. */
const survey = (text: string) => {
  const seen = new Int32Array(2048)
  const longWords: Array<Passage["longWords"][number]> = []
  for (let index = 0, recent = 0, run = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0
    recent = withNext(recent, code)
    const slot = slotOf(recent)
    seen[slot >>> 5] = (seen[slot >>> 5] ?? 0) | (1 << slot)
    const continues = code < 128 ? (isTokenCharacter[code] ?? 0) : 0
    if (run >= 20 && !continues) longWords.push({ word: text.slice(index - run, index), index: index - run })
    run = (run + 1) * continues
  }
  return { seen, longWords }
}

export const passageOf = (role: Role, text: string, lineAt = lineFinder(text)): Passage => {
  const { seen, longWords } = survey(text)
  const mayHoldOne = (cue: string) => {
    if (cue.length < 4) return text.includes(cue)
    for (let index = 0, recent = 0; index < cue.length; index++) {
      recent = withNext(recent, cue.charCodeAt(index))
      const slot = slotOf(recent)
      if (index >= 3 && !((seen[slot >>> 5] ?? 0) & (1 << slot))) return false
    }
    return true
  }
  return { role, text, lineAt, longWords, mayHold: (cues) => cues.some(mayHoldOne) }
}

/** Counts lines only once a rule has found something. */
export const lineFinder = (text: string): Passage["lineAt"] => {
  let breaks: ReadonlyArray<number> | undefined
  return (offset) => {
    breaks ??= Array.from(text.matchAll(/\n/g), ({ index }) => index)
    let [low, high] = [0, breaks.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((breaks[middle] ?? offset) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}

export interface Line {
  readonly text: string
  readonly start: number
  /** Where in the line the first match is. */
  readonly column: number
}

/** Each line in which a global pattern matches, once. */
export const linesWith = (text: string, pattern: RegExp): ReadonlyArray<Line> => {
  const lines: Array<Line> = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = text.lastIndexOf("\n", match.index) + 1
    const end = text.indexOf("\n", match.index + 1)
    pattern.lastIndex = end < 0 ? text.length : end
    lines.push({ text: text.slice(start, pattern.lastIndex), start, column: match.index - start })
  }
  return lines
}

/** One pattern that matches wherever one of these does. */
export const anyOf = (flags: string, ...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"), flags)
