import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import { errorData, Misused, Refused, reasonOf } from "../../../core/kernel/errors.js"
import { isJsonObject } from "../../../core/runnable/package/manifest.js"
import type { CallResult } from "../../../core/runnable/schemas.js"
import { withRemedies } from "../../node/command-line.js"
import type { Cli } from "../cli.js"
import { exitStatus } from "../failure.js"
import { readText } from "../input.js"
import { examples } from "../options.js"

interface Options {
  readonly input?: string
  readonly file?: ReadonlyArray<string>
  readonly context?: string
  readonly capability?: string
}

const readJson = Effect.fnUntraced(function* (flag: string, given = "{}") {
  const text = given === "-" || given.startsWith("@") ? yield* readText(given.replace(/^@/, "")) : given
  return yield* Effect.try({
    try: (): unknown => JSON.parse(text),
    catch: (cause) => new Refused({ code: "invalid-input", message: `Input: ${flag} is not JSON: ${reasonOf(cause)}` }),
  })
})

const readCall = Effect.fnUntraced(function* (options: Options) {
  const misused = (message: string) => new Misused({ code: "usage", message })
  let input = yield* readJson("--input", options.input)
  for (const pair of options.file ?? []) {
    const [, field, path] = /^([^=]+)=(.+)$/.exec(pair) ?? []
    if (!field || !path) return yield* misused(`--file takes FIELD=PATH, such as csv=sales.csv, not "${pair}".`)
    if (!isJsonObject(input)) return yield* misused("--file sets a field, so --input must be a JSON object.")
    input = { ...input, [field]: yield* readText(path) }
  }
  const context = yield* readJson("--context", options.context)
  return isJsonObject(context) ? { input, context } : yield* misused("--context must be a JSON object.")
})

export const register = (program: Command, cli: Cli): void => {
  const answer = Effect.fnUntraced(function* <E, R>(calling: Effect.Effect<CallResult, E, R>) {
    // A skill runs in a session of its own and does not hear Ctrl-C.
    const result = yield* Effect.scoped(Effect.zipRight(cli.signals.trap, calling))
    if (result.success) return result
    if (!cli.json) return yield* result.error
    // The JSON of a failed call keeps its trace id.
    cli.exitWith(exitStatus[result.error._tag])
    return { ...result, error: { ...errorData(result.error), message: withRemedies(result.error) } }
  })
  const render = (result: { readonly success: boolean; readonly data?: unknown }) =>
    typeof result.data === "string" ? result.data : JSON.stringify(result.data, null, 2)
  const withInput = (command: Command) =>
    command
      .option("--input <json>", "the input: JSON, @FILE, or - for standard input (default: {})")
      .option("--file <field=path>", "set a field of the input to a file's text", (pair, all: Array<string> = []) => [
        ...all,
        pair,
      ])
      .option("--context <json>", "what the handler gets as its context")

  withInput(program.command("invoke [id]"))
    .description("call a runnable skill")
    .option("--capability <name>", "instead of an id, pick the ready skill of highest priority that declares this")
    .addHelpText(
      "after",
      examples(`invoke acme/greet --input '{"name": "Ada"}'`, "invoke --capability statistics --file csv=sales.csv"),
    )
    .action((skill: string | undefined, options: Options) => {
      const calling = Effect.flatMap(readCall(options), (given) =>
        answer(call("invoke", { skill, capability: options.capability, ...given })),
      )
      return cli.run(calling, (result) => {
        if (skill === undefined) cli.note(`Routed to ${result.skill}.`)
        return render(result)
      })
    })

  withInput(program.command("chain <id...>"))
    .description("call runnable skills in turn, each on the output of the one before")
    .addHelpText("after", examples("chain demo/csv-stats demo/bar-chart --file csv=sales.csv"))
    .action((skills: ReadonlyArray<string>, options: Options) =>
      cli.run(
        Effect.flatMap(readCall(options), (given) => answer(call("chain", { skills, ...given }))),
        render,
      ),
    )
}
