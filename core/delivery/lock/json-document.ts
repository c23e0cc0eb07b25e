import * as Either from "effect/Either"
import * as ParseResult from "effect/ParseResult"
import type * as Schema from "effect/Schema"
import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"
import { lineAt } from "../../catalog/skill/read/body.js"
import { isBinary } from "../../files/line-endings.js"
import { Refused } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"

export type LockCode = "invalid-lock" | "unsafe-path" | "name-taken"

export type JsonPath = ReadonlyArray<PropertyKey>

export interface Document {
  readonly value: unknown
  /** A refusal that names the line of the value at `path`, or of the nearest thing around it. */
  readonly refuse: (path: JsonPath, reason: string, code?: LockCode) => Refused<LockCode>
}

const offsetOf = (text: string, path: JsonPath): number => {
  const root = parseTree(text)
  const steps = path.filter((step) => typeof step !== "symbol")
  const around = steps.map((_, n) => root && findNodeAtLocation(root, steps.slice(0, n + 1)))
  return around.findLast((node) => node !== undefined)?.offset ?? 0
}

export const syntaxProblem = ({ error }: ParseError): string =>
  printParseErrorCode(error)
    .replace(/\B[A-Z](?=[a-z])/g, " $&")
    .toLowerCase()

/** Reads a lock file, ours or another tool's. `advice` ends every refusal. */
export const readDocument = (
  bytes: Uint8Array,
  file: string,
  advice: string,
): Either.Either<Document, Refused<LockCode>> => {
  const text = textOf(bytes)
  const refuseAt = (offset: number, reason: string, code: LockCode = "invalid-lock") =>
    new Refused({ code, message: `${file}:${lineAt(text, offset)}: ${reason}.\n${advice}` })
  if (isBinary(bytes)) return Either.left(refuseAt(0, "this is not UTF-8 text"))
  const marker = /^(?:<{7}|={7}|>{7}|\|{7})(?=\s|$)/m.exec(text)
  if (marker) {
    const line = lineAt(text, marker.index)
    return Either.left(refuseAt(marker.index, `line ${line} is a merge conflict marker, from an unfinished merge`))
  }
  return Either.try({
    try: (): Document => ({
      value: JSON.parse(text),
      refuse: (path, reason, code) => refuseAt(offsetOf(text, path), reason, code),
    }),
    catch: () => {
      const errors: Array<ParseError> = []
      parseTree(text, errors, { disallowComments: true })
      const [first] = errors
      return refuseAt(first?.offset ?? 0, `this is not valid JSON${first ? ` (${syntaxProblem(first)})` : ""}`)
    },
  })
}

export const decodeDocument = <A, I>(
  { value, refuse }: Document,
  schema: Schema.Schema<A, I>,
  onExcessProperty: "ignore" | "error",
): Either.Either<A, Refused<LockCode>> =>
  Either.mapLeft(ParseResult.decodeUnknownEither(schema)(value, { onExcessProperty }), (issue) => {
    const [first] = ParseResult.ArrayFormatter.formatIssueSync(issue)
    const path = first?.path ?? []
    const reason = first?.message.replace(/^Expected \{.*\},/, "Expected an object,").slice(0, 200)
    return refuse(path, `${path.join(".") || "the document"}: ${reason}`)
  })
