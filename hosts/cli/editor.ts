import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Failed, Refused, type SkillbookError } from "../../core/kernel/errors.js"
import { skillbookHome } from "../node/home.js"
import { ask } from "./ask.js"
import type { Cli } from "./cli.js"
import { explain } from "./failure.js"
import { onFile } from "./files.js"
import { readExactText } from "./input.js"

export const chosenEditor = (): string | undefined => process.env.VISUAL || process.env.EDITOR || undefined

/** The editor is the user's own shell command. The path reaches it through the environment, never as shell text. */
export const runEditor = (cli: Cli, path: string): Effect.Effect<void, Failed> => {
  cli.progress.clear()
  const windows = process.platform === "win32"
  const editor = chosenEditor() ?? (windows ? "notepad" : "vi")
  const { status } = spawnSync(`${editor} ${windows ? '"%SKILLBOOK_DRAFT%"' : '"$SKILLBOOK_DRAFT"'}`, {
    shell: true,
    env: { ...process.env, SKILLBOOK_DRAFT: path },
    stdio: ["inherit", cli.json ? process.stderr : "inherit", "inherit"],
  })
  return status === 0
    ? Effect.void
    : new Failed({ code: "file", message: `The editor "${editor}" ended with status ${status}, so nothing was saved.` })
}

/**
 * Opens text in the user's editor and hands it to `save`. The draft stays on disk until it is saved,
 * so no failure loses it. `resume` is the command line that takes a kept draft up again.
 */
export const withEditor = Effect.fnUntraced(function* <A, R>(
  cli: Cli,
  { fileName, text, resume }: { readonly fileName: string; readonly text: string; readonly resume: string },
  save: (text: string) => Effect.Effect<A, SkillbookError, R>,
) {
  const drafts = join(skillbookHome(), "drafts")
  const path = yield* onFile("write a draft in", drafts, () => {
    mkdirSync(drafts, { recursive: true, mode: 0o700 })
    const draft = join(mkdtempSync(join(drafts, "edit-")), basename(fileName))
    writeFileSync(draft, text)
    return draft
  })
  const kept = `Your text is kept in ${path}\nSave it with: skillbook ${resume} --file ${JSON.stringify(path)}`
  while (true) {
    const saved = yield* Effect.either(
      runEditor(cli, path).pipe(
        Effect.andThen(() => readExactText(path)),
        Effect.flatMap(save),
      ),
    )
    // A proposal holds the text too.
    if (Either.isRight(saved) || saved.left.code === "proposed") {
      yield* onFile("remove", path, () => rmSync(dirname(path), { recursive: true }))
      return yield* saved
    }
    const error = saved.left
    const fixable = cli.interactive && error._tag === "Refused" && error.code !== "changed-meanwhile"
    if (!fixable) return yield* Object.assign(error, { message: `${error.message}\n${kept}` })
    cli.note(explain(error))
    const again = ask(cli, (prompts, output) => prompts.confirm({ message: "Edit it again?", output }))
    if (!(yield* Effect.onInterrupt(again, () => Effect.sync(() => cli.note(kept))))) {
      return yield* new Refused({ code: error.code, message: `Nothing was saved.\n${kept}` })
    }
  }
})
