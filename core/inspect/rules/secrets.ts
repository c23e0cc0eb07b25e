import { rules } from "@secretlint/secretlint-rule-preset-recommend"
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types"
import { lineFinder, type Match, type Passage, passageOf } from "./passage.js"

const MASK = "[secret]"

const longWord = /[\w+/=-]{20,}/g
const urlPassword = /(?<=:\/\/)[^\s/]{1,512}@/g
const isRandom = (word: string) => /\d|[A-Za-z]{20}|[a-z][A-Z]{2}|^glpat-/.test(word)

const markers = {
  cues: ["://", "PRIVATE KEY", "_authToken=", "xox", "xapp-"],
  pattern: /:\/\/[^\s/@]{1,512}@|PRIVATE KEY|_authToken=|xox[a-z]-|xapp-/g,
}

/** The library's patterns are slow, so they see only the lines with something like a token or a password. */
const candidatesIn = ({ text, longWords, mayHold }: Passage) => {
  const marked = mayHold(markers.cues) ? Array.from(text.matchAll(markers.pattern)) : []
  const found = [...longWords.filter(({ word }) => isRandom(word)), ...marked].sort((a, b) => a.index - b.index)
  const lines: Array<{ readonly start: number; readonly end: number }> = []
  for (const { index } of found) {
    if (index < (lines.at(-1)?.end ?? 0)) continue
    const end = text.indexOf("\n", index)
    lines.push({ start: text.lastIndexOf("\n", index) + 1, end: end < 0 ? text.length : end })
  }
  return lines
}

// The comment filter would let a skill turn the rules off with a comment. The GCP rule reads the disk, and the rule for private
// keys finds the same keys.
const scanners = rules.filter(({ meta }) => !/-(?:filter-comments|gcp)$/.test(meta.id))

const unused = () => {
  throw new Error("A secret rule asked for a position, which is not provided")
}

/** The library's own engine is asynchronous and keeps a profile of every call, so its rules are called directly. */
const scan = (content: string, filePath: string) => {
  const found: Array<{ readonly kind: string; readonly range: readonly [number, number] }> = []
  const source: SecretLintSourceCode = {
    content,
    filePath,
    physicalFilePath: undefined,
    ext: "",
    contentType: "text",
    hasBOM: false,
    getFilePath: () => filePath,
    getPhysicalFilePath: () => undefined,
    locationToRange: unused,
    rangeToLocation: unused,
    positionToIndex: unused,
    indexToPosition: unused,
  }
  for (const rule of scanners) {
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      // The library's messages quote the secret.
      createTranslator: () => (id) => ({ message: "", messageId: String(id), data: undefined }),
      ignore: () => {},
      report: ({ message, range }) => {
        if (message.messageId !== "AWSAccountID") found.push({ kind: rule.meta.id.replace(/.*-rule-/, ""), range })
      },
    }
    rule.create(context, { enableIDScanRule: true }).file?.(source)
  }
  return found
}

/** Each secret's kind, and its first and last line. */
const locate = (passage: Passage, path: string) => {
  const candidates = candidatesIn(passage)
  if (candidates.length === 0) return []
  const content = candidates.map(({ start, end }) => passage.text.slice(start, end)).join("\n")
  const inContent = lineFinder(content)
  const lineAt = (offset: number) => passage.lineAt(candidates[inContent(offset) - 1]?.start ?? 0)
  return scan(content, path).map(({ kind, range }) => ({ kind, first: lineAt(range[0]), last: lineAt(range[1] - 1) }))
}

export const secretsIn = (passage: Passage, path: string): ReadonlyArray<Match> =>
  locate(passage, path).map(({ kind, first }) => ({
    // Most passwords in URLs are examples.
    severity: kind === "basicauth" || kind === "database-connection-string" ? "low" : "high",
    code: "secret",
    line: first,
    sentence: "Holds what looks like a secret, of the kind {}.",
    subject: kind,
  }))

const masked = (line: string) =>
  line
    .replace(urlPassword, `${MASK}@`)
    .replace(/(?<=PRIVATE KEY-----)[\w+/=\s\\]+|(?<=_authToken=)\S+|(?:xox[a-z]|xapp)-[\w-]+/g, MASK)
    .replace(longWord, (word) => (isRandom(word) ? MASK : word))

/** The same lines, with a mark in place of each secret. */
export const withoutSecrets = (text: string, path = "text"): string => {
  const secrets = locate(passageOf("document", text), path)
  if (secrets.length === 0) return text
  const lines = text.split("\n")
  const touched = new Set<number>()
  for (const { first, last } of secrets) {
    lines.fill(MASK, first, last - 1)
    touched.add(first).add(last)
  }
  return lines.map((line, index) => (touched.has(index + 1) ? masked(line) : line)).join("\n")
}

/** A command or a name as one line. It may hold a token of a kind that no rule knows, so none is left in. */
export const excerptOf = (text: string): string =>
  withoutSecrets(text)
    .replace(urlPassword, `${MASK}@`)
    .replace(/\w{24,}/g, (word) => (/\d/.test(word) ? MASK : word))
    .replace(/\s+/g, " ")
    .trim()
