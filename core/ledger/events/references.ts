import * as Option from "effect/Option"
import type * as Schema from "effect/Schema"
import * as SchemaAST from "effect/SchemaAST"
import { Digest } from "../../kernel/digest.js"
import type { Fact } from "./definition.js"
import { perSchema, walker } from "./schema-walk.js"

export interface Reference {
  readonly digest: Digest
  /** A file list, which names more blobs. */
  readonly isList: boolean
  /** False where the record still works once this content is purged. Its Schema is annotated `dispensable`. */
  readonly isRequired: boolean
}

const collector = perSchema((root) =>
  walker<Array<Reference>>(root, (ast) => {
    const brands = Option.getOrElse(SchemaAST.getBrandAnnotation(ast), (): SchemaAST.BrandAnnotation | [] => [])
    if (!brands.some((brand) => brand === "Digest")) return undefined
    const isList = brands.some((brand) => brand === "FileListDigest")
    const isRequired = ast.annotations.dispensable !== true
    return (value, found) => {
      if (typeof value !== "string") return
      found.push({ digest: Digest.make(value, { disableValidation: true }), isList, isRequired })
    }
  }),
)

/** The blobs that a record or row names, found from its Schema so that nothing has to list its own. */
export const referencesIn = (schema: Schema.Schema.AnyNoContext, value: unknown): ReadonlyArray<Reference> => {
  const found: Array<Reference> = []
  collector(schema)?.(value, found)
  return found
}

export const referencesOf = ({ definition, data }: Fact): ReadonlyArray<Reference> =>
  referencesIn(definition.data, data)
