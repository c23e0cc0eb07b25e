import { constants, copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { type Launch, mcpSettings } from "../../core/delivery/agents/agents.js"
import { strictText } from "../../core/files/line-endings.js"
import { didYouMean } from "../../core/kernel/did-you-mean.js"
import { Misused, Refused } from "../../core/kernel/errors.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { attempt, unlessAbsent } from "./attempt.js"
import { addToJson, addToToml } from "./mcp-config.js"
import { type Environment, homePath, realPath } from "./places.js"

export interface SetUp {
  readonly agent: string
  readonly file: string
  readonly changed: boolean
  readonly backup?: string | undefined
}

/** An earlier backup is never replaced, and the copy keeps the file's mode. */
const backUp = (file: string, n = 1): string => {
  const backup = `${file}.skillbook-backup${n === 1 ? "" : `-${n}`}`
  if (existsSync(backup)) return backUp(file, n + 1)
  copyFileSync(file, backup, constants.COPYFILE_EXCL)
  return backup
}

/** Adds Skillbook to an agent's MCP configuration. The file may hold keys, so none of it goes near the library. */
export const setUpMcp = Effect.fn("setUpMcp")(function* (agent: string, launch: Launch, env: Environment) {
  const client = mcpSettings.get(agent)
  if (!client) {
    const choice = `${didYouMean(agent, mcpSettings.keys())} Choose from ${[...mcpSettings.keys()].join(", ")}.`
    return yield* new Misused({ code: "usage", message: `No MCP configuration is known for "${agent}".${choice}` })
  }
  const named = homePath(env, client.files.find((path) => existsSync(homePath(env, path))) ?? client.files[0])
  // Dotfiles are often symlinks into a repository, and should stay so.
  const file = yield* attempt(`read ${named}`, () => realPath(named))
  const bytes = yield* attempt(`read ${file}`, () => unlessAbsent(() => readFileSync(file)))

  const refuse = (where: string, reason: string) =>
    new Refused({
      code: "invalid-input",
      message: `${where}: ${reason}.\nFix the file and try again. Nothing was changed.`,
    })
  const before = bytes ? Option.getOrUndefined(strictText(bytes)) : ""
  if (before === undefined) return yield* refuse(file, "this is not UTF-8 text")
  const mark = before.startsWith("\ufeff") ? "\ufeff" : ""
  const add = named.endsWith(".toml") ? addToToml : addToJson
  const added = yield* Either.mapLeft(
    add(before.slice(mark.length), client.servers, client.entry?.(launch) ?? launch),
    ({ line, reason }) => refuse(`${file}:${line}`, reason),
  )

  return yield* attempt(`write ${file}`, (): SetUp => {
    if (mark + added === before) return { agent, file, changed: false }
    const backup = bytes && backUp(file)
    mkdirSync(dirname(file), { recursive: true })
    writeAtomically(file, mark + added, { mode: 0o600 })
    return { agent, file, changed: true, backup }
  })
})
