import type { Command } from "commander"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { localToken, rotateLocalKey } from "../../../adapters/filesystem/local-token.js"
import { expiryOf, Lifetime } from "../../../core/access/lifetime.js"
import { Scope } from "../../../core/access/token.js"
import { call } from "../../../core/app/client.js"
import { Caller } from "../../../core/kernel/caller.js"
import { operation, perform } from "../../../core/kernel/operation.js"
import { skillbookHome, userName } from "../../node/home.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

interface Terms {
  readonly scope?: ReadonlyArray<string>
  readonly expiresIn?: string
}

const scopeList = (text: string, earlier: ReadonlyArray<string> = []) => [
  ...earlier,
  ...text.split(/[\s,]+/).filter(Boolean),
]

const withTerms = (command: Command, fallback: string) =>
  command
    .option(
      "--scope <scopes>",
      `read, write, invoke, admin or any OAuth scope, by commas (default: ${fallback})`,
      scopeList,
    )
    .option("--expires-in <time>", "how long it lasts, such as 10m or 90d (default: for ever)")

const showLocal = operation({
  summary: "Print the token of the library's own user",
  access: "admin",
  input: Schema.Struct({
    scope: Schema.optional(Schema.Array(Scope)),
    expiresIn: Schema.optional(Lifetime),
    rotate: Schema.optional(Schema.Boolean),
  }),
  output: Schema.Struct({ token: Schema.String }),
  run: Effect.fn("token")(function* ({ scope, expiresIn, rotate }) {
    if (rotate) yield* rotateLocalKey(skillbookHome())
    // OAuth scopes alone add to what the token may do; naming one of Skillbook's own narrows it.
    const narrowed = scope?.some((name) => ["read", "write", "invoke", "admin"].includes(name))
    const scopes = scope && (narrowed ? scope : ["admin", ...scope])
    return {
      token: yield* localToken(skillbookHome(), { scopes, expiresAt: expiresIn && expiryOf(expiresIn, Date.now()) }),
    }
  }),
})

export const registerToken = (program: Command, cli: Cli): void => {
  const token = program.command("token").description("print your token for the server, or manage other people's")
  const owner = Effect.provideService(Caller, { actor: { who: userName(), host: "cli" } })

  withTerms(token.command("show", { isDefault: true }), "all")
    .description("print the local token (the default)")
    .option("--rotate", "replace it first, so that every earlier one stops working")
    .action((input: Terms) => cli.runAlone(owner(perform(showLocal, input)), ({ token }) => token))

  withTerms(token.command("create <name>"), "read")
    .description("create a token that names its holder in the log, for every server of this library")
    .action((name: string, { scope: scopes, expiresIn }: Terms) =>
      cli.run(call("createToken", { name, scopes, expiresIn }), (made) => {
        cli.note(`Created token ${made.id} for ${made.name} (${made.scopes.join(", ")}). It is shown only this once.`)
        return made.token
      }),
    )

  token
    .command("list")
    .description("list the tokens that were created")
    .action(() =>
      cli.run(call("listTokens", {}), (all) => {
        if (all.length === 0) return 'No tokens were created. Make one with "skillbook token create NAME".'
        const rows = all.map(({ id, name, status, expiresAt, scopes }) => [
          id,
          name,
          status === "active" ? status : paint.yellow(status),
          expiresAt ? localTime(expiresAt) : "never",
          scopes.join(" "),
        ])
        return table(["id", "name", "status", "expires", "scopes"], rows)
      }),
    )

  token
    .command("revoke <id|name>")
    .description("revoke a token, or all of one name, for good")
    .action((token: string) =>
      cli.run(call("revokeToken", { token }), ({ revoked }) =>
        revoked.length === 0
          ? "It was revoked already."
          : revoked.map(({ id, name }) => `Revoked token ${id} of ${name}.`).join("\n"),
      ),
    )

  token.addHelpText(
    "after",
    examples("token", "token --scope read --expires-in 1h", "token create ci --scope read,write", "token revoke ci"),
  )
}
