import { lineAt } from "./body.js"
import type { Report } from "./problem.js"

/** Direction marks, overrides and isolates, or a tag character; then the rest of the line. */
const hidden = /([\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]).*/g
const maxLines = 10

/** These characters let a text tell a model something other than what a reviewer sees. */
export const reportHiddenText = (text: string, report: Report): void => {
  let count = 0
  for (const { 0: rest, index } of text.matchAll(hidden)) {
    const code = rest.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")
    const line = lineAt(text, index)
    if (++count > maxLines) {
      report.warning("hidden-text", line, `More invisible characters follow, from line ${line} on.`)
      return
    }
    report.warning(
      "hidden-text",
      line,
      `An invisible character (U+${code}) on line ${line} can hide or reorder text. Check the line before you trust it.`,
    )
  }
}
