import * as Effect from "effect/Effect"
import { call } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { failed, installCommand, off, ok } from "./finding.js"

export const checkRequirements = Effect.map(call("runnables", {}), (all) => {
  if (all.length === 0) return [off("There are no runnable skills.")]
  const ready = all.filter(({ status }) => status === "ready")
  return [
    ...(ready.length > 0 || all.every(({ status }) => status === "disabled")
      ? [ok(`${count(ready.length, "runnable skill")} ready.`)]
      : []),
    ...all.flatMap(({ id, status, problems }) =>
      status === "untrusted"
        ? [off(`${id} is not trusted, so nothing was checked.`, `skillbook trust ${id}`)]
        : problems.map((problem) => {
            const program = /^needs ([\w.+-]+)/.exec(problem)?.[1]
            return failed(`${id} ${problem}`, program ? installCommand(program) : `skillbook disable ${id}`)
          }),
    ),
  ]
})
