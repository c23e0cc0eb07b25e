import { createContext, runInContext } from "node:vm"
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv"
import formats from "ajv-formats"
import { reasonOf } from "../../core/kernel/errors.js"
import type { JsonObject } from "../../core/runnable/package/manifest.js"

/** Compiling gets longer, so that a busy machine is not taken for a bad schema. */
const seconds = { compile: 10, check: 1 }

/** Made once, as a new context costs more than most checks. */
const timed = createContext()

/** Only V8's watchdog can stop a backtracking pattern or an exponential `$ref`. */
const bounded = (limit: number, work: () => ReadonlyArray<string>): ReadonlyArray<string> => {
  timed.work = work
  try {
    return runInContext("work()", timed, { timeout: limit * 1000 })
  } catch (cause) {
    const timedOut = Object(cause).code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
    return [timedOut ? `checking it took over ${limit} s; a pattern in the schema may backtrack` : reasonOf(cause)]
  } finally {
    timed.work = undefined
  }
}

/** One instance per schema, so that no `$id` is shared between skills. It has no way to load a remote `$ref`. */
const newAjv = () =>
  formats.default(new Ajv({ strict: false, logger: false, validateSchema: false, ownProperties: true }))

/** `$async` would turn the verdict into a promise, which is truthy whatever the input. */
const compile = (schema: JsonObject) => newAjv().compile({ ...schema, $async: false })

const describe = (root: string, { instancePath, message, params }: ErrorObject) => {
  const detail = params.additionalProperty ?? params.allowedValues?.map(String).join(", ")
  return `${root}${instancePath.replaceAll("/", ".")} ${message}${detail === undefined ? "" : `: ${detail}`}`
}

export const schemaProblems = (schema: JsonObject): ReadonlyArray<string> => {
  if (schema.$schema !== undefined && !/^https?:\/\/json-schema\.org\/draft-07\/schema#?$/.test(`${schema.$schema}`)) {
    return [`$schema is ${JSON.stringify(schema.$schema)}, but only draft-07 is supported`]
  }
  const isSchema = newAjv().getSchema("http://json-schema.org/draft-07/schema")
  return bounded(seconds.compile, () => {
    if (isSchema?.(schema) === false) return (isSchema.errors ?? []).slice(0, 1).map((e) => describe("schema.input", e))
    compile(schema)
    return []
  })
}

/** Checks inputs, keeping the compiled form of the schemas that were used last. */
export const makeInputCheck = () => {
  const compiled = new Map<string, ValidateFunction>()
  return (schema: JsonObject, input: unknown): ReadonlyArray<string> => {
    const key = JSON.stringify(schema)
    const remember = () => {
      if (compiled.size >= 256) compiled.clear()
      compiled.set(key, compile(schema))
      return []
    }
    const problems = compiled.has(key) ? [] : bounded(seconds.compile, remember)
    const fits = compiled.get(key)
    if (!fits) return problems
    return bounded(seconds.check, () =>
      fits(input) ? [] : (fits.errors ?? []).slice(0, 5).map((error) => describe("input", error)),
    )
  }
}
