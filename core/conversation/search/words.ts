const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does
   doing each for from get give got had has have he help her here him his how i if in into is it its just keep let like
   me more most my need no not now of on only or other our out over own please same she should so some such tell than
   that the their them then there these they this those to too up us use used using very want was we were what when
   where which while who why will with would you your`.split(/\s+/),
)

const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u30fc]+)/u
const WORD = /[\p{L}\p{M}\p{N}]+(?:\+\+|#)?/gu
/** Split at its apostrophe, "don't" would be two rare words, which outweigh those that matter. */
const CONTRACTION = /\b[a-z]{1,6}n['’]t\b|['’](?<=[a-z].)(?:s|m|d|re|ve|ll)\b/g

/** Chinese and its neighbours put no spaces between words, so each character and each pair stands for one. */
const gramsOf = (run: string) => [...run].flatMap((one, at, all) => (at === 0 ? [one] : [`${all[at - 1]}${one}`, one]))

/** In lower case and without accents. */
export const wordsOf = (text: string): ReadonlyArray<string> => {
  const runs = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(CONTRACTION, "")
    .split(UNSPACED)
  return runs.flatMap((run, at) => (at % 2 === 1 ? gramsOf(run) : (run.match(WORD) ?? [])))
}

/** Cuts a text, quickly, at ASCII characters that are in no word. The pieces have the same words as the whole. */
export const piecesOf = (text: string): ReadonlyArray<string> => text.match(/[\w'+#\u0080-\uffff]+/g) ?? []

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word)
