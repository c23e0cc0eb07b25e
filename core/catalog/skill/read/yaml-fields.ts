import * as Either from "effect/Either"
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Scalar } from "yaml"
import { type Field, unwrapped } from "./field.js"

export interface Fault {
  readonly line: number
  readonly reason: string
}

export interface Parsed {
  readonly fields: ReadonlyArray<Field>
  /** Comments such as `#12` that follow unquoted text, and were more likely meant as part of it. */
  readonly cutOff: ReadonlyArray<{ readonly line: number; readonly comment: string }>
}

const maxDepth = 32

const scalarValue = ({ value, source }: Scalar) => {
  if (typeof value === "number") return Number.isFinite(value) && String(value) === source ? value : source
  return typeof value === "string" || typeof value === "boolean" || value === null ? value : source
}

const keyText = (key: unknown) => (isScalar(key) ? (key.source ?? "") : "")

/** The fields of a YAML mapping. Aliases count as a fault: they make cycles, and `*.ts` is rarely meant as one. */
export const yamlFields = (source: string, firstLine: number): Either.Either<Parsed, Fault> => {
  const lineCounter = new LineCounter()
  // The library's own check for repeated keys takes quadratic time.
  const { contents, errors } = parseDocument(source, { lineCounter, uniqueKeys: false, prettyErrors: false })
  const lineAt = (offset: number) => firstLine + lineCounter.linePos(Math.min(offset, source.length - 1)).line - 1
  const lineOf = (node: unknown) => lineAt((isNode(node) && node.range?.[0]) || 0)
  if (errors[0]) return Either.left({ line: lineAt(errors[0].pos[0]), reason: errors[0].message })

  const faults: Array<Fault> = []
  const cutOff: Array<Parsed["cutOff"][number]> = []
  const fault = (node: unknown, reason: string) => faults.push({ line: lineOf(node), reason })

  const checkKey = (key: unknown) => {
    if (keyText(key) === "") fault(key, "A key must be text")
    // Text copied from a web page is often indented with these, which would silently move a field out of its block.
    if (/^[\u00a0\u3000]/.test(keyText(key))) fault(key, "A no-break or wide space does not indent")
  }

  const data = (node: unknown, depth: number): unknown => {
    if (depth > maxDepth) return fault(node, `It is nested more than ${maxDepth} deep`)
    if (isAlias(node)) return fault(node, "A leading * starts an alias, and aliases are not read")
    if (isNode(node) && node.anchor) return fault(node, "A leading & starts an anchor, and anchors are not read")
    if (isNode(node) && node.tag?.startsWith("!")) return fault(node, "A leading ! starts a tag")
    if (isSeq(node)) return node.items.map((item) => data(item, depth + 1))
    if (isMap(node)) {
      const entries = new Map<string, unknown>()
      for (const { key, value } of node.items) {
        checkKey(key)
        if (entries.has(keyText(key))) fault(key, `The key ${keyText(key)} appears twice`)
        entries.set(keyText(key), data(value, depth + 1))
      }
      return Object.fromEntries(entries)
    }
    if (!isScalar(node)) return null
    if (node.type === "PLAIN" && node.range) {
      const comment = /^[ \t]*(#[^\s#]\S*)/.exec(source.slice(node.range[1], node.range[2]))?.[1]
      if (comment) cutOff.push({ line: lineAt(node.range[1]), comment })
    }
    return scalarValue(node)
  }

  const nearest = (node: unknown, [step, ...rest]: ReadonlyArray<string | number>): unknown => {
    const inner = step !== undefined && (isMap(node) || isSeq(node)) ? node.get(step, true) : undefined
    return inner ? nearest(inner, rest) : node
  }

  if (contents === null) return Either.right({ fields: [], cutOff })
  if (!isMap(contents)) return Either.left({ line: lineOf(contents), reason: "Expected lines of key: value" })
  const fields = contents.items.map(({ key, value: node }): Field => {
    checkKey(key)
    const value = data(node, 1)
    const text = typeof value === "string" ? value : unwrapped(source.slice(node?.range[0] ?? 0, node?.range[1] ?? 0))
    return { key: keyText(key), value, text, line: lineOf(key), lineOf: (path) => lineOf(nearest(node, path)) }
  })
  return faults[0] ? Either.left(faults[0]) : Either.right({ fields, cutOff })
}
