import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs"
import { dirname, isAbsolute, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { didYouMean } from "../../core/kernel/did-you-mean.js"
import { Misused, type Warning } from "../../core/kernel/errors.js"
import { attempt, unlessAbsent } from "../agent-folders/attempt.js"
import type { Problem } from "../agent-folders/json-settings.js"
import { openSettings } from "../agent-folders/settings-file.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { hookRunsIn, noteHookRun, sha256Hex } from "../spool/write.js"
import { filesOf, HOOKED_AGENTS, type HookedAgent, isHookedAgent } from "./agents.js"
import { addHooks, areHooksOff, hasHooks, removeHooks } from "./hook-settings.js"
import { isOpencodePlugin, opencodePlugin } from "./opencode-plugin.js"

const Strings = Schema.Array(Schema.String)

/** What a set-up added. It holds none of the user's text. */
const Receipt = Schema.Struct({
  /** The program and its arguments. */
  words: Strings,
  spool: Schema.String,
  /** The file and folders that it made, innermost first. */
  made: Strings,
  /** The keys that were there before. */
  keys: Strings,
  /** The hash of the text that it left, and where it inserted, in order. */
  left: Schema.String,
  inserted: Schema.Array(Schema.Tuple(Schema.Number, Schema.Number)),
})
type Receipt = typeof Receipt.Type

export interface HookPlace {
  /** Skillbook's own folder. */
  readonly home: string
  readonly env: NodeJS.ProcessEnv
}

const receiptIn = (home: string, file: string) => join(home, "spool", `${sha256Hex(file).slice(0, 16)}.setup`)

const open = Effect.fnUntraced(function* (id: string, { home, env }: HookPlace) {
  if (!isHookedAgent(id)) {
    const message = `No hooks are known for "${id}".${didYouMean(id, HOOKED_AGENTS)} Choose from ${HOOKED_AGENTS.join(", ")}.`
    return yield* new Misused({ code: "usage", message, facts: { agent: id } })
  }
  const settings = yield* openSettings(filesOf(id, env).hooks)
  const receiptFile = receiptIn(home, settings.file)
  const saved = yield* attempt(`read ${receiptFile}`, () => unlessAbsent(() => readFileSync(receiptFile, "utf8")))
  const receipt = Option.getOrUndefined(Schema.decodeUnknownOption(Schema.parseJson(Receipt))(saved))
  return { agent: id, ...settings, receipt, receiptFile }
})

const quoted = (word: string) => {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}

const commandOf = (words: ReadonlyArray<string>) => words.map(quoted).join(" ")

const runs = (agent: HookedAgent, text: string | undefined, words: ReadonlyArray<string>) =>
  agent === "opencode" ? text === opencodePlugin(words) : hasHooks(agent, text ?? "", commandOf(words))

/** The text without the hooks; undefined if the file is to go. An untouched file gets back its very bytes. */
const without = (agent: HookedAgent, file: string, text: string | undefined, receipt: Receipt | undefined) => {
  const edited: Problem = { line: 1, reason: "this is not the plugin that Skillbook writes; move it away" }
  if (text === undefined) return Either.right(undefined)
  if (agent === "opencode") return isOpencodePlugin(text) ? Either.right(undefined) : Either.left(edited)
  const rest =
    receipt?.left === sha256Hex(text)
      ? Either.right(
          receipt.inserted.reduceRight((rest, [at, length]) => rest.slice(0, at) + rest.slice(at + length), text),
        )
      : removeHooks(agent, text, receipt?.keys ?? [])
  return Either.map(rest, (rest) => (receipt?.made.includes(file) && /^[\s{}]*$/.test(rest) ? undefined : rest))
}

const insertion = (before: string, after: string) => {
  let at = 0
  while (at < before.length && before[at] === after[at]) at++
  return [at, after.length - before.length] as const
}

const missing = (path: string): ReadonlyArray<string> => (existsSync(path) ? [] : [path, ...missing(dirname(path))])

const APPROVAL: Warning = {
  code: "needs-approval",
  message:
    "Codex runs no hook until you approve it. Start Codex and review them there; until then its use is not observed.",
}

/** Has an agent run `words` at each use of a skill, to fill `spool`. Hooks of an earlier set-up are replaced. */
export const setUpHooks = Effect.fn("setUpHooks")(function* (
  id: string,
  words: ReadonlyArray<string>,
  spool: string,
  place: HookPlace,
) {
  const { agent, file, text, refuse, save, receipt, receiptFile } = yield* open(id, place)
  const changed = !runs(agent, text, words)
  const isOff = areHooksOff(text ?? "")
  const bare = changed ? yield* Either.mapLeft(without(agent, file, text, receipt), refuse) : text
  const { steps, keys } = !changed
    ? { steps: [], keys: [] }
    : agent === "opencode"
      ? { steps: [opencodePlugin(words)], keys: [] }
      : yield* Either.mapLeft(addHooks(agent, bare ?? "", commandOf(words)), refuse)
  const result = steps.at(-1)

  // The receipt comes first, so that hooks are never there without it.
  if (changed || !receipt) {
    yield* attempt(`write ${receiptFile}`, () => {
      const inserted = steps.map((step, n) => insertion(steps[n - 1] ?? bare ?? "", step))
      const made = bare === undefined && text !== undefined ? (receipt?.made ?? [file]) : missing(file)
      const written: Receipt = { words, spool, made, keys, left: result ? sha256Hex(result) : "", inserted }
      mkdirSync(dirname(receiptFile), { recursive: true, mode: 0o700 })
      writeAtomically(receiptFile, JSON.stringify(written))
      rmSync(hookRunsIn(spool, agent), { force: true })
      if (agent !== "codex" && !isOff) noteHookRun(spool, agent)
    })
  }
  if (result) yield* save(result)
  const warnings: ReadonlyArray<Warning> = [
    ...(agent === "codex" && !existsSync(hookRunsIn(spool, agent)) ? [APPROVAL] : []),
    ...(isOff ? [{ code: "hooks-off", message: `${file} switches all hooks off, so nothing is recorded yet.` }] : []),
  ]
  return { agent, file, changed, warnings }
})

/** Takes out what `setUpHooks` put in, and nothing else. */
export const removeHookSetup = Effect.fn("removeHookSetup")(function* (id: string, place: HookPlace) {
  const { agent, file, text, refuse, save, receipt, receiptFile } = yield* open(id, place)
  const bare = yield* Either.mapLeft(without(agent, file, text, receipt), refuse)
  if (bare !== text) yield* save(bare)
  if (receipt) {
    yield* attempt(`remove ${receiptFile}`, () => {
      for (const folder of receipt.made) if (unlessAbsent(() => readdirSync(folder))?.length === 0) rmdirSync(folder)
      for (const own of [hookRunsIn(receipt.spool, agent), receiptFile]) rmSync(own, { force: true })
    })
  }
  return { agent, file, changed: bare !== text }
})

/** Whether the agent was last set up to sync when it starts. */
export const syncsAtStart = (id: string, place: HookPlace) =>
  Effect.map(open(id, place), ({ receipt }) => receipt?.words.includes("--sync") ?? false)

/** Whether the hooks that were set up still stand and can run. Undefined if none were set up for this spool. */
export const areHooksWorking = (agent: HookedAgent, spool: string, place: HookPlace) =>
  open(agent, place).pipe(
    Effect.map(({ text, receipt }) =>
      receipt?.spool === spool
        ? runs(agent, text, receipt.words) &&
          !areHooksOff(text ?? "") &&
          receipt.words.every((word) => !isAbsolute(word) || existsSync(word))
        : undefined,
    ),
    Effect.orElseSucceed(() => false),
  )
