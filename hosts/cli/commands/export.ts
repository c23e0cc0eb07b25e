import { rmSync, statSync } from "node:fs"
import { join, resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type InputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { onFile, writeFiles } from "../files.js"
import { choice, examples } from "../options.js"

interface Options {
  readonly out: string
  readonly format?: InputOf<"export">["format"]
  readonly force?: boolean
}

const formatOf = (out: string) => (/\.md$/i.test(out) ? "md" : /\.(zip|skill)$/i.test(out) ? "zip" : "dir")

const exportTo = Effect.fnUntraced(function* (name: string, { out, format = formatOf(out), force }: Options) {
  const exported = yield* call("export", { name, format })
  const isFolder = yield* onFile("look at", out, () => statSync(out, { throwIfNoEntry: false })?.isDirectory())
  const intoFolder = format === "dir" || isFolder || /[\\/]$/.test(out)
  const files = exported.files.map((file) => ({ ...file, path: resolve(intoFolder ? join(out, file.path) : out) }))
  if (force && intoFolder) {
    // Writing over a file would keep its mode, and would follow a symlink out of the folder.
    for (const { path } of files) yield* onFile("replace", path, () => rmSync(path, { force: true }))
  }
  yield* writeFiles(files, force)
  const path = (format !== "dir" && files[0]?.path) || resolve(out)
  return { name: exported.name, format, path, files: files.length }
})

export const register = (program: Command, cli: Cli): void => {
  program
    .command("export <name>")
    .description("write a skill out, byte for byte")
    .requiredOption("-o, --out <path>", "the folder or file to write")
    .addOption(
      choice("--format <format>", "by default as --out ends: .md, .zip, or else a folder", ["md", "dir", "zip"]),
    )
    .option("--force", "replace files that are in the way")
    .addHelpText(
      "after",
      examples("export pdf --out ./pdf", "export pdf --out pdf.zip", "export notes --out . --format md"),
    )
    .action((name: string, options: Options) =>
      cli.run(
        exportTo(name, options),
        ({ path, files }) => `Wrote ${files === 1 ? "" : `${count(files, "file")} to `}${path}`,
      ),
    )
}
