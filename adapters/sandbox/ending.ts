import * as Either from "effect/Either"
import { Failed } from "../../core/kernel/errors.js"
import { isJsonObject } from "../../core/runnable/package/manifest.js"
import { type Limits, variableOf } from "./limits.js"
import type { Breach, Ending } from "./supervise.js"

const stopped = (breach: Breach, limits: Limits) => {
  const [what, flag] = {
    timeoutSeconds: [`timed out after ${limits.timeoutSeconds} s`, "trust --timeout or "],
    memoryMiB: [`used more than ${limits.memoryMiB} MiB of memory`, "trust --memory or "],
    outputMiB: [`wrote more than ${limits.outputMiB} MiB of output`, ""],
    processes: [`ran more than ${limits.processes} processes`, ""],
  }[breach]
  return new Failed({
    code: breach === "timeoutSeconds" ? "timeout" : "skill-failed",
    message: `Sandbox: the skill ${what} and was stopped. Allow more with ${flag}${variableOf(breach)}.`,
  })
}

const parsed = (text: string): unknown =>
  Either.getOrElse(
    Either.try(() => JSON.parse(text)),
    () => text,
  )

/** What a finished process returned: its JSON, or else its text. */
export const resultOf = (ending: Ending, isModule: boolean, limits: Limits): Either.Either<unknown, Failed> => {
  const { breach, status, stderr } = ending
  if (breach !== undefined) return Either.left(stopped(breach, limits))
  const text = isModule ? ending.answer : ending.stdout
  const value = text === "" ? null : parsed(text)
  const finished = status === 0 && (text !== "" || !isModule)
  if (finished || (isJsonObject(value) && value.success === false)) return Either.right(value)
  if (/out of memory|MemoryError|std::bad_alloc/.test(stderr)) return Either.left(stopped("memoryMiB", limits))
  const how = typeof status === "number" ? `exited with status ${status}` : `was ended by ${status}`
  const said = stderr.trim().slice(-1000)
  const message = `Skill: it ${how} and gave no result${said ? `: ${said}` : "."}`
  return Either.left(new Failed({ code: "skill-failed", message }))
}
