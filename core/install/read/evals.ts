// The prompts that authors publish to test a skill: `{skill_name, evals: [{id, prompt}]}`, or a list of
// `{query, should_trigger}`. Fields for grading a model's answer are passed over.
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { checkJson, Filled, maxJsonBytes, maybe, parseJson } from "../../catalog/plugin/read/json-file.js"
import { Refused } from "../../kernel/errors.js"

const Case = Schema.Struct({
  id: maybe(Schema.Union(Schema.String, Schema.Number)),
  prompt: maybe(Filled),
  query: maybe(Filled),
  should_trigger: maybe(Schema.Boolean),
})

const File = Schema.Struct({ skill_name: maybe(Filled), evals: Schema.Array(Case) })

export interface Evals {
  readonly skill: string | undefined
  readonly cases: ReadonlyArray<{
    readonly id: string | number
    readonly prompt: string
    readonly shouldTrigger: boolean
  }>
}

/** The folder that an evals file tests, or undefined for any other path. */
export const folderOfEvals = (path: string): string | undefined => {
  const found = /^(?:(.*)\/)?evals\/(?:evals|trigger[_-](?:evals?|queries))\.json$/.exec(path)
  return found ? (found[1] ?? "") : undefined
}

const invalid = (message: string) => new Refused({ code: "invalid-input", message })

export const readEvals = (bytes: Uint8Array, where: string): Either.Either<Evals, Refused<"invalid-input">> =>
  Either.gen(function* () {
    if (bytes.length > maxJsonBytes)
      return yield* Either.left(invalid(`${where} is over 4 MiB. Keep fixtures in other files.`))
    const { skill_name, evals } = yield* parseJson(bytes, where).pipe(
      Either.flatMap((json) => checkJson(File, Array.isArray(json) ? { evals: json } : json, where)),
      Either.mapLeft(({ message }) => invalid(message)),
    )
    const cases = yield* Either.all(
      evals.map(({ id, query, prompt = query, should_trigger = true }, n) =>
        prompt === undefined
          ? Either.left(invalid(`${where}: eval ${id ?? n + 1} has no "prompt".`))
          : Either.right({ id: id ?? n + 1, prompt, shouldTrigger: should_trigger }),
      ),
    )
    return { skill: skill_name, cases }
  })
