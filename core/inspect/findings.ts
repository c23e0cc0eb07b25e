import { openingFence, withUnixLines } from "../catalog/skill/read/body.js"
import { isScript } from "../catalog/skill/read/scripts.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { textOf } from "../kernel/text.js"
import { type Finding, gained, rankOf, type Severity } from "./finding.js"
import { actionsIn } from "./rules/actions.js"
import { deceptionIn } from "./rules/deception.js"
import { type Match, passageOf, type Role } from "./rules/passage.js"
import { excerptOf, secretsIn, withoutSecrets } from "./rules/secrets.js"
import { wiringInInstructions, wiringInJson } from "./rules/wiring.js"

const markdown = /\.(?:md|mdx|mdc|markdown)$/i
const otherCode = /\.(?:bash|zsh|fish|ksh|psm1|mts|cts|lua|go|rs|applescript)$|(?:^|\/)(?:Makefile|justfile)$/i
const textFile = /\.(?:md|json|toml|ya?ml|txt|sh|py|[cm]?js|ts|ps1|bat|cmd|vbs)$/i
const supporting = /(?:^|\/)(?:references?|examples?|docs?|templates?|assets|tests?|fixtures)\//i

const startsWith = (bytes: Uint8Array, magic: RegExp) =>
  magic.test(Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join(""))

/** A shell runs a script that holds a NUL, and Windows saves scripts as UTF-16, so a NUL alone does not decide. */
export const isBinary = ({ path, bytes }: LoadedFile): boolean =>
  bytes.subarray(0, 8000).includes(0) && (isProgram(bytes) || !(textFile.test(path) || startsWith(bytes, /^2321/)))

/** ELF, PE, Mach-O, a Java class or WebAssembly. */
const isProgram = (bytes: Uint8Array) => startsWith(bytes, /^(?:7f454c46|4d5a|c[ef]faedfe|cafebabe|0061736d)/)

function* binaryIn(file: LoadedFile): Generator<Match> {
  const found = { code: "binary", line: 1, subject: file.path } as const
  if (isProgram(file.bytes) || isScript(file) || file.path.endsWith(".pyc"))
    yield { ...found, severity: "high", sentence: "This is a compiled program, and what it does was not inspected." }
  else if (!/\.(?:png|jpe?g|gif|webp|ico|avif|bmp|ttf|otf|woff2?|mp[34]|wav)$/i.test(file.path))
    yield { ...found, severity: "low", sentence: "This is an archive or other binary data, and was not inspected." }
}

const readableTextOf = ({ bytes }: LoadedFile): string => withUnixLines(textOf(bytes).replaceAll("\0", ""))

/** `isLoaded` says that an agent may load the file by itself, as against an example of such a file. */
const roleOf = (file: LoadedFile, text: string, isLoaded: boolean): Role => {
  const { path } = file
  if (/(?:^|\/)(?:skill|claude|agents|gemini)\.md$/i.test(path)) return "instructions"
  if (isScript(file) || otherCode.test(path)) return "script"
  const isPrompt =
    /(?:^|\/)(?:commands|agents)\/.*\.(?:md|toml)$/i.test(path) || (markdown.test(path) && openingFence.test(text))
  return isPrompt && isLoaded ? "instructions" : "document"
}

function* matchesIn(file: LoadedFile, isLoaded: boolean, isAlone: boolean, floor: Severity): Generator<Match> {
  if (isBinary(file)) return yield* binaryIn(file)
  const [{ path }, text] = [file, readableTextOf(file)]
  const role = isAlone && markdown.test(path) ? "instructions" : roleOf(file, text, isLoaded)
  const passage = passageOf(role, text)
  if (role === "script")
    yield {
      severity: "low",
      code: "script",
      line: 1,
      sentence: "This is a script that an agent may run.",
      subject: path,
    }
  if (role === "instructions") yield* wiringInInstructions(passage, path)
  if (isLoaded && /\.json$/i.test(path)) yield* wiringInJson(passage, path)
  yield* actionsIn(passage, floor)
  yield* deceptionIn(passage, markdown.test(path))
  yield* secretsIn(passage, path)
}

const MOST_QUOTED = 120

