import { availableParallelism } from "node:os"
import * as Either from "effect/Either"
import { Failed } from "../../core/kernel/errors.js"

export const MiB = 1024 * 1024

/** Each limit, with the variable that sets it and its default. */
const settings = {
  timeoutSeconds: ["SKILLBOOK_CALL_TIMEOUT", 30],
  memoryMiB: ["SKILLBOOK_CALL_MEMORY", 512],
  inputMiB: ["SKILLBOOK_CALL_INPUT", 1],
  outputMiB: ["SKILLBOOK_CALL_OUTPUT", 4],
  diskMiB: ["SKILLBOOK_CALL_DISK", 256],
  processes: ["SKILLBOOK_CALL_PROCESSES", 64],
  concurrency: ["SKILLBOOK_CALL_CONCURRENCY", Math.min(16, Math.max(4, availableParallelism()))],
  queue: ["SKILLBOOK_CALL_QUEUE", 256],
} as const

export type Limits = { readonly [Name in keyof typeof settings]: number }

export const variableOf = (name: keyof Limits): string => settings[name][0]

export const limitsFrom = (env: NodeJS.ProcessEnv): Either.Either<Limits, Failed> => {
  const read = (name: keyof Limits) => {
    const [variable, standard] = settings[name]
    const text = env[variable]?.trim()
    const value = text ? Number(text) : standard
    const fractional = name === "timeoutSeconds" || name === "inputMiB" || name === "outputMiB"
    if (value > 0 && value <= 1e6 && (fractional || Number.isInteger(value))) return Either.right(value)
    const message = `Sandbox: ${variable} is "${text}". Set it to a positive number such as ${standard}, or unset it.`
    return Either.left(new Failed({ code: "check-failed", message }))
  }
  return Either.all({
    timeoutSeconds: read("timeoutSeconds"),
    memoryMiB: read("memoryMiB"),
    inputMiB: read("inputMiB"),
    outputMiB: read("outputMiB"),
    diskMiB: read("diskMiB"),
    processes: read("processes"),
    concurrency: read("concurrency"),
    queue: read("queue"),
  })
}
