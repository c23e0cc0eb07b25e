import { join, resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { generateKey } from "../../../adapters/registry/keys.js"
import { publishPackage } from "../../../adapters/registry/publish.js"
import { sandboxLayer } from "../../../adapters/sandbox/layer.js"
import { skillbookHome } from "../../node/home.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"

interface Options {
  readonly out: string
  readonly key?: string
  readonly url?: string
  readonly rotate?: boolean
}

const keyPath = (given: string | undefined) => resolve(given ?? join(skillbookHome(), "signing-key.pem"))

const publishRunnable = (cli: Cli, folder: string | undefined, options: Options) => {
  const publication = { ...options, folder: resolve(folder ?? "."), key: keyPath(options.key) }
  return cli.runAlone(Effect.provide(publishPackage(publication), sandboxLayer(skillbookHome())), (published) => {
    cli.warn(published.warnings)
    return [
      `Published ${published.id} ${published.version} to ${published.registry}.`,
      `Serve that folder, set SKILLS_REGISTRY to its URL, and run "skillbook add ${published.id}".`,
    ].join("\n")
  })
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("keygen")
    .description("make a key for signing packages")
    .option("--out <file>", "where to keep it (default: signing-key.pem in SKILLBOOK_HOME)")
    .addHelpText("after", examples("keygen", "keygen --out acme.pem"))
    .action(({ out }: Partial<Options>) =>
      cli.runAlone(
        generateKey(keyPath(out)),
        ({ path, publicKey }) => `Wrote ${path}. Keep it secret, and keep a copy.\nPublic key: ${publicKey}`,
      ),
    )

  program
    .command("publish [folder]")
    .description("write what installers need for a folder of skills, or sign a runnable skill into a registry")
    .option(
      "--out <folder>",
      "a folder for any web server: a well-known index of skills, or a runnable skill's registry",
    )
    .option("--url <url>", "where that folder is served; for a registry, where its packages are if not beside it")
    .option("--key <file>", "for a runnable skill, the signing key (default: signing-key.pem in SKILLBOOK_HOME)")
    .option("--rotate", "make this key the namespace's, and sign its packages again")
    .addHelpText(
      "after",
      examples("publish", "publish --out ./site --url https://example.com", "publish ./csv-stats --out ./registry"),
    )
    .action(async (folder: string | undefined, options: Partial<Options>, command: Command) => {
      const { holdsSkills, publishSkills } = await import("../author/publish.js")
      if (await holdsSkills(folder ?? ".")) return publishSkills(cli, folder ?? ".", options)
      const {
        out = command.error(
          "error: required option '--out <folder>' not specified, and there is no SKILL.md to publish without it",
        ),
      } = options
      return publishRunnable(cli, folder, { ...options, out })
    })
}
