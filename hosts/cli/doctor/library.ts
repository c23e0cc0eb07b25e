import { statSync } from "node:fs"
import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import type { SkillbookError } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { skillbookHome } from "../../node/home.js"
import { type Finding, failed, ok, quoted, warning } from "./finding.js"

const RESTORE = "skillbook --store NEW.sqlite restore-backup BACKUP"

export const cannotOpen = ({ code, message }: SkillbookError): Finding => {
  // Their messages say what to do. No command is offered, as only the user knows where Skillbook came from.
  if (code === "newer-data" || code === "unmet-requirement") return failed(message)
  return failed(message, code === "damaged" ? RESTORE : "export SKILLBOOK_STORE=PATH-OR-URL")
}

const exposure = (): ReadonlyArray<Finding> => {
  const home = skillbookHome()
  const mode = process.platform === "win32" ? 0 : (statSync(home, { throwIfNoEntry: false })?.mode ?? 0)
  return mode & 0o077 ? [warning(`Other users can enter ${home}.`, `chmod 700 ${quoted(home)}`)] : []
}

export const checkLibrary = Effect.gen(function* () {
  const { events, problems } = yield* call("verify", {})
  const [first] = problems
  if (!first) return [ok(`${count(events, "event")}, verified.`), ...exposure()]
  const more = problems.length > 1 ? ` "skillbook verify" lists ${problems.length - 1} more.` : ""
  return [
    failed(
      `${first.message}${more}`,
      problems.every(({ code }) => code === "stale-projection") ? "skillbook rebuild" : RESTORE,
    ),
  ]
})
