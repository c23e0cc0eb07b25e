// Every operation's input is measured before it is parsed, so a new operation is bounded without saying so.
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import { Misused, Refused, reasonOf } from "./errors.js"
import { count } from "./text.js"

const MAX_STRING = 65_536
const MAX_ITEMS = 100_000
/** For all the ordinary fields of an input together. */
const MAX_CHARACTERS = 4_000_000
/** Well below the depth at which `JSON.stringify` runs out of stack. */
const MAX_DEPTH = 1_000
const MAX_JSON_VALUES = 1_000_000
/** No skill is larger. */
const MAX_CONTENT = 50 * 1024 * 1024

const Largest = Symbol.for("skillbook/largest")

/** Lets a field hold this many characters in all, in place of the limits on ordinary strings and lists. */
export const upTo = <S extends Schema.Annotable.All>(characters: number, schema: S) =>
  Schema.annotations<S>({ [Largest]: characters })(schema)

/** The text of a file. */
export const FileText = upTo(MAX_CONTENT, Schema.String)

const alternativesOf = (ast: SchemaAST.AST): ReadonlyArray<SchemaAST.AST> => {
  if (SchemaAST.isUnion(ast)) return [ast, ...ast.types.flatMap(alternativesOf)]
  return SchemaAST.isRefinement(ast) ? [ast, ...alternativesOf(ast.from)] : [ast]
}

const partsAt = (ast: SchemaAST.AST, key: string): ReadonlyArray<{ readonly type: SchemaAST.AST }> => {
  if (SchemaAST.isTupleType(ast)) return ast.rest
  if (!SchemaAST.isTypeLiteral(ast)) return []
  return [...ast.propertySignatures.filter(({ name }) => name === key), ...ast.indexSignatures]
}

/** Bytes and free-form JSON need no mark. Archives, backups and calls have limits of their own. */
const largestOf = (ast: SchemaAST.AST): ReadonlyArray<number> => {
  if (SchemaAST.isTransformation(ast) && SchemaAST.isDeclaration(ast.to)) return [Infinity]
  return [ast.annotations[Largest] ?? (SchemaAST.isUnknownKeyword(ast) && MAX_CONTENT)].filter(Predicate.isNumber)
}

/** The characters that a field may still hold. An item of a list counts as one. */
interface Budget {
  readonly limit: number
  left: number
  readonly marked: boolean
}

const tooLarge = (field: string, limit: number, unit: string) =>
  new Refused({
    code: "too-large",
    message: `${field} is over the limit of ${count(limit, unit, unit)}.`,
    facts: { field, limit, unit },
  })

const measure = (
  value: unknown,
  schemas: ReadonlyArray<SchemaAST.AST>,
  outer: Budget,
  field: string,
  depth: number,
): Refused<"too-large"> | undefined => {
  const [limit] = outer.marked ? [] : schemas.flatMap(largestOf)
  const budget = limit === undefined ? outer : { limit, left: limit, marked: true }
  const length = typeof value === "string" ? value.length : 0
  if (length > MAX_STRING && !budget.marked) return tooLarge(field, MAX_STRING, "characters")
  budget.left -= Math.max(length, 1)
  if (budget.left < 0) return tooLarge(field, budget.limit, "characters")
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return undefined
  if (depth > MAX_DEPTH) return tooLarge(field, MAX_DEPTH, "levels of nesting")

  const keys = Array.isArray(value) ? [] : Object.keys(value)
  if (keys.length > MAX_ITEMS) return tooLarge(field, MAX_ITEMS, "items")
  const items: ReadonlyArray<unknown> = Array.isArray(value) ? value : Object.values(value)
  if (items.length > MAX_ITEMS && !budget.marked) return tooLarge(field, MAX_ITEMS, "items")
  for (const [at, item] of items.entries()) {
    const key = keys[at] ?? ""
    const inner = schemas.flatMap((ast) => partsAt(ast, key)).flatMap(({ type }) => alternativesOf(type))
    const refusal =
      (key && measure(key, [], budget, field, depth)) ||
      measure(item, inner, budget, depth === 0 && inner.length > 0 ? key : field, depth + 1)
    if (refusal) return refusal
  }
  return undefined
}

/** The refusal that an input earns by its size, if any. It stops at the first limit passed. */
export const oversized = ({ ast }: { readonly ast: SchemaAST.AST }, input: unknown) =>
  measure(input, alternativesOf(ast), { limit: MAX_CHARACTERS, left: MAX_CHARACTERS, marked: false }, "The input", 0)

const holdsTooManyValues = (json: string) => {
  let values = 0
  let quoted = false
  for (let at = 0; at < json.length && values <= MAX_JSON_VALUES; at++) {
    const character = json[at]
    if (character === "\\") at++
    else if (character === '"') quoted = !quoted
    else if (!quoted && (character === "," || character === "[" || character === "{")) values++
  }
  return values > MAX_JSON_VALUES
}

/** Parses a request's body. Its values are counted first, as each takes tens of times its text in memory. */
export const parseInput = (json: string): Either.Either<unknown, Misused | Refused<"too-large">> =>
  json.length > MAX_JSON_VALUES && holdsTooManyValues(json)
    ? Either.left(tooLarge("The input", MAX_JSON_VALUES, "values"))
    : Either.try({
        try: (): unknown => JSON.parse(json),
        catch: (cause) => new Misused({ code: "usage", message: `The request's body is not JSON: ${reasonOf(cause)}` }),
      })
