import { type ErrorData, reasonOf, type SkillbookError } from "../../../core/kernel/errors.js"
import { formatSize } from "../text/format.js"
import { codeWords, factWords } from "./refusal-text.js"

/** What both back ends reject with when the library says no. */
export type Refusal = Error & Pick<SkillbookError, "code" | "details" | "facts" | "remedies">

/** The browser's own errors may have a code too, but none of these. */
export const isRefusal = (cause: unknown): cause is Refusal =>
  cause instanceof Error && "code" in cause && typeof cause.code === "string" && Object.hasOwn(codeWords(), cause.code)

export const codeOf = (cause: unknown) => (isRefusal(cause) ? cause.code : undefined)

/** The whole of a refusal in the user's language, where its facts are enough for that. */
const fromFacts = ({ code, facts = {}, remedies = [] }: Refusal): string | undefined => {
  const say = factWords()
  const has = (...keys: ReadonlyArray<string>) =>
    Object.entries(facts).every(([key, value]) => value === undefined || keys.includes(key)) &&
    keys.every((key) => facts[key] !== undefined)
  const [name, status] = [String(facts.name), Number(facts.status)]
  if (has("url", "status") && code !== "rate-limited") return say.answered(String(facts.url), status)
  switch (code) {
    case "usage":
      return has("field") ? say.malformed : undefined
    case "unauthenticated":
      return facts.token === "expired" || facts.token === "revoked" || facts.token === "invalid"
        ? say[facts.token]
        : undefined
    case "forbidden":
      return Array.isArray(facts.scopes) ? say.lacks(facts.scopes) : undefined
    case "network":
      return facts.origin !== location.origin ? undefined : status ? say.unexpected(status) : say.unreachable
    case "too-large":
      // The limit is on a request's body, where a file is base64.
      return has("limit") ? say.overLimit(formatSize(Number(facts.limit) * 0.75)) : undefined
    case "not-found":
      return has("name") || has("thread") ? say.missing(String(facts.name ?? facts.thread)) : undefined
    case "name-taken":
      return has("name") ? say.taken(name) : undefined
    case "read-only":
      return has("name", "plugin") ? say.ofPlugin(name, String(facts.plugin)) : undefined
    case "disabled":
      if (facts.name && remedies.some(({ operation }) => operation === "pluginEnable")) return say.pluginOff(name)
      return has("id") ? say.off(String(facts.id)) : undefined
    case "changed-meanwhile":
      return has("name") ? say.changed(name) : undefined
    case "untrusted":
      return has("id") ? say.untrusted(String(facts.id)) : undefined
    default:
      return undefined
  }
}

/** A flag, a header, a command line, one of Skillbook's variables, an API route, or the notation of a Schema. */
const FOR_PROGRAMMERS =
  /(?:^|[\s"“(])--[a-z]|Authorization: Bearer|\b(?:skillbook|npm|npx) [a-z]|\b(?:SKILLBOOK|SKILLS|GITHUB|GH)_[A-Z]|\/api\/v1\/|\bExpected .*, actual |\{ readonly /

/** The library's English, without the sentences that are of no use in a page. */
const forPage = (message: string) =>
  message
    .split(/(?<=\n|[.?] (?=[A-Z]))/)
    .filter((sentence) => !FOR_PROGRAMMERS.test(sentence))
    .join("")
    .trim()

export interface Explanation {
  /** In the user's language. */
  readonly text: string
  /** What only the library's English tells, such as a file and its line. */
  readonly particulars?: string
  readonly details?: ErrorData["details"]
}

/** Every failure that the app shows is worded here. */
export const explain = (cause: unknown): Explanation => {
  if (!isRefusal(cause)) return { text: reasonOf(cause) }
  const details = cause.details?.map(({ subject, note }) => ({ subject, note: forPage(note) }))
  const text = fromFacts(cause)
  return text ? { text, details } : { text: codeWords()[cause.code], particulars: forPage(cause.message), details }
}
