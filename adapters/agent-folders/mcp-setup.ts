import { constants, copyFileSync, existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Launch, mcpSettings } from "../../core/delivery/agents/agents.js"
import { didYouMean } from "../../core/kernel/did-you-mean.js"
import { Misused } from "../../core/kernel/errors.js"
import { attempt } from "./attempt.js"
import { addToJson, addToToml } from "./mcp-config.js"
import { type Environment, homePath } from "./places.js"
import { openSettings } from "./settings-file.js"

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
  const settings = yield* openSettings(named)
  const { file, text } = settings
  const add = named.endsWith(".toml") ? addToToml : addToJson
  const added = yield* Either.mapLeft(
    add(text ?? "", client.servers, client.entry?.(launch) ?? launch),
    settings.refuse,
  )
  if (added === text) return { agent, file, changed: false, backup: undefined }
  const backup = text === undefined ? undefined : yield* attempt(`back up ${file}`, () => backUp(file))
  yield* settings.save(added)
  return { agent, file, changed: true, backup }
})
