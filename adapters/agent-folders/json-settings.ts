// Edits JSON with comments as text, so that everything around an edit keeps its bytes.
import * as Either from "effect/Either"
import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser"
import { lineAt } from "../../core/catalog/skill/read/body.js"
import { syntaxProblem } from "../../core/delivery/lock/json-document.js"

/** Never quotes the file, which may hold keys. */
export interface Problem {
  readonly line: number
  readonly reason: string
}

export const newlineOf = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? "\n"

export const problemAt = (text: string, offset: number, reason: string): Either.Either<never, Problem> =>
  Either.left({ line: lineAt(text, offset), reason })

/** The file's object. A file that is empty, or holds only comments, is given one. */
export const parseSettings = (text: string): Either.Either<{ text: string; root: Node }, Problem> => {
  const errors: Array<ParseError> = []
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) return problemAt(text, errors[0].offset, `this is not valid JSON (${syntaxProblem(errors[0])})`)
  if (!root) return parseSettings(`${text.replace(/[^\r\n]$/, "$&\n")}{}${newlineOf(text)}`)
  return root.type === "object"
    ? Either.right({ text, root })
    : problemAt(text, root.offset, "this is not a JSON object")
}

/** The value of a field that may be absent, but not repeated or of another type. */
export const fieldOf = (
  text: string,
  object: Node,
  key: string,
  type: "object" | "array",
): Either.Either<Node | undefined, Problem> => {
  const [field, again] = object.children?.filter((field) => field.children?.[0]?.value === key) ?? []
  if (again) return problemAt(text, again.offset, `"${key}" is given twice`)
  const value = field?.children?.[1]
  return value && value.type !== type
    ? problemAt(text, value.offset, `"${key}" is not an ${type}`)
    : Either.right(value)
}

const depthOf = ({ parent, type }: Node): number => (parent ? depthOf(parent) : 0) + (type === "property" ? 0 : 1)

/** As the first item, or with a key the first field, which needs no change to a neighbour's comma or comment. */
export const insertFirst = (text: string, holder: Node, value: object | string, key?: string): string => {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const margin = (level: number) => newlineOf(text) + step.repeat(level)
  const depth = depthOf(holder)
  const added = `\n${key === undefined ? "" : `"${key}": `}${JSON.stringify(value, null, step)}`.replaceAll(
    "\n",
    margin(depth),
  )
  const rest = text.slice(holder.offset + 1)
  const ending = holder.children?.length ? "," : /^[ \t]*[\r\n]/.test(rest) ? "" : margin(depth - 1)
  return text.slice(0, holder.offset + 1) + added + ending + rest
}

/** Where the comma after a node is, if it has one. */
const commaAfter = (text: string, { offset, length }: Node) => {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset + length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined
}

/** Removes an item or a field's value, with its key and one comma. The comments around it stay. */
export const removeValue = (text: string, value: Node): string => {
  const node = value.parent?.type === "property" ? value.parent : value
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous))
  const [start, end] = [node.offset, node.offset + node.length]
  const withoutComma = (from: number, to: number) =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to)
  const [before, after] = [withoutComma(0, start), withoutComma(end, text.length)]
  // The line break before it may end a comment, so it goes only if another follows.
  return (/^[ \t]*[\r\n]/.test(after) ? before.replace(/(?:\r\n?|\n)[ \t]*$/, "") : before) + after
}