/** These are said once for each file. The rest are said for each line. */
const onceInFile: ReadonlySet<string> = new Set(["host", "credential-variable", "remote-package", "mention"])

const findingsIn = (file: LoadedFile, isLoaded: boolean, isAlone: boolean, floor: Severity): ReadonlyArray<Finding> => {
  const kept = new Map<string, Match>()
  for (const match of matchesIn(file, isLoaded, isAlone, floor)) {
    if (rankOf(match.severity) < rankOf(floor)) continue
    const key = `${match.code} ${onceInFile.has(match.code) ? "" : match.line} ${match.subject}`
    const same = kept.get(key)
    if (!same || rankOf(match.severity) > rankOf(same.severity)) kept.set(key, match)
  }
  // A command that an agent runs is also seen as plain text.
  const acting = new Set(
    [...kept.values()].flatMap(({ code, line }) => (code === "mention" || code === "script" ? [] : [line])),
  )
  return [...kept.values()]
    .filter(({ code, line }) => code !== "mention" || !acting.has(line))
    .sort((a, b) => a.line - b.line)
    .map(({ severity, code, line, sentence, subject: whole }) => {
      const subject = whole === file.path ? whole : excerptOf(whole)
      const short = subject.length > MOST_QUOTED ? `${subject.slice(0, MOST_QUOTED)}…` : subject
      const message = sentence.endsWith("{}")
        ? `${sentence.slice(0, -2)}"${short}".`
        : sentence.replace("{}", () => short)
      return { severity, code, path: file.path, line, message, subject }
    })
}

/** What the files of one skill or plugin can do, in their order, from `floor` up. It runs nothing. */
export const findingsOf = (files: ReadonlyArray<LoadedFile>, floor: Severity = "low"): ReadonlyArray<Finding> => {
  // A manifest can point an agent at any file or folder.
  const named = new Set(
    files
      .filter(({ path }) => /(?:^|\/)plugin\.json$/.test(path))
      .flatMap(({ bytes }) => textOf(bytes).split('"'))
      .map((path) => path.replace(/^\.\/|\/$/g, "")),
  )
  const isLoaded = (path: string) =>
    /^(?:commands|agents|hooks)\//.test(path) ||
    !supporting.test(path) ||
    path.split("/").some((_, index, parts) => named.has(parts.slice(0, index + 1).join("/")))
  return files.flatMap((file) => findingsIn(file, isLoaded(file.path), files.length === 1, floor))
}

/** What a new version can do that the old could not. */
export const gainsBetween = (before: ReadonlyArray<LoadedFile>, after: ReadonlyArray<LoadedFile>) => {
  const found = findingsOf(after)
  return found.length > 0 ? gained(findingsOf(before), found) : found
}

/** The secrets on lines that the old files do not have. Passwords in URLs, which are mostly examples, do not count. */
export const newSecrets = (before: ReadonlyArray<LoadedFile>, after: ReadonlyArray<LoadedFile>) =>
  after.flatMap((file) => {
    if (isBinary(file)) return []
    const [{ path }, text] = [file, readableTextOf(file)]
    const found = secretsIn(passageOf("document", text), path).filter(({ severity }) => severity === "high")
    if (found.length === 0) return []
    const [lines, old] = [text.split("\n"), before.map(readableTextOf)]
    // The first line of a private key is the same in every key.
    const isKnown = (line: number, kind: string) =>
      old.some((other) => other.includes(lines.slice(line - 1, kind === "privatekey" ? line + 3 : line).join("\n")))
    return found.flatMap(({ line, subject: kind }) => (isKnown(line, kind) ? [] : [{ path, line, kind }]))
  })

/** A file as a reviewer should see it: without its secrets, and with invisible characters spelt out. */
export const reviewTextOf = (file: LoadedFile): string =>
  withoutSecrets(readableTextOf(file), file.path).replace(
    /(?<=\p{Emoji}|\p{M})([\u200d\ufe0f])(?![\p{Cf}\p{VS}])|[\p{Cf}\p{VS}]/gu,
    (character, ofEmoji?: string) => ofEmoji ?? `<U+${character.codePointAt(0)?.toString(16).toUpperCase()}>`,
  )
