import * as Either from "effect/Either"
import { Failed } from "../../core/kernel/errors.js"
import type { Job } from "../../core/runnable/call/sandbox.js"
import { grantRemedy } from "../../core/runnable/grant.js"
import { isJsonObject } from "../../core/runnable/package/manifest.js"
import { type Limits, variableOf } from "./limits.js"
import type { Breach, Ending } from "./supervise.js"

const stopped = (breach: Breach, limits: Limits, { id, grant }: Job) => {
  const what = {
    timeoutSeconds: `timed out after ${limits.timeoutSeconds} s`,
    memoryMiB: `used more than ${limits.memoryMiB} MiB of memory`,
    outputMiB: `wrote more than ${limits.outputMiB} MiB of output`,
    processes: `ran more than ${limits.processes} processes`,
  }[breach]
  const canBeGranted = breach === "timeoutSeconds" || breach === "memoryMiB"
  return new Failed({
    code: breach === "timeoutSeconds" ? "timeout" : "skill-failed",
    message: `Sandbox: the skill ${what} and was stopped. ${variableOf(breach)} sets the default limit.`,
    facts: { id, [breach]: limits[breach] },
    remedies: canBeGranted ? [grantRemedy("allow this skill more", id, grant, { [breach]: null })] : [],
  })
}

const parsed = (text: string): unknown =>
  Either.getOrElse(
    Either.try(() => JSON.parse(text)),
    () => text,
  )

/** What a finished process returned: its JSON, or else its text. */
export const resultOf = (
  ending: Ending,
  isModule: boolean,
  limits: Limits,
  job: Job,
): Either.Either<unknown, Failed> => {
  const { breach, status, stderr } = ending
  if (breach !== undefined) return Either.left(stopped(breach, limits, job))
  const text = isModule ? ending.answer : ending.stdout
  const value = text === "" ? null : parsed(text)
  const finished = status === 0 && (text !== "" || !isModule)
  if (finished || (isJsonObject(value) && value.success === false)) return Either.right(value)
  if (/out of memory|MemoryError|std::bad_alloc/.test(stderr)) return Either.left(stopped("memoryMiB", limits, job))
  const how = typeof status === "number" ? `exited with status ${status}` : `was ended by ${status}`
  const said = stderr.trim().slice(-1000)
  const message = `Skill: it ${how} and gave no result${said ? `: ${said}` : "."}`
  return Either.left(new Failed({ code: "skill-failed", message }))
}
