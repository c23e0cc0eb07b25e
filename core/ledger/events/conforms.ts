import * as Option from "effect/Option"
import * as ParseResult from "effect/ParseResult"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type * as SchemaAST from "effect/SchemaAST"

type Check = (value: unknown) => boolean

const fieldCheck = ({ name, type, isOptional }: SchemaAST.PropertySignature) => {
  const check = checkOf(type)
  return (record: Record<PropertyKey, unknown>) => {
    const value = record[name]
    return value === undefined && !Object.hasOwn(record, name) ? isOptional : check(value)
  }
}

const checkOf = (ast: SchemaAST.AST): Check => {
  if (ast._tag === "StringKeyword") return Predicate.isString
  if (ast._tag === "NumberKeyword") return Predicate.isNumber
  if (ast._tag === "BooleanKeyword") return Predicate.isBoolean
  if (ast._tag === "Literal") return (value) => value === ast.literal
  if (ast._tag === "Union") {
    const members = ast.types.map(checkOf)
    return (value) => members.some((check) => check(value))
  }
  if (ast._tag === "Refinement") {
    const from = checkOf(ast.from)
    return (value) => from(value) && Option.isNone(ast.filter(value, {}, ast))
  }
  if (ast._tag === "TypeLiteral" && ast.propertySignatures.length > 0 && ast.indexSignatures.length === 0) {
    const fields = ast.propertySignatures.map(fieldCheck)
    return (value) => Predicate.isRecord(value) && fields.every((check) => check(value))
  }
  return ParseResult.is(Schema.make(ast))
}

/** `Schema.is`, without building a copy of the value on the way. A replay asks this of every event in the log. */
export const conforms = <A>({ ast }: Schema.Schema<A>) => {
  let check: Check | undefined
  return (value: unknown): value is A => {
    check ??= checkOf(ast)
    return check(value)
  }
}
