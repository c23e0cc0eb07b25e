import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser"
import { parse, stringify, TomlError } from "smol-toml"
import { lineAt } from "../../core/catalog/skill/read/body.js"
import { syntaxProblem } from "../../core/delivery/lock/json-document.js"

const NAME = "skillbook"

/** Never quotes the file, which may hold keys. */
export interface Problem {
  readonly line: number
  readonly reason: string
}

/** The text with Skillbook among its servers. Text is only ever inserted, and an entry that is there already stays. */
export type AddServer = (text: string, servers: string, entry: object) => Either.Either<string, Problem>

const newlineOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? "\n"

/** As the first field, which needs no change to a neighbour's comma or comment. */
const insertField = (text: string, object: Node, depth: number, key: string, value: object) => {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const margin = (level: number) => newlineOf(text) + step.repeat(level)
  const field = `\n"${key}": ${JSON.stringify(value, null, step)}`.replaceAll("\n", margin(depth))
  const rest = text.slice(object.offset + 1)
  const ending = object.children?.length ? "," : /^[ \t]*[\r\n]/.test(rest) ? "" : margin(depth - 1)
  return text.slice(0, object.offset + 1) + field + ending + rest
}

export const addToJson: AddServer = (given, servers, entry) => {
  const errors: Array<ParseError> = []
  const root = parseTree(given, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const refuse = (offset: number, reason: string) => Either.left({ line: lineAt(given, offset), reason })
  if (errors[0]) return refuse(errors[0].offset, `this is not valid JSON (${syntaxProblem(errors[0])})`)
  if (!root) return addToJson(`${given.replace(/[^\r\n]$/, "$&\n")}{}${newlineOf(given)}`, servers, entry)
  if (root.type !== "object") return refuse(root.offset, "this is not a JSON object")
  const [, again] = root.children?.filter((field) => field.children?.[0]?.value === servers) ?? []
  if (again) return refuse(again.offset, `"${servers}" is given twice`)
  const holder = findNodeAtLocation(root, [servers])
  if (!holder) return Either.right(insertField(given, root, 1, servers, { [NAME]: entry }))
  if (holder.type !== "object") return refuse(holder.offset, `"${servers}" is not an object`)
  return Either.right(findNodeAtLocation(holder, [NAME]) ? given : insertField(given, holder, 2, NAME, entry))
}

const readToml = (text: string) =>
  Either.try({
    try: () => parse(text, { integersAsBigInt: "asNeeded" }),
    catch: (cause) => ({ line: cause instanceof TomlError ? cause.line : 1, reason: "this is not valid TOML" }),
  })

export const addToToml: AddServer = (text, servers, entry) =>
  Either.flatMap(readToml(text), (config) => {
    if (Predicate.hasProperty(config[servers], NAME)) return Either.right(text)
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n"
    const table = `${gap}${stringify({ [servers]: { [NAME]: entry } }).trim()}\n`
    const added = text + table.replaceAll("\n", newlineOf(text))
    return Either.mapBoth(readToml(added), {
      onRight: () => added,
      onLeft: () => ({
        line: lineAt(text, text.indexOf(servers)),
        reason: `${servers} is written inline, so no [${servers}.${NAME}] table can follow it`,
      }),
    })
  })
