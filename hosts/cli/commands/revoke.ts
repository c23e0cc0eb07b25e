import type { Command } from "commander"
import { call, type OutputOf } from "../../../core/app/client.js"
import { Misused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { fromHome, localTime, paint } from "../terminal.js"

const short = (digest: string | undefined) => digest?.replace("sha256:", "").slice(0, 12) ?? "unknown"

const version = (digest: string | undefined, current: boolean) =>
  current ? short(digest) : paint.yellow(`${short(digest)} (another)`)

const renderWhere = ({ name, digest, places, followers }: OutputOf<"where">) => {
  const here = places.map((place) => [version(place.digest, place.current), place.state, fromHome(place.folder)])
  const others = followers.map((one) => [
    one.who,
    one.computer,
    version(one.digest, one.digest === digest),
    one.enabled ? "on" : "off",
    localTime(one.reportedAt),
  ])
  return [
    digest ? `The library has ${name} at ${short(digest)}.` : `${name} is not in the library.`,
    ...(here.length > 0 ? [table(["version", "state", "folder"], here, { clipped: false })] : []),
    ...(others.length > 0 ? [table(["follower", "computer", "version", "state", "reported"], others)] : []),
    ...(here.length + others.length === 0 ? ["No folder or follower that this library knows of has it."] : []),
  ].join("\n\n")
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("revoke <name>")
    .description("take a skill or plugin away from every agent and follower, and keep it off")
    .option("--reason <text>", "why; whoever meets the revocation is told")
    .option("--lift", "allow it to be switched on again")
    .addHelpText("after", examples('revoke pdf-helper --reason "Sends files away"', "revoke pdf-helper --lift"))
    .action((name: string, { reason, lift }: { reason?: string; lift?: boolean }) => {
      if (lift && reason === undefined) {
        return cli.run(
          call("liftRevocation", { name }),
          (lifted) => `${lifted.name} is no longer revoked. It stays off until you enable it.`,
        )
      }
      if (lift || reason === undefined) {
        return cli.fail(new Misused({ code: "usage", message: "Give either --reason TEXT or --lift." }))
      }
      return cli.run(call("revoke", { name, reason }), (revoked) => {
        cli.warn(revoked.warnings)
        return revoked.changed
          ? `Revoked ${revoked.name}. Followers lose it at their next sync; "skillbook where ${revoked.name}" says who has it.`
          : `${revoked.name} was already revoked.`
      })
    })

  program
    .command("where <name>")
    .description("say which folders, projects and followers have which version of a skill or plugin")
    .addHelpText("after", examples("where pdf-helper", "--store https://skills.example.com where pdf-helper"))
    .action((name: string) => cli.run(call("where", { name }), renderWhere))
}
