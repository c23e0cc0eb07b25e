import { existsSync, readFileSync } from "node:fs"
import { isAbsolute } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { parse as parseJson } from "jsonc-parser"
import { parse as parseToml } from "smol-toml"
import { addToJson, addToToml } from "../../../adapters/agent-folders/mcp-config.js"
import { homePath } from "../../../adapters/agent-folders/places.js"
import { findProgram } from "../../../adapters/sandbox/programs.js"
import { Client, call, localClient } from "../../../core/app/client.js"
import { mcpSettings } from "../../../core/delivery/agents/agents.js"
import { reasonOf } from "../../../core/kernel/errors.js"
import { count, textOf } from "../../../core/kernel/text.js"
import { isJsonObject } from "../../../core/runnable/package/manifest.js"
import { commandLineOf } from "../../node/command-line.js"
import { findOperation } from "../operations.js"
import { type Finding, failed, off, ok, quoted, warning } from "./finding.js"

const Words = Schema.ArrayEnsure(Schema.String)
const Launch = Schema.Struct({ command: Words, args: Schema.optional(Words) })

/** The program of an entry, or the script that it runs, if that is not there. */
const missingPart = (entry: unknown): string | undefined => {
  const launch = Either.getOrUndefined(Schema.decodeUnknownEither(Launch)(entry))
  const [program, script] = [...(launch?.command ?? []), ...(launch?.args ?? [])]
  if (program === undefined) return undefined
  if (isAbsolute(program) ? !existsSync(program) : process.platform !== "win32" && !findProgram(process.env, program))
    return program
  return script !== undefined && isAbsolute(script) && !existsSync(script) ? script : undefined
}

/** These files may hold keys, so nothing is quoted from them but the path of Skillbook's own entry. */
const checkFile = (agent: string, servers: string, file: string): Finding => {
  const [setUp, edit] = [`skillbook mcp --setup ${agent}`, `$EDITOR ${quoted(file)}`]
  const read = Either.try(() => textOf(readFileSync(file)))
  if (Either.isLeft(read)) return failed(`Cannot read ${file}: ${reasonOf(read.left)}`, `chmod u+r ${quoted(file)}`)
  const [text, isToml] = [read.right, file.endsWith(".toml")]
  const added = (isToml ? addToToml : addToJson)(text, servers, {})
  if (Either.isLeft(added)) return failed(`${agent}: ${file}:${added.left.line}: ${added.left.reason}.`, edit)
  if (added.right !== text) return off(`${agent} has no Skillbook MCP server.`, setUp)
  const settings: unknown = isToml ? parseToml(text, { integersAsBigInt: "asNeeded" }) : parseJson(text)
  const entries = isJsonObject(settings) ? settings[servers] : undefined
  const missing = missingPart(isJsonObject(entries) ? entries.skillbook : undefined)
  return missing === undefined
    ? ok(`${agent} starts Skillbook's MCP server.`)
    : failed(
        `${agent} would start ${missing}, which is not there. Remove its "skillbook" entry and set it up again.`,
        `${edit} && ${setUp}`,
      )
}

export const checkMcpSettings = Effect.sync(() => {
  const findings = [...mcpSettings].flatMap(([agent, client]) => {
    const file = client.files.map((path) => homePath(process.env, path)).find((path) => existsSync(path))
    return file === undefined ? [] : [checkFile(agent, client.servers, file)]
  })
  return findings.length > 0 ? findings : [off("No agent's MCP settings were found.", "skillbook mcp --setup AGENT")]
})

export const checkAgentFolders = Effect.gen(function* () {
  const { copies, warnings } = yield* call("status", {})
  const own = copies.filter(({ state }) => state !== "unmanaged" && state !== "disabled")
  const differing = own.filter(({ state }) => state !== "ok" && state !== "still-pinned")
  if (own.length === 0 && warnings.length === 0)
    return [off("No skill is linked into an agent's folder.", "skillbook link NAME -a AGENT")]
  return [
    ...(differing.length === 0 ? [ok(`${count(own.length, "linked folder")}, each as it was written.`)] : []),
    ...differing.map(({ name, folder, scope, state }) => {
      const message = `${name} in ${folder} is ${state}.`
      if (state === "edited") return warning(message, `skillbook adopt${scope === "user" ? " -g" : ""}`)
      if (state === "pending") return failed(message, "skillbook status")
      return failed(
        message,
        scope === "project" ? "skillbook install" : `skillbook link ${quoted(name)} -g --dir ${quoted(folder)}`,
      )
    }),
    ...warnings.map(({ message, remedies: [first] = [] }) =>
      warning(message, commandLineOf(first?.operation ?? "status", first?.input ?? {})),
    ),
  ]
}).pipe(
  Effect.provideServiceEffect(Client, localClient(findOperation)),
  Effect.catchAll(({ message }) => Effect.succeed([failed(message, "skillbook status")])),
)
