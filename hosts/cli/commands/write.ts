import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { call, type OutputOf } from "../../../core/app/client.js"
import { toName } from "../../../core/catalog/skill/name.js"
import { isReadOnly } from "../../../core/catalog/skill/skill.js"
import { template } from "../../../core/catalog/skill/template.js"
import { Misused, Refused } from "../../../core/kernel/errors.js"
import type { Cli } from "../cli.js"
import { chosenEditor, withEditor } from "../editor.js"
import { decodeText, readExactText } from "../input.js"
import { examples } from "../options.js"

const newSkill = Effect.fnUntraced(function* (
  cli: Cli,
  name: string,
  options: { description?: string; file?: string },
) {
  const save = (text: string) => call("create", { name, text })
  if (options.file) return yield* save(yield* readExactText(options.file))
  const text = template(name, options.description)
  if (options.description !== undefined || !(cli.interactive || chosenEditor())) return yield* save(text)
  const held = yield* Effect.catchTag(call("show", { name: toName(name) }), "NotFound", () => Effect.void)
  if (held) {
    return yield* new Refused({ code: "name-taken", message: `${name} is taken. Edit it, or choose another name.` })
  }
  return yield* withEditor(cli, { fileName: "SKILL.md", text, resume: `new ${toName(name)}` }, save)
})

const editSkill = Effect.fnUntraced(function* (
  cli: Cli,
  name: string,
  given: string | undefined,
  file: string | undefined,
) {
  if (file) return yield* call("edit", { name, path: given, text: yield* readExactText(file) })
  const { entry, digest, files, raw, ...skill } = yield* call("show", { name })
  // The library gives its own refusal, before any time is spent in an editor.
  if (isReadOnly(skill)) return yield* call("edit", { name, text: raw })
  if (!cli.interactive && !chosenEditor()) {
    return yield* new Misused({
      code: "usage",
      message: "There is no editor to open. Set EDITOR, or give the text with --file.",
    })
  }
  const path = given ?? entry
  const exists = files.some((stored) => stored.path === path)
  const text = exists ? yield* decodeText(path, (yield* call("showFile", { name, path })).bytes) : ""
  const resume = `edit ${name}${given ? ` ${JSON.stringify(given)}` : ""}`
  return yield* withEditor(cli, { fileName: path, text, resume }, (edited) =>
    call("edit", { name, path, digest, text: edited }),
  )
})

export const register = (program: Command, cli: Cli): void => {
  const report = (done: string) => (saved: OutputOf<"create">) => {
    cli.warn(saved.warnings)
    return saved.changed ? `${done} ${saved.name}.` : `${saved.name} is unchanged.`
  }

  program
    .command("new <name|./path>")
    .description("write a skill of your own: in the library, or given a path, as a new folder")
    .option("-d, --description <text>", "make it from a template, without opening an editor")
    .option("-f, --file <path>", "take its text from a file, or - for standard input")
    .addHelpText(
      "after",
      examples("new release-notes", 'new release-notes -d "Writes release notes."', "new ./skills/release-notes"),
    )
    .action(async (name: string, options: { description?: string; file?: string }) =>
      /^(?:\.{1,2}(?:[\\/]|$)|~?[\\/]|[a-z]:[\\/])/i.test(name)
        ? (await import("../author/new-folder.js")).newFolder(cli, name, options)
        : cli.run(newSkill(cli, name, options), report("Created")),
    )

  program
    .command("edit <name> [path]")
    .description("edit a skill, or another of its files, in $EDITOR")
    .option("-f, --file <path>", "take the new text from a file, or - for standard input")
    .addHelpText(
      "after",
      examples("edit release-notes", "edit release-notes references/style.md", "edit release-notes -f draft.md"),
    )
    .action((name: string, path: string | undefined, { file }: { file?: string }) =>
      cli.run(editSkill(cli, name, path, file), report("Saved")),
    )

  program
    .command("copy <name> <new>")
    .description("copy a skill, such as a plugin's, to one that you can edit")
    .addHelpText("after", examples("copy superpowers:brainstorming my-brainstorming"))
    .action((name: string, to: string) => cli.run(call("copy", { name, to }), report("Copied to")))
}
