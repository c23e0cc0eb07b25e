import { h } from "preact"
import { useMemo, useState } from "preact/hooks"
import { type Grid, readCsv } from "../forms/csv.js"
import { Button } from "../ui/button.js"
import { Notice } from "../ui/notice.js"
import { Scrolls } from "../ui/plain.js"
import { common } from "../ui/text.js"
import { words } from "./text.js"

const page = 200

const cellOf = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""))

const gridOf = (data: ReadonlyArray<unknown>): Grid => {
  if (data.every(Array.isArray)) return data.map((row) => row.map(cellOf))
  const records = data.map((record) => new Map(Object.entries(record ?? {})))
  const columns = [...new Set(records.flatMap((record) => [...record.keys()]))]
  return [columns, ...records.map((record) => columns.map((column) => cellOf(record.get(column))))]
}

const Table = ({ grid: [headings = [], ...rows] }: { grid: Grid }) => {
  const [limit, setLimit] = useState(page)
  const shown = rows.slice(0, limit)
  const numeric = headings.map((_, column) => shown.every((row) => !Number.isNaN(Number(row[column] ?? ""))))
  const line = (tag: string, cells: ReadonlyArray<string>) =>
    h("tr", null, ...cells.map((cell, column) => h(tag, { class: numeric[column] ? "number" : undefined }, cell)))
  return (
    <Scrolls>
      <table>
        <thead>{line("th", headings)}</thead>
        <tbody>{shown.map((row) => line("td", row))}</tbody>
      </table>
      {rows.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + page)}>
          {common().showMore}
        </Button>
      )}
    </Scrolls>
  )
}

/** CSV text, a list of rows or a list of records. */
export const TableView = ({ data }: { data: string | ReadonlyArray<unknown> }) => {
  const { grid, badRow } = useMemo(
    () => (typeof data === "string" ? readCsv(data) : { grid: gridOf(data), badRow: undefined }),
    [data],
  )
  return badRow ? <Notice tone="error">{words().badCsv(badRow)}</Notice> : <Table grid={grid} />
}
