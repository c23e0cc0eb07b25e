import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { Refused, reasonOf } from "../../../kernel/errors.js"
import { validTextOf } from "../../../kernel/text.js"

export const maxJsonBytes = 4 * 1024 * 1024
const maxDepth = 64

export const invalidPlugin = (message: string) => new Refused({ code: "invalid-plugin", message })

/** Text without the spaces that slip in around it. */
export const Text = Schema.transform(Schema.String, Schema.String, {
  decode: (text) => text.trim(),
  encode: (text) => text,
})

export const Filled = Text.pipe(Schema.minLength(1, { message: () => "must not be empty" }))

/** An optional field, which generators of JSON also write as null. */
export const maybe = <A, I>(schema: Schema.Schema<A, I>) => Schema.optionalWith(schema, { nullable: true })

const isShallow = (value: unknown, depth = 0): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth < maxDepth && Object.values(value).every((inner) => isShallow(inner, depth + 1)))

export const parseJson = (bytes: Uint8Array, where: string): Either.Either<unknown, Refused<"invalid-plugin">> =>
  Either.gen(function* () {
    const text = yield* Either.fromNullable(validTextOf(bytes), () =>
      invalidPlugin(`${where} is not UTF-8 text. Save it as UTF-8.`),
    )
    const value = yield* Either.try({
      try: (): unknown => JSON.parse(text),
      catch: (cause) => {
        const position = /position (\d+)/.exec(reasonOf(cause))?.[1]
        const line = position === undefined ? "" : `:${text.slice(0, Number(position)).split("\n").length}`
        return invalidPlugin(`${where}${line} is not valid JSON: ${reasonOf(cause).replace(/\s+/g, " ")}`)
      },
    })
    return isShallow(value) ? value : yield* Either.left(invalidPlugin(`${where} nests over ${maxDepth} levels deep.`))
  })

/** Checks parsed JSON, naming the file and the first field that is wrong. */
export const checkJson = <A, I>(
  schema: Schema.Schema<A, I>,
  value: unknown,
  where: string,
): Either.Either<A, Refused<"invalid-plugin">> =>
  Either.mapLeft(Schema.decodeUnknownEither(schema)(value), (error) => {
    const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
    const field = issue?.path.map(String).join(".")
    return invalidPlugin(`${where}: ${field ? `"${field}" ` : ""}${issue?.message.slice(0, 200)}.`)
  })
