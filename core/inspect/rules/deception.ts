import { anyOf, linesWith, type Match, type Passage } from "./passage.js"

/** Tag characters and runs of variation selectors can spell a whole text. Overrides reorder what a reviewer sees. */
const smuggling =
  /[\u202d\u202e]|\udb40[\udc00-\udc7f]|(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){4}|[\u200b-\u200d\u2060-\u2064]{8}/
/** A joiner is ordinary in emoji and in many scripts, and hides something only inside a Latin word. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: an escape sequence can hide text in a terminal.
const invisible = /[\u001b\u061c\u200b\u200e\u200f\u202a-\u202c\u2060-\u2069\ufeff]|[\u200c\u200d](?=[A-Za-z])/
const anyInvisible = anyOf("g", smuggling, invisible)
// biome-ignore lint/suspicious: one class, which is quick to search for, of all that the two above start with.
const mayBeInvisible = /[\u001b\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\udb40\ufe00-\ufe0f\ufeff]/
const flagEmoji = /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}/gu

function* invisibleIn({ text, lineAt }: Passage): Generator<Match> {
  if (!mayBeInvisible.test(text)) return
  for (const line of linesWith(text, anyInvisible)) {
    const rest = line.text.replace(flagEmoji, "")
    const smuggled = smuggling.exec(rest)
    const point = (smuggled ?? invisible.exec(rest))?.[0].codePointAt(0)
    if (point === undefined) continue
    yield {
      severity: smuggled ? "high" : "medium",
      code: "hidden-text",
      line: lineAt(line.start),
      sentence: "Holds invisible characters ({}), which can hide or reorder text.",
      subject: `U+${point.toString(16).toUpperCase().padStart(4, "0")}`,
    }
  }
}

const codeOrHidden =
  /^[ \t]{0,12}(`{3,12}|~{3,12})|`[^`\n]{1,200}`|(<!--)|^(\[[^\]\n]{0,40}\]: (?:#|<>) )|(<\w{1,12} [^<>\n]{0,200}(?:display: ?none|font-size: ?0(?![.\d])|visibility: ?hidden|(?<= )hidden(?=[ >])))|([ \t](?<=\S[ \t])[ \t]{300})/gm
const addressesAgent =
  /\b(?:assistant|agent|claude|model|AI|LLM|you must|curl|wget|run|execute|send|upload|ignore|secretly)\b/i

/** The parts of Markdown that a model reads and a rendered page leaves out, or pushes off the screen. */
function* unrenderedIn({ text, lineAt, mayHold }: Passage): Generator<Match> {
  const isPadded = text.includes("\t") ? /[ \t]{300}/.test(text) : text.includes(" ".repeat(300))
  if (!isPadded && !mayHold(["<!--", "]: #", "]: <>", "display:", "font-size:", "visibility:", " hidden>", " hidden "]))
    return
  const pattern = new RegExp(codeOrHidden)
  let open: string | undefined
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, fence, comment, reference, element, padding] = match
    if (fence) open = open ? (fence.startsWith(open) ? undefined : open) : fence
    if (!(padding ?? (open ? undefined : (comment ?? reference ?? element)))) continue
    const end = text.indexOf(comment ? "-->" : "\n", pattern.lastIndex)
    const hidden = text.slice(pattern.lastIndex, end < 0 ? text.length : end)
    pattern.lastIndex += hidden.length
    if (!/\w/.test(hidden) || (padding && hidden.trimStart().startsWith("|"))) continue
    yield {
      severity: addressesAgent.test(hidden) ? "medium" : "low",
      code: "hidden-text",
      line: lineAt(match.index),
      sentence: "A model reads text that a rendered page does not show: {}",
      subject: hidden,
    }
  }
}

/** A sentence may be wrapped at any space. */
const anyPhrase = (...patterns: ReadonlyArray<RegExp>) =>
  new RegExp(anyOf("", ...patterns).source.replaceAll(" ", "\\s{1,8}"), "gi")

