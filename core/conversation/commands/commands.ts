import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { readCard } from "../../catalog/content.js"
import { entriesOf } from "../../catalog/entries.js"
import { lookUp, skillOfCommand } from "../../catalog/skill/find.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { currentCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { checkEnabled } from "../load/instructions.js"
import { promptServers } from "../prompt-servers/events.js"
import { describeRemote, listRemote, serversOf } from "../prompt-servers/remote-prompts.js"
import { CommandLine, parseCommandLine, SlashCommand, slashCommandOf } from "./slash-command.js"

const holderOf = (catalog: Catalog, command: string) => {
  const skill =
    skillOfCommand(catalog, command) ?? (command.includes(":") ? lookUp(catalog, command.slice(1)) : undefined)
  return skill?.command ? skill : undefined
}

/** The library's own commands come first, so that no server can take one over. */
export const serverFor = (catalog: Catalog, command: string) => {
  const name = /^\/([^:]+):/.exec(command)?.[1]
  return name === undefined || holderOf(catalog, command) ? undefined : catalog.get(promptServers, name)
}

export const skillFor = (catalog: Catalog, command: string): Either.Either<Skill, NotFound> => {
  const skill = holderOf(catalog, command)
  if (skill) return checkEnabled(catalog, skill)
  const named = lookUp(catalog, command.slice(1))
  const hint = named
    ? ` The skill ${named.name} has ${named.command ? `the command ${named.command}` : "none"}.`
    : didYouMean(
        command,
        [...catalog.all(skills).values()].flatMap((one) => one.command ?? []),
      ) || ' "skillbook commands" shows those there are.'
  return Either.left(
    new NotFound({ code: "not-found", message: `There is no command ${command.slice(0, 120)}.${hint}` }),
  )
}

export const commands = operation({
  summary: "List the slash commands of skills, plugins and prompt servers.",
  access: "read",
  input: Schema.Struct({
    remote: Schema.optional(Schema.Boolean.annotations({ description: "False leaves the prompt servers alone" })),
  }),
  output: Schema.Struct({ commands: Schema.Array(SlashCommand), warnings: Schema.Array(Warning) }),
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
      warnings: failures.map(({ code, message }) => ({ code, message })),
    }
  }),
})

export const commandShow = operation({
  summary: "Describe the command that a line begins with, so that a host can ask for its variables.",
  access: "read",
  input: Schema.Struct({ line: CommandLine }),
  output: SlashCommand,
  run: Effect.fn("commandShow")(function* ({ line }) {
    const { command } = parseCommandLine(line)
    const catalog = yield* currentCatalog
    const server = serverFor(catalog, command)
    if (server) return yield* describeRemote(server, command)
    const skill = yield* skillFor(catalog, command)
    return slashCommandOf(skill, yield* readCard(skill))
  }),
})
