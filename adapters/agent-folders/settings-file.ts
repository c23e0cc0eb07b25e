import { mkdirSync, readFileSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { strictText } from "../../core/files/line-endings.js"
import { Refused } from "../../core/kernel/errors.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { attempt, unlessAbsent } from "./attempt.js"
import type { Problem } from "./json-settings.js"
import { realPath } from "./places.js"
import { requireUnchanged } from "./rewrite.js"

const BOM = "\ufeff"

/** One of an agent's settings files. It may hold keys, so none of it goes near the library. */
export const openSettings = Effect.fnUntraced(function* (path: string) {
  // Dotfiles are often symlinks into a repository, and should stay so.
  const file = yield* attempt(`read ${path}`, () => realPath(path))
  const bytes = yield* attempt(`read ${file}`, () => unlessAbsent(() => readFileSync(file)))
  const refuse = ({ line, reason }: Pick<Problem, "reason"> & Partial<Problem>) =>
    new Refused({
      code: "invalid-input",
      message: `${file}${line ? `:${line}` : ""}: ${reason}.\nFix the file and try again. Nothing was changed.`,
    })
  const whole = bytes && Option.getOrUndefined(strictText(bytes))
  if (bytes && whole === undefined) return yield* refuse({ reason: "this is not UTF-8 text" })
  const mark = whole?.startsWith(BOM) ? BOM : ""

  /** Refused if the agent has saved the file since it was read. Without text, the file is removed. */
  const save = (text: string | undefined) =>
    attempt(`write ${file}`, () => {
      requireUnchanged(file, bytes)
      if (text === undefined) return rmSync(file)
      mkdirSync(dirname(file), { recursive: true })
      writeAtomically(file, mark + text, { mode: 0o600 })
    })
  return { file, text: whole?.slice(mark.length), refuse, save }
})
