import * as Predicate from "effect/Predicate"
import * as SchemaAST from "effect/SchemaAST"

const partsOf = (ast: SchemaAST.AST): ReadonlyArray<readonly [SchemaAST.AST, key?: PropertyKey | typeof EVERY]> => {
  if (SchemaAST.isTypeLiteral(ast)) {
    return [
      ...ast.propertySignatures.map(({ name, type }) => [type, name] as const),
      ...ast.indexSignatures.map(({ type }) => [type, EVERY] as const),
    ]
  }
  if (SchemaAST.isTupleType(ast)) return ast.rest.map(({ type }) => [type, EVERY])
  if (SchemaAST.isUnion(ast)) return ast.types.map((type) => [type])
  return SchemaAST.isRefinement(ast) ? [[ast.from]] : []
}

const EVERY = Symbol("every item")

/** The nodes of a Schema, outer ones first. */
export const nodesOf = (ast: SchemaAST.AST): ReadonlyArray<SchemaAST.AST> => [
  ast,
  ...partsOf(ast).flatMap(([part]) => nodesOf(part)),
]

export type Visit<State> = (value: unknown, state: State) => void

/**
 * Compiles a function that visits those parts of a value for whose Schema `visitOf` gives a visitor, outer ones first.
 * Undefined if there are no such parts.
 */
export const walker = <State>(
  ast: SchemaAST.AST,
  visitOf: (ast: SchemaAST.AST) => Visit<State> | undefined,
): Visit<State> | undefined => {
  const own = visitOf(ast)
  // A refinement is the same value as the node below it, which must not be visited again.
  if (own && SchemaAST.isRefinement(ast)) return own
  const inner = partsOf(ast).flatMap(([part, key]): ReadonlyArray<Visit<State>> => {
    const visit = walker(part, visitOf)
    if (!visit || key === undefined) return visit ? [visit] : []
    return [
      (value, state) => {
        if (key !== EVERY) return Predicate.hasProperty(value, key) ? visit(value[key], state) : undefined
        if (Predicate.isObject(value)) for (const item of Object.values(value)) visit(item, state)
      },
    ]
  })
  const visits = own ? [own, ...inner] : inner
  if (visits.length <= 1) return visits[0]
  return (value, state) => {
    for (const visit of visits) visit(value, state)
  }
}

/** Remembers what is compiled from a Schema. */
export const perSchema = <A>(compile: (ast: SchemaAST.AST) => A) => {
  const compiled = new WeakMap<SchemaAST.AST, { readonly value: A }>()
  return ({ ast }: { readonly ast: SchemaAST.AST }): A => {
    const found = compiled.get(ast) ?? { value: compile(ast) }
    compiled.set(ast, found)
    return found.value
  }
}
