// The driver spends more on handing over a column than SQLite does on finding the row. So the long scans ask for each
// record as one text, a field to a line. Only the last field may hold a line break.
import type { Row, StoredEvent } from "../../core/ledger/store/port.js"

const fieldsOf = (text: string) => {
  let start = 0
  return {
    next: () => {
      const from = start
      start = text.indexOf("\n", from) + 1
      return text.slice(from, start - 1)
    },
    rest: () => text.slice(start),
  }
}

export const EVENT_LINES = "concat_ws(char(10), position, stream, version, type, change, hash, payload)"

export const eventOf = (text: string): StoredEvent => {
  const { next, rest } = fieldsOf(text)
  return {
    position: Number(next()),
    stream: next(),
    version: Number(next()),
    type: next(),
    change: next(),
    hash: next(),
    payload: rest(),
  }
}

export const ROW_LINES = "concat_ws(char(10), stream, key, value)"

export const rowOf = (text: string): Row => {
  const { next, rest } = fieldsOf(text)
  return { stream: next(), key: next(), value: rest() }
}
