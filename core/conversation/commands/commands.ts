import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { entriesOf } from "../../catalog/entries.js"
import { lookUp, rowsNamed, skillOfCommand } from "../../catalog/skill/find.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills, skillsByName, switchesOf } from "../../catalog/skill/tables.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, remedy, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog, readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import { checkEnabled, instructionsFromBlobs } from "../load/instructions.js"
import { promptServers } from "../prompt-servers/events.js"
import { describeRemote, listRemote, serversOf } from "../prompt-servers/remote-prompts.js"
import { CommandLine, parseCommandLine, SlashCommand, slashCommandOf } from "./slash-command.js"
import { variablesIn } from "./substitute.js"
import { HOST_VARIABLES } from "./variables.js"

const holderOf = (catalog: Catalog, command: string) => {
  const skill =
    skillOfCommand(catalog, command) ?? (command.includes(":") ? lookUp(catalog, command.slice(1)) : undefined)
  return skill?.command ? skill : undefined
}

const serverNameIn = (command: string) => /^\/([^:]+):/.exec(command)?.[1]

/** The library's own commands come first, so that no server can take one over. */
export const serverFor = (catalog: Catalog, command: string) => {
  const name = serverNameIn(command)
  return name === undefined || holderOf(catalog, command) ? undefined : catalog.get(promptServers, name)
}

/** The rows that `serverFor` and `skillFor` read. If nothing has the command: all skills, to suggest one. */
export const commandNamed = (command: string): Selection =>
  function* () {
    const server = serverNameIn(command)
    const catalog = yield [
      skillsByName.where(command),
      ...rowsNamed(command.slice(1)),
      ...(server ? [promptServers.row(server)] : []),
    ]
    const skill = holderOf(catalog, command)
    if (skill) yield switchesOf(skill)
    else if (!serverFor(catalog, command)) yield [skills.all]
  }

export const skillFor = (
  catalog: Catalog,
  command: string,
): Either.Either<Skill, NotFound<"not-found" | "disabled">> => {
  const skill = holderOf(catalog, command)
  if (skill) return checkEnabled(catalog, skill)
  const named = lookUp(catalog, command.slice(1))
  // Only the skills that were read are compared: none, if the command is a prompt server's.
  const known = [...catalog.idsBy(skillsByName).keys()].filter((name) => name.startsWith("/"))
  const hint = named
    ? ` The skill ${named.name} has ${named.command ? `the command ${named.command}` : "none"}.`
    : didYouMean(command, known)
  const typed = command.slice(0, 120)
  return Either.left(
    new NotFound({
      code: "not-found",
      message: `There is no command ${typed}.${hint}`,
      facts: { command: typed },
      remedies: hint ? undefined : [remedy("see the commands there are", "commands")],
    }),
  )
}

export const commands = operation({
  summary: "List the slash commands of skills, plugins and prompt servers.",
  access: "read",
  input: Schema.Struct({
    remote: Schema.optional(Schema.Boolean.annotations({ description: "False leaves the prompt servers alone" })),
  }),
  output: Schema.Struct({ commands: Schema.Array(SlashCommand), warnings: Schema.Array(Warning) }),
  errors: [],
  run: Effect.fn("commands")(function* ({ remote = true }) {
    const catalog = yield* currentCatalog
    const own = (yield* entriesOf(catalog))
      .filter(({ skill, enabled }) => enabled && skill.command)
      .map(({ skill, card }) => slashCommandOf(skill, card))
      .sort((a, b) => (a.command < b.command ? -1 : 1))
    const servers = remote ? serversOf(catalog) : []
    const [failures, lists] = yield* Effect.partition(servers, listRemote, { concurrency: "unbounded" })
    return {
      commands: [...own, ...lists.flat().filter(({ command }) => !holderOf(catalog, command))],
      warnings: failures.map(({ code, message, remedies }) => ({ code, message, remedies })),
    }
  }),
})

export const commandShow = operation({
  summary: "Describe the command that a line begins with, so that a host can ask for its variables.",
  access: "read",
  input: Schema.Struct({
    line: CommandLine,
    remote: Schema.optional(Schema.Boolean.annotations({ description: "False finds only the library's own commands" })),
  }),
  output: Schema.Struct({
    ...SlashCommand.fields,
    /** Those that its text uses and a host supplies, such as PAGE_URL. */
    hostVariables: Schema.optional(Schema.Array(Schema.String)),
  }),
  errors: ["disabled", "not-found", "purged"],
  run: Effect.fn("commandShow")(function* ({ line, remote = true }) {
    const { command } = parseCommandLine(line)
    const catalog = yield* readCatalog(commandNamed(command))
    const server = remote && serverFor(catalog, command)
    if (server) return yield* describeRemote(server, command)
    const skill = yield* skillFor(catalog, command)
    const { card, body } = yield* instructionsFromBlobs(skill)
    const used = variablesIn(body)
    const hostVariables = HOST_VARIABLES.filter(
      (key) => used.has(key) && !card.variables.some((own) => own.key === key),
    )
    return { ...slashCommandOf(skill, card), ...(hostVariables.length > 0 && { hostVariables }) }
  }),
})
