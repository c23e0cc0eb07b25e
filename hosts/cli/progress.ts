import type { Step } from "../../core/kernel/progress.js"
import { inert, paintNotice } from "./terminal.js"

const QUIET_MS = 250
const REDRAW_MS = 80

/**
 * One line on a terminal's standard error. It draws as work reports, not on a timer,
 * since hashing and SQLite keep the event loop busy. Short work shows nothing.
 */
export class ProgressLine {
  #due = Date.now() + QUIET_MS
  #shown = false

  readonly report = ({ label, done, total, percent }: Step): void => {
    if (!process.stderr.isTTY || Date.now() < this.#due) return
    this.#due = Date.now() + REDRAW_MS
    this.#shown = true
    const counted = done === undefined ? "" : ` ${done}${total === undefined ? "" : ` of ${total}`}`
    const amount = percent === undefined ? counted : ` ${percent}%`
    const line = inert(`${label}${amount}`)
      .replace(/\s+/g, " ")
      .slice(0, process.stderr.columns - 2)
    process.stderr.write(`\r\u001b[2K${paintNotice.dim(`${line}…`)}`)
  }

  clear(): void {
    if (this.#shown) process.stderr.write("\r\u001b[2K")
    this.#shown = false
  }
}
