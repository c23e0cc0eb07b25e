import type { Command } from "commander"
import * as Effect from "effect/Effect"
import {
  loginsIn,
  refusePlainHttp,
  removeLogin,
  saveLogin,
  serverUrl,
  tokenIn,
} from "../../../adapters/filesystem/logins.js"
import { addressOf, whoAmI } from "../../../adapters/http-client/request.js"
import { Misused, NotFound } from "../../../core/kernel/errors.js"
import { commandLineOf } from "../../node/command-line.js"
import { skillbookHome } from "../../node/home.js"
import { ask } from "../ask.js"
import type { Cli } from "../cli.js"
import { readText } from "../input.js"
import { examples } from "../options.js"

interface Options {
  readonly token?: string
  readonly allowHttp?: boolean
}

const tokenFor = Effect.fnUntraced(function* (cli: Cli, url: URL, given: string | undefined) {
  const { SKILLBOOK_TOKEN } = process.env
  if (given !== undefined && given !== "-") return yield* tokenIn(given, "--token")
  // The variable is the token of the store, and so must not go to another server.
  const isForAnother = cli.server !== undefined && URL.parse(cli.server)?.origin !== url.origin
  if (given === undefined && SKILLBOOK_TOKEN?.trim() && !isForAnother) {
    cli.note("Using the token in SKILLBOOK_TOKEN.")
    return yield* tokenIn(SKILLBOOK_TOKEN, "SKILLBOOK_TOKEN")
  }
  if (!process.stdin.isTTY) return yield* tokenIn(yield* readText("-"), "Standard input")
  if (!cli.interactive) return yield* new Misused({ code: "usage", message: "Pass the token on standard input." })
  const message = `Your token for ${addressOf(url)}`
  return yield* tokenIn(yield* ask(cli, (prompts, output) => prompts.password({ message, output })), "The answer")
})

const login = Effect.fnUntraced(function* (cli: Cli, location: string, options: Options) {
  // The link that a server prints for a browser works here too.
  const [typed = "", inLink] = location.split("#token=")
  const url = yield* serverUrl(typed)
  yield* refusePlainHttp(url, options.allowHttp)
  const token = yield* tokenFor(cli, url, options.token ?? inLink)
  const holder = yield* whoAmI({ url, token })
  yield* saveLogin(skillbookHome(), url, { token, allowHttp: options.allowHttp })
  return { url: addressOf(url), ...holder }
})

const logout = Effect.fnUntraced(function* (location: string | undefined) {
  const saved = loginsIn(skillbookHome())
  const details = saved.map((subject) => ({ subject, note: "" }))
  if (location === undefined && saved.length > 1) {
    return yield* new Misused({ code: "usage", message: "You are signed in to several servers. Name one.", details })
  }
  const named = location ?? saved[0]
  const url = named === undefined ? undefined : yield* serverUrl(named)
  if (url && (yield* removeLogin(skillbookHome(), url))) return { url: addressOf(url) }
  const message = `You are not signed in to ${url ? addressOf(url) : "any server"}.${saved.length > 0 ? " You are to:" : ""}`
  return yield* new NotFound({ code: "not-found", message, details })
})

export const register = (program: Command, cli: Cli): void => {
  program
    .command("login <url>")
    .description("check your token for a server, and keep it; it is asked for, or read from standard input")
    .option("--token <token>", "the token itself, which other users of this machine may see; - is standard input")
    .option("--allow-http", "send it over plain HTTP to another machine, now and from now on")
    .addHelpText("after", examples("login https://skills.example.com", "login https://skills.example.com < token.txt"))
    .action((location: string, options: Options) =>
      cli.runAlone(
        login(cli, location, options),
        ({ url, name, scopes }) =>
          `Signed in to ${url} as ${name} (${scopes.join(", ")}).\nTo see its skills, run "${commandLineOf("list", { store: url })}".`,
      ),
    )

  program
    .command("logout [url]")
    .description("delete the token that login kept")
    .addHelpText("after", examples("logout", "logout https://skills.example.com"))
    .action((location: string | undefined) =>
      cli.runAlone(logout(location), ({ url }) => `Signed out of ${url}. The token itself works until it is revoked.`),
    )
}
