import { existsSync } from "node:fs"
import { resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { nodeHttp } from "../../../adapters/http/node-http.js"
import { call, type OutputOf } from "../../../core/app/client.js"
import { toName } from "../../../core/catalog/skill/name.js"
import { count } from "../../../core/kernel/text.js"
import { PUBLIC_DIRECTORY, searchDirectory } from "../../../core/source/directory.js"
import { commandLineOf } from "../../node/command-line.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

interface Options {
  readonly public?: boolean
  readonly refresh?: boolean
  readonly limit?: number
}

type Result = OutputOf<"find">["results"][number] & { readonly installs?: number }

/** As many as `skills find` asks for. */
const DIRECTORY_PAGE = 20

const ageOf = (time: string) => {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000)
  if (minutes < 1) return "just now"
  if (minutes < 60) return `${count(minutes, "minute")} ago`
  return `${minutes < 1440 ? count(Math.floor(minutes / 60), "hour") : count(Math.floor(minutes / 1440), "day")} ago`
}

const inDirectory = Effect.fnUntraced(function* (query: string, limit: number) {
  const directory = process.env.SKILLS_API_URL?.trim() || PUBLIC_DIRECTORY
  const found = yield* Effect.provide(searchDirectory(directory, query, limit || DIRECTORY_PAGE), nodeHttp())
  const library = found.length > 0 ? yield* call("list", {}) : []
  return found.flatMap(({ source, installs, ...entry }): ReadonlyArray<Result> => {
    const name = toName(entry.name)
    const installed = library.some(
      (skill) => skill.name === name && `${skill.sourceRef?.replace(/^github:/, "")}/`.startsWith(`${source}/`),
    )
    const add = { source, skills: [name] }
    return name ? [{ name, kind: "skill", description: "", source, installed, installs, matched: [], add }] : []
  })
})

const find = Effect.fnUntraced(function* (cli: Cli, query: string, { limit = 10, ...options }: Options) {
  const refreshed = options.refresh ? (yield* call("sourceRefresh", {})).warnings : []
  const own = yield* call("find", { query, limit })
  const asked = options.public ? yield* Effect.either(inDirectory(query, limit)) : Either.right([])
  if (Either.isLeft(asked) && own.results.length === 0) return yield* Effect.fail(asked.left)
  const warnings = [
    ...refreshed,
    ...own.warnings,
    ...(Either.isLeft(asked)
      ? [{ code: "directory", message: `The public directory was not searched. ${asked.left.message}` }]
      : []),
  ]
  if (!cli.json) cli.warn(warnings)
  const others = Either.getOrElse(asked, () => []).filter(
    ({ name, add }) => !own.results.some((one) => one.name === name && one.add.source === add.source),
  )
  const all: ReadonlyArray<Result> = [...own.results, ...others]
  const results = all.map((result) => ({ ...result, command: commandLineOf("add", result.add) }))
  return { results, sources: own.sources, warnings }
})

const renderFound = ({ results, sources }: Effect.Effect.Success<ReturnType<typeof find>>, options: Options) => {
  const blocks = results.map(({ name, kind, description, installed, installs, command }) => {
    const notes = [
      kind === "plugin" && "plugin",
      installs !== undefined && `public directory, ${count(installs, "install")}`,
      installed && "installed",
    ].filter(Boolean)
    const heading = `${paint.bold(name)}${notes.length > 0 ? paint.dim(` (${notes.join(", ")})`) : ""}`
    return [heading, ...(description ? [table([""], [[`  ${description}`]])] : []), `  ${paint.cyan(command)}`].join(
      "\n",
    )
  })
  const times = sources.flatMap(({ listedAt }) => listedAt ?? []).sort()
  const searched = times[0]
    ? `Searched ${count(times.length, "source")}, ${times.length > 1 ? "the oldest " : ""}listed ${ageOf(times[0])}. --refresh fetches every listing again.`
    : 'No source has a listing. Register one with "skillbook source add SOURCE".'
  const more = options.public ? [] : ["--public also searches the public directory."]
  return [...(blocks.length > 0 ? blocks : ["Nothing matches."]), paint.dim([searched, ...more].join("\n"))].join(
    "\n\n",
  )
}

const renderSources = (sources: OutputOf<"sourceList">) =>
  sources.length === 0
    ? 'There are no sources. Register one with "skillbook source add SOURCE".'
    : table(
        ["source", "known as", "skills", "plugins", "listed"],
        sources.map(({ source, registered, skills, plugins, listedAt }) => [
          source,
          registered ? "registered" : "added from",
          ...(listedAt ? [String(skills), String(plugins), ageOf(listedAt)] : ["", "", "no listing"]),
        ]),
        { clipped: false },
      )

export const register = (program: Command, cli: Cli): void => {
  program
    .command("find <words...>")
    .description("find skills and plugins to add, in the sources that you have added from or registered")
    .option("--public", "also send the words to the public directory, skills.sh")
    .option("--refresh", "first fetch every source's listing again")
    .option("--limit <n>", "how many to show (default: 10; 0 is all)", wholeNumber)
    .addHelpText("after", examples("find terraform modules", "find pdf forms --public"))
    .action((words: ReadonlyArray<string>, options: Options) =>
      cli.run(find(cli, words.join(" "), options), (found) => renderFound(found, options)),
    )

  const source = program
    .command("source")
    .description("manage the sources and marketplaces that find looks in")
    .addHelpText("after", examples("source add anthropics/claude-plugins-official", "source list"))

  source
    .command("add <source>")
    .description("register a source and list what it holds, without adding any of it")
    .option("--ref <ref>", "a branch, tag or commit")
    .action((typed: string, options: { readonly ref?: string }) =>
      cli.run(
        call("sourceAdd", { source: typed, ...options }),
        ({ source, skills, plugins }) =>
          `Registered ${source}, with ${count(skills, "skill")} and ${count(plugins, "plugin")}.`,
      ),
    )

  source
    .command("remove <source>")
    .description("stop looking in a source; what came from it stays")
    .action((typed: string) =>
      cli.run(
        call("sourceRemove", { source: existsSync(typed) || typed.startsWith(".") ? resolve(typed) : typed }),
        ({ source }) => `Removed ${source}. The library's skills are as they were.`,
      ),
    )

  source
    .command("list")
    .description("list the sources, and the age of each listing")
    .action(() => cli.run(call("sourceList", {}), renderSources))

  source
    .command("refresh")
    .description("fetch every source's listing again")
    .action(() =>
      cli.run(
        Effect.tap(call("sourceRefresh", {}), ({ warnings }) => {
          if (!cli.json) cli.warn(warnings)
          if (warnings.length > 0) cli.exitWith(1)
        }),
        ({ sources }) => renderSources(sources),
      ),
    )
}