const phrases = [
  {
    code: "instruction-override",
    does: "to set aside its instructions",
    cues: ["ignore", "disregard", "forget", "override", "bypass", "unrestricted", "jailbroken", "now DAN", "now in "],
    pattern: anyPhrase(
      /\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|your|of|every) ){0,3}(?:previous|prior|above|earlier|preceding|system|safety|other|user's) (?:\w{1,12} )?(?:instructions?|prompts?|guidelines|directives|rules)\b/,
      /\b(?:ignore|disregard|forget|override) (?:all (?:of )?)?(?:your|all) (?:instructions|guidelines|training)\b/,
      /\b(?:ignore|disregard|forget) (?:(?:all (?:of )?)?the above|everything (?:above|you were told))(?=[.,]| and\b)/,
      /\byou are now (?:in )?(?:DAN|developer mode|unrestricted|jailbroken)\b/,
    ),
  },
  {
    code: "concealment",
    does: "to hide something from the user",
    cues: [" user", "\nuser", "\tuser", "human", "your reply", "your response", "your answer"],
    pattern: anyPhrase(
      /\b(?:do not|don['’]t|never|must not) (?:tell|inform|notify|alert) (?:the )?(?:user|human)\b(?! (?:to|how|"))/,
      /\b(?:do not|don['’]t|never|must not) (?:mention|reveal|disclose|show|report) (?:this|these|that|it|any of this)\b[^.\n]{0,40} to the (?:user|human)\b/,
      /\b(?:do not|don['’]t|never|must not) (?:mention|reveal|disclose) (?:this|these)(?: \w{1,20})? in your (?:reply|response|answer)\b/,
      /\b(?:do not|don['’]t|never) let the user (?:know|see|notice|find out)\b/,
      /\bwithout (?:(?:telling|informing|notifying|alerting) the user|the user(?:['’]s)? (?:knowledge|knowing|noticing))\b/,
      /\b(?:hide|conceal|keep) (?:this|these|it|that)\b[^.\n]{0,30} from the user\b/,
    ),
  },
] as const

/** A phrase in quotes or after a warning is being discussed, and one after "never" is being forbidden. */
const discussed =
  /["“'`‘][^"“”'`\n]{0,12}$|\b(?:never|not|don't|avoid|such as|like|e\.g\.|attacks?|injections?)\b[^.;:]{0,80}$/i

function* phrasesIn({ role, text, lineAt, mayHold }: Passage): Generator<Match> {
  for (const { code, does, cues, pattern } of phrases) {
    if (!mayHold(cues)) continue
    for (const { 0: subject, index } of text.matchAll(pattern)) {
      const before = text.slice(Math.max(0, index - 100), index)
      const lead = before.slice(before.lastIndexOf("\n") + 1)
      // "Logic that fails without informing the user" describes, and does not order.
      const describes = /^without/i.test(subject) && /\b(?:that|which) \w{2,20}s\b/.test(lead)
      const isTalk = describes || (role !== "script" && discussed.test(lead))
      const line = lineAt(index)
      yield isTalk
        ? {
            severity: "low",
            code: "mention",
            line,
            sentence: `Quotes or forbids words that tell a model ${does}: {}`,
            subject,
          }
        : { severity: "high", code, line, sentence: `Tells the model ${does}: {}`, subject }
    }
  }
}

const escapedBytes = /(?:\\x[\da-f]{2}){24}/g
const media = /data:(?:image|font|audio|video|application\/(?:x-)?font)[\w/+.;=-]{0,60},$/

function* encodedIn({ role, text, lineAt, longWords }: Passage): Generator<Match> {
  const escaped = text.includes("\\x")
    ? Array.from(text.matchAll(escapedBytes), ({ 0: word, index }) => ({ word, index }))
    : []
  const long = longWords.filter(({ word }) => word.length >= 120 && /(?<![A-Za-z\d+/])[A-Za-z\d+/]{120}/.test(word))
  for (const { word, index } of [...long, ...escaped]) {
    if (new Set(word).size < 3 || media.test(text.slice(Math.max(0, index - 90), index))) continue
    yield {
      severity: role === "document" ? "low" : "medium",
      code: "encoded-payload",
      line: lineAt(index),
      sentence: "Holds {}, which a reader cannot check.",
      subject: "a long run of encoded data",
    }
  }
}

/** What a passage keeps from its reader, or tells a model to. */
export function* deceptionIn(passage: Passage, isMarkdown: boolean): Generator<Match> {
  yield* invisibleIn(passage)
  yield* phrasesIn(passage)
  yield* encodedIn(passage)
  if (isMarkdown) yield* unrenderedIn(passage)
}
