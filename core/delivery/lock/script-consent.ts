import * as Effect from "effect/Effect"
import { isScript } from "../../catalog/skill/read/scripts.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import { Questions } from "../../install/questions.js"
import { Refused, retryWith } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"

export interface Arriving {
  readonly name: string
  /** The files that the user has not agreed to before. */
  readonly files: ReadonlyArray<LoadedFile>
}

/** The user's answer, or undefined where there is no script to ask about. */
export const consentTo = (arriving: ReadonlyArray<Arriving>, given: Consent | undefined, verb: string) => {
  const carriers = arriving
    .map(({ name, files }) => ({ name, scripts: files.filter(isScript).map(({ path }) => path) }))
    .filter(({ scripts }) => scripts.length > 0)
  if (carriers.length === 0 || given) return Effect.succeed(given)
  const unanswered = new Refused({
    code: "needs-script-consent",
    message: `To ${verb} would take ${count(carriers.flatMap(({ scripts }) => scripts).length, "script")} that you have not agreed to. Nothing was changed.`,
    remedies: [retryWith("keep them", { scripts: "keep" }), retryWith("leave them out", { scripts: "drop" })],
    details: carriers.map(({ name, scripts: [first, ...more] }) => ({
      subject: name,
      note: more.length > 0 ? `${first} and ${more.length} more` : `${first}`,
    })),
  })
  return Effect.flatMap(Questions, (questions) => questions.scripts(carriers, unanswered))
}
