import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Layer from "effect/Layer"
import { sandboxLayer } from "../../../adapters/sandbox/layer.js"
import { Client, localClient } from "../../../core/app/client.js"
import type { Services } from "../../../core/app/services.js"
import type { SkillbookError } from "../../../core/kernel/errors.js"
import { withRemedies } from "../../node/command-line.js"
import { skillbookHome, storeLocation } from "../../node/home.js"
import { nodeLayer } from "../../node/layer.js"
import { requireOpenable } from "../../node/store.js"
import type { Cli } from "../cli.js"
import { checkAgentFolders, checkMcpSettings } from "../doctor/agents.js"
import { checkCompeting } from "../doctor/competing.js"
import { type Finding, failed, off } from "../doctor/finding.js"
import { cannotOpen, checkLibrary } from "../doctor/library.js"
import { checkRegistry } from "../doctor/registry.js"
import { checkRequirements } from "../doctor/requirements.js"
import { checkRuntime } from "../doctor/runtime.js"
import { checkSandbox } from "../doctor/sandbox.js"
import { checkServer } from "../doctor/server.js"
import { findOperation } from "../operations.js"
import { examples } from "../options.js"
import { paint } from "../terminal.js"

type Check<R> = Effect.Effect<ReadonlyArray<Finding>, SkillbookError, R>
type Layers = ReadonlyArray<readonly [string, Check<never>]>

/** Each layer is checked even if one before it failed, as far as it can be without the library. */
const layersOf = Effect.fnUntraced(function* ({ store, server }: Cli) {
  if (server)
    return [
      ["server", checkServer(server)],
      ["agents", checkMcpSettings],
    ] satisfies Layers
  yield* requireOpenable(storeLocation(store))
  const library = yield* Effect.either(Layer.build(nodeLayer({ host: "cli", store })))
  const withLibrary = (check: Check<Client | Services>): Check<never> =>
    Either.isRight(library)
      ? Effect.provide(Effect.provideServiceEffect(check, Client, localClient(findOperation)), library.right)
      : Effect.succeed([off("Not checked, as the library does not open.")])
  return [
    [
      "library",
      Effect.catchAll(Effect.zipRight(library, withLibrary(checkLibrary)), (error) =>
        Effect.succeed([cannotOpen(error)]),
      ),
    ],
    ["search", withLibrary(checkCompeting)],
    ["registry", withLibrary(checkRegistry)],
    ["runtime", checkRuntime],
    ["requirements", withLibrary(checkRequirements)],
    ["sandbox", Effect.provide(checkSandbox, sandboxLayer(skillbookHome()))],
    ["agents", checkMcpSettings],
    ["agents", withLibrary(checkAgentFolders)],
  ] satisfies Layers
})

const examine = Effect.fnUntraced(function* (cli: Cli) {
  const layers: Layers = yield* layersOf(cli)
  const checks: Array<Finding & { readonly layer: string }> = []
  for (const [layer, check] of layers) {
    const findings = yield* Effect.catchAll(check, (error) =>
      Effect.succeed([failed(withRemedies(error), "skillbook verify")]),
    )
    checks.push(...findings.map((finding) => ({ layer, ...finding })))
  }
  const failing = [...new Set(checks.filter(({ status }) => status === "failed").map(({ layer }) => layer))]
  const error = { code: "check-failed", message: `Failing: ${failing.join(", ")}.` }
  return { ok: failing.length === 0, checks, ...(failing.length > 0 && { error }) }
})

const colours = { ok: paint.green, off: paint.dim, warning: paint.yellow, failed: paint.red }
const MARGIN = `\n${" ".repeat(23)}`

export const register = (program: Command, cli: Cli): void => {
  program
    .command("doctor")
    .description("check the library, registry, runtime, requirements, sandbox and agents, and say how to fix them")
    .addHelpText("after", examples("doctor"))
    .action(() =>
      cli.runAlone(
        Effect.tap(examine(cli), ({ ok }) => cli.exitWith(ok ? 0 : 1)),
        ({ checks, error }) =>
          [
            ...checks.map(({ layer, status, message, fix }) => {
              const text = `${message}${fix ? `\n${paint.bold(`$ ${fix}`)}` : ""}`.replaceAll("\n", MARGIN)
              return `${layer.padEnd(14)}${colours[status](status.padEnd(9))}${text}`
            }),
            "",
            error?.message ?? "Nothing is failing.",
          ].join("\n"),
      ),
    )
}
