import { type Command, InvalidArgumentError, Option } from "commander"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Settings } from "../../server/start.js"
import type { Cli } from "../cli.js"
import { choice, examples, wholeNumber } from "../options.js"
import { paint } from "../terminal.js"
import { registerToken } from "./token.js"

const portNumber = (text: string) => {
  const port = wholeNumber(text)
  if (port > 65_535) throw new InvalidArgumentError("A port is at most 65535.")
  return port
}

const webUrl = (text: string) => {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError("It must be an http or https URL.")
  return text
}

const stopSignal = () =>
  new Promise<void>((resolve) => {
    // Without a listener, a second signal ends the process at once.
    const stop = () => {
      process.off("SIGINT", stop).off("SIGTERM", stop)
      resolve()
    }
    process.on("SIGINT", stop).on("SIGTERM", stop)
  })

const announce = ({ url, signIn }: { url: string; signIn: string | undefined }) =>
  signIn
    ? `Skillbook is at ${url}\nOpen this link to sign in:\n\n  ${paint.cyan(signIn)}\n\nPress Ctrl+C to stop.`
    : `Skillbook is at ${url}\nGive each person a token with "skillbook token create NAME".`

const serveUntilStopped = async (cli: Cli, settings: Settings) => {
  const { start } = await import("../../server/start.js")
  // The server outlives the printing of its address, so it has a scope of its own.
  const scope = Effect.runSync(Scope.make())
  let stopped: Promise<void> | undefined
  const started = Effect.tap(Scope.extend(start(settings, cli.store), scope), () => {
    stopped = stopSignal()
  })
  await cli.runAlone(started, announce)
  await stopped
  await Effect.runPromise(Scope.close(scope, Exit.void))
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("serve")
    .description("serve the web app, the HTTP API and MCP")
    .addOption(
      new Option("--port <number>", "0 takes any free port")
        .env("SKILLS_RUNTIME_PORT")
        .argParser(portNumber)
        .default(3000),
    )
    .option("--host <address>", "where to listen; 0.0.0.0 lets other machines in", "127.0.0.1")
    .option(
      "--public-url <url>",
      "an address under which others reach this server; repeatable",
      (text, all: Array<URL> = []) => [...all, new URL(webUrl(text))],
    )
    .option("--public-index", "let anyone read the enabled skills through the well-known index")
    .option("--require-review", "from now on, new content and switching on wait for someone else to approve")
    .option("--max-body <MiB>", "the largest request to accept", wholeNumber, 16)
    .option("--allow-local-files", "let callers add skills from this machine's files")
    .option("--allow-private-addresses", "let callers add skills from private and loopback addresses")
    .option("--oauth-issuer <url>", "also accept this issuer's access tokens", webUrl)
    .option("--oauth-audience <name>", "what those tokens call this server")
    .option("--oauth-jwks <url>", "the issuer's keys, if its metadata does not name them", webUrl)
    .addOption(
      choice("--log-level <level>", "of the JSON lines on stderr", ["debug", "info", "warn", "error", "off"]).default(
        process.stderr.isTTY ? "warn" : "info",
        "warn on a terminal, otherwise info",
      ),
    )
    .addHelpText(
      "after",
      examples(
        "serve",
        "serve --port 8080 --public-index",
        "serve --store postgres://db/skills --host 0.0.0.0 --public-url https://skills.example.com",
      ),
    )
    .action((settings: Settings) => serveUntilStopped(cli, settings))
  registerToken(program, cli)
}
