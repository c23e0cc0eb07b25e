import * as Effect from "effect/Effect"
import { findNodeAtLocation, getNodeValue, type JSONPath, type Node, parseTree } from "jsonc-parser"
import { insertFirst, removeValue } from "../../../adapters/agent-folders/json-settings.js"
import { invalidPlugin, parseJson } from "../../../core/catalog/plugin/read/json-file.js"
import type { LoadedFile, TreeFile } from "../../../core/files/tree/tree.js"
import { bytesOf, textOf } from "../../../core/kernel/text.js"

/** A JSON file of the author's. Edits keep every byte around them. */
export class JsonDraft {
  #text: string
  readonly #bom: string

  private constructor(
    readonly path: string,
    private readonly original: string | undefined,
  ) {
    this.#bom = original?.startsWith("\ufeff") ? "\ufeff" : ""
    this.#text = original?.slice(this.#bom.length) ?? "{}\n"
  }

  static readonly open = Effect.fnUntraced(function* (path: string, file: Pick<TreeFile, "read"> | undefined) {
    const bytes = file && (yield* file.read)
    if (bytes) yield* parseJson(bytes, path)
    const draft = new JsonDraft(path, bytes && textOf(bytes, { keepBom: true }))
    return draft.#node([])?.type === "object" ? draft : yield* invalidPlugin(`${path} must hold a JSON object.`)
  })

  #node(at: JSONPath): Node | undefined {
    const root = parseTree(this.#text)
    return root && findNodeAtLocation(root, at)
  }

  get(...at: JSONPath): unknown {
    const node = this.#node(at)
    return node && getNodeValue(node)
  }

  /** The items of a list, with their places. */
  items(...at: JSONPath): ReadonlyArray<JSONPath> {
    const node = this.#node(at)
    return node?.type === "array" ? (node.children ?? []).map((_, index) => [...at, index]) : []
  }

  /** Gives an object those of these fields that it lacks. */
  fill(at: JSONPath, fields: Readonly<Record<string, object | string | undefined>>): void {
    for (const [key, value] of Object.entries(fields).reverse()) {
      const holder = this.#node(at)
      if (holder && value !== undefined && !this.#node([...at, key]))
        this.#text = insertFirst(this.#text, holder, value, key)
    }
  }

  /** Adds to a list. A single value there becomes one. */
  add(at: JSONPath, values: ReadonlyArray<object | string>): void {
    for (const value of values) {
      const node = this.#node(at)
      if (!node) return
      const last = node.type === "array" ? node.children?.at(-1) : node
      if (!last) {
        this.#text = insertFirst(this.#text, node, value)
        continue
      }
      const [before, after] = [this.#text.slice(0, last.offset), this.#text.slice(last.offset + last.length)]
      const margin = last === node ? undefined : /\r?\n[ \t]*$/.exec(before)?.[0]
      const step = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  "
      const added = margin
        ? `\n${JSON.stringify(value, null, step)}`.replaceAll("\n", margin)
        : ` ${JSON.stringify(value)}`
      const both = `${this.#text.slice(last.offset, last.offset + last.length)},${added}`
      this.#text = before + (last === node ? `[${both}]` : both) + after
    }
  }

  /** Replaces a text. */
  set(at: JSONPath, value: string): void {
    const node = this.#node(at)
    if (!node || node.value === value) return
    this.#text = this.#text.slice(0, node.offset) + JSON.stringify(value) + this.#text.slice(node.offset + node.length)
  }

  remove(at: JSONPath): void {
    const node = this.#node(at)
    if (node) this.#text = removeValue(this.#text, node)
  }

  /** The file to write, if it differs from what is there. */
  get changed(): ReadonlyArray<LoadedFile> {
    const text = this.#bom + this.#text
    return text === this.original ? [] : [{ path: this.path, executable: false, bytes: bytesOf(text) }]
  }
}
