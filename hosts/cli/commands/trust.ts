import { type Command, InvalidArgumentError } from "commander"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import { scopesOf } from "../../../core/runnable/package/manifest.js"
import type { Runnable, TrustResult } from "../../../core/runnable/schemas.js"
import { confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { examples, wholeNumber } from "../options.js"
import { table } from "../table.js"
import { inertData } from "../terminal.js"

interface Options {
  readonly network?: boolean
  readonly unconfined?: boolean
  readonly scope?: ReadonlyArray<string>
  readonly timeout?: number
  readonly memory?: number
  readonly digest?: string
  readonly yes?: boolean
}

const seconds = (text: string): number => {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number of seconds.")
  return Number(text)
}

const review = ({ id, manifest, digest, signed, reach }: TrustResult) =>
  [
    `${id} ${manifest.version} (${signed ? "signed" : "unsigned"})`,
    `  content    ${digest}`,
    `  runs       ${manifest.entry}`,
    ...(manifest.requires.length > 0 ? [`  requires   ${manifest.requires.join(", ")}`] : []),
    ...(scopesOf(manifest).length > 0 ? [`  scopes     ${scopesOf(manifest).join(", ")}`] : []),
    reach,
  ].join("\n")

const readiness = ({ status, warnings }: TrustResult) =>
  status === "ready" && warnings.length === 0 ? "It is ready to call." : "It is not ready to call yet."

const listing = (all: ReadonlyArray<Runnable>) =>
  all.length === 0
    ? 'There are no runnable skills. Add one with "skillbook add".'
    : table(
        ["id", "version", "status", "signed", "capabilities", "problems"],
        all.map(({ id, manifest, status, signed, problems }) => [
          id,
          manifest.version,
          status,
          signed ? "signed" : "unsigned",
          manifest.capabilities.join(", "),
          problems.join("; "),
        ]),
      )

export const register = (program: Command, cli: Cli): void => {
  const reviewAndTrust = Effect.fnUntraced(function* (id: string, options: Options) {
    const { network, unconfined, scope, timeout, memory, digest } = options
    const scopes = scope?.flatMap((each) => each.split(/[\s,]+/)).filter(Boolean)
    const request = { id, network, unconfined, scopes, timeoutSeconds: timeout, memoryMiB: memory, digest }
    if (!cli.interactive || options.yes) return yield* call("trust", request)
    const preview = yield* call("trust", { ...request, dryRun: true })
    cli.note(review(inertData(preview)))
    yield* confirm(cli, false, `Let this run? "skillbook show ${id}" lists its files.`)
    return yield* call("trust", { ...request, digest: preview.digest })
  })

  program
    .command("trust <id>")
    .description("let the present content of a runnable skill run, with exactly these grants")
    .option("--network", "let it use the network")
    .option("--unconfined", "run it outside the sandbox, as a Docker wrapper needs")
    .option("--scope <scope...>", "grant scopes to callers on this machine")
    .option("--timeout <seconds>", "its time limit", seconds)
    .option("--memory <MiB>", "its memory limit", wholeNumber)
    .option("--digest <sha256:...>", "refuse unless this is its content")
    .option("-y, --yes", "do not ask on a terminal")
    .addHelpText(
      "after",
      examples("trust demo/csv-stats", "trust acme/transcribe --network --scope media:read --timeout 600"),
    )
    .action((id: string, options: Options) =>
      cli.run(reviewAndTrust(id, options), (result) => {
        cli.warn([
          ...result.warnings,
          ...result.problems.map((problem) => ({ code: "unmet", message: `${id} ${problem}` })),
        ])
        const reviewed = cli.interactive && !options.yes
        return `${reviewed ? "" : `${review(result)}\n`}Trusted. ${readiness(result)}`
      }),
    )

  program
    .command("untrust <id>")
    .description("withdraw trust from a runnable skill")
    .addHelpText("after", examples("untrust demo/csv-stats"))
    .action((id: string) =>
      cli.run(call("untrust", { id }), ({ changed }) => (changed ? "It can no longer run." : "It was not trusted.")),
    )

  program
    .command("runnables")
    .description("list the runnable skills, and whether each is ready")
    .addHelpText("after", examples("runnables"))
    .action(() => cli.run(call("runnables", {}), listing))

  program
    .command("pin-key <namespace> <key>")
    .description("set the public key that must sign a namespace's packages")
    .addHelpText("after", examples("pin-key acme 11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo="))
    .action((namespace: string, key: string) =>
      cli.run(
        call("pinKey", { namespace, publicKey: key.trim() }),
        () => `Packages of ${namespace} must be signed with this key.`,
      ),
    )
}
