import truncatedWidth from "fast-string-truncated-width"
import { paint } from "./terminal.js"

const GAP = 2
const NARROWEST = 8

/** One column to a character. */
const PLAIN = /^[ -~]*$/

const widthOf = (text: string) => (PLAIN.test(text) ? text.length : truncatedWidth(text).width)

const clip = (text: string, limit: number) => {
  if (PLAIN.test(text)) return text.length <= limit ? text : `${text.slice(0, limit - 1)}…`
  const { index, truncated } = truncatedWidth(text, { limit, ellipsis: "…" })
  if (!truncated) return text
  return `${text.slice(0, index)}…${text.includes("\u001b") ? "\u001b[0m" : ""}`
}

/** Narrows the widest columns until the row fits. The first, which names the row, may be twice as wide as the rest. */
const narrowed = (natural: ReadonlyArray<number>, room: number) => {
  let cap = Math.min(Math.max(...natural), room)
  const capped = (first: number) => natural.map((width, column) => Math.min(width, column === 0 ? first : cap))
  const fits = (first: number) => capped(first).reduce((sum, width) => sum + width + GAP, -GAP) <= room
  while (cap > NARROWEST && !fits(2 * cap)) cap--
  let first = 2 * cap
  while (first > NARROWEST && !fits(first)) first--
  return capped(first)
}

/** Undefined for a pipe, unless `COLUMNS` is set. */
export const roomInTerminal = (): number | undefined =>
  process.stdout.columns || Number(process.env.COLUMNS) || undefined

/** Aligned columns, one line a row. They fit the terminal, or `COLUMNS`; output to a pipe is left whole. */
export const table = (
  headings: ReadonlyArray<string>,
  rows: ReadonlyArray<ReadonlyArray<string>>,
  { clipped = true } = {},
): string => {
  const room = clipped ? roomInTerminal() : undefined
  const head = headings.some(Boolean) ? [headings.map((heading) => paint.dim(heading.toUpperCase()))] : []
  const lines = [...head, ...rows.map((row) => row.map((cell) => cell.replace(/[\n\t]\s*/g, " ")))]
  const last = headings.length - 1
  // The last column is never padded, so it needs measuring only as far as the room goes.
  const measure = (cell: string, column: number) =>
    column < last ? widthOf(cell) : Math.min(cell.length * 2, room ?? 0)
  const natural = headings.map((_, column) =>
    lines.reduce((most, line) => Math.max(most, measure(line[column] ?? "", column)), 0),
  )
  const widths = room ? narrowed(natural, room) : natural
  const cell = (text: string, column: number) => {
    const width = widths[column] ?? 0
    const shown = room ? clip(text, width) : text
    return column === last ? shown : shown + " ".repeat(Math.max(0, width - widthOf(shown)) + GAP)
  }
  return lines.map((line) => line.map(cell).join("").trimEnd()).join("\n")
}
