import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import { nodesOf, perSchema, walker } from "./schema-walk.js"

type Json = Record<string, unknown>
export type Upcast = (older: Json) => Json

const UPCASTS = Symbol.for("skillbook/upcasts")

const stepsOf = (ast: SchemaAST.AST) =>
  Option.getOrUndefined(SchemaAST.getAnnotation<ReadonlyArray<Upcast>>(ast, UPCASTS))

/**
 * A record whose shape has changed, with the steps from version 1 to 2, from 2 to 3, and so on. Its field `schema`
 * holds its version, and is absent in version 1. It is upcast on reading, in whichever event it is embedded.
 */
export const versioned = <Fields extends Schema.Struct.Fields>(fields: Fields, steps: ReadonlyArray<Upcast>) =>
  Schema.Struct({ ...fields, schema: Schema.Literal(steps.length + 1) }).annotations({ [UPCASTS]: steps })

/** The version of an event's data. It rises by itself with the version of any record in it. */
export const schemaVersion = perSchema((ast) =>
  [...new Set(nodesOf(ast).map(stepsOf))].reduce((version, steps) => version + (steps?.length ?? 0), 1),
)

const upcaster = perSchema((root) =>
  walker<void>(root, (ast) => {
    const steps = stepsOf(ast)
    if (!steps) return undefined
    return (record) => {
      if (!Predicate.isRecord(record)) return
      const version = Predicate.isNumber(record.schema) ? record.schema : 1
      const current = steps.slice(version - 1).reduce<Json>((older, step) => step(older), { ...record })
      for (const key of Object.keys(record)) delete record[key]
      Object.assign(record, current, { schema: steps.length + 1 })
    }
  }),
)

/** Brings freshly parsed data up to date, in place. Stored events are never rewritten. */
export const upcast = (schema: Schema.Schema.AnyNoContext, data: unknown): void => upcaster(schema)?.(data)
