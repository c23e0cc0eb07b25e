import { h } from "preact"
import { useState } from "preact/hooks"
import { validTextOf } from "../../../core/kernel/text.js"
import { Button } from "../ui/button.js"
import { FileButton } from "../ui/file-button.js"
import { Notice } from "../ui/notice.js"
import { Tabs } from "../ui/tabs.js"
import { reportFailure } from "../ui/toast.js"
import { type Grid, readCsv, type Table, writeCsv } from "./csv.js"
import { words } from "./text.js"

const shownRows = 100
const blank: Grid = [
  ["", ""],
  ["", ""],
  ["", ""],
]

interface Props {
  text: string
  onChange: (text: string) => void
}

const Sheet = ({ text, onChange }: Props) => {
  // The grid is kept beside the text, which has no place for empty rows.
  const [edited, setEdited] = useState<Table & { text: string }>()
  const read = edited?.text === text ? { ...edited, badRow: undefined } : readCsv(text)
  if (read.badRow) return <Notice tone="error">{words().badCsv(read.badRow)}</Notice>
  const grid = read.grid.length > 0 ? read.grid : blank
  const [headings = [], ...body] = grid

  const set = (next: Grid, delimiter = read.delimiter) => {
    const written = writeCsv({ grid: next, delimiter })
    setEdited({ text: written, grid: next, delimiter })
    onChange(written)
  }
  const pasteTable = (event: ClipboardEvent) => {
    const pasted = readCsv(event.clipboardData?.getData("text") ?? "")
    if (text !== "" || pasted.badRow || pasted.grid.length < 2) return
    event.preventDefault()
    set(pasted.grid, pasted.delimiter)
  }
  const cell = (value: string, row: number, column: number) => (
    <input
      class="input"
      aria-label={row === 0 ? words().heading(column + 1) : words().cell(row, column + 1)}
      placeholder={row === 0 ? words().heading(column + 1) : undefined}
      value={value}
      onPaste={pasteTable}
      onInput={(event) => set(grid.with(row, (grid[row] ?? []).with(column, event.currentTarget.value)))}
    />
  )
  const remover = (label: string, next: () => Grid) => (
    <Button look="quiet" icon="close" label={label} onClick={() => set(next())} />
  )
  const heading = (value: string, column: number) => (
    <th>
      <div class="row">
        {cell(value, 0, column)}
        {headings.length > 1 &&
          remover(words().removeColumn(column + 1), () => grid.map((row) => row.toSpliced(column, 1)))}
      </div>
    </th>
  )
  const line = (values: ReadonlyArray<string>, index: number) => (
    <tr>
      {values.map((value, column) => h("td", null, cell(value, index + 1, column)))}
      <td class="handle">{remover(words().removeRow(index + 1), () => grid.toSpliced(index + 1, 1))}</td>
    </tr>
  )

  return (
    <div class="stack tight">
      <div class="scrolls">
        <table class="sheet">
          <thead>
            <tr>
              {headings.map(heading)}
              <td class="handle" />
            </tr>
          </thead>
          <tbody>{body.slice(0, shownRows).map(line)}</tbody>
        </table>
      </div>
      {body.length > shownRows && <p class="muted small">{words().firstRows(shownRows, body.length)}</p>}
      <div class="row wrap">
        <Button icon="plus" disabled={body.length >= shownRows} onClick={() => set([...grid, headings.map(() => "")])}>
          {words().addRow}
        </Button>
        <Button icon="plus" onClick={() => set(grid.map((row) => [...row, ""]))}>
          {words().addColumn}
        </Button>
        <FileButton accept=".csv,.tsv,.txt" onFile={(file) => textOf(file).then(onChange, reportFailure)}>
          {words().openFile}
        </FileButton>
      </div>
    </div>
  )
}

const textOf = async (file: File) => {
  const text = validTextOf(new Uint8Array(await file.arrayBuffer()))
  if (text === undefined) throw new Error(words().notUtf8(file.name))
  return text
}

export const CsvEditor = ({ label, hint, text, onChange }: Props & { label: string; hint: string | undefined }) => {
  const [tab, setTab] = useState<"table" | "text">("table")
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      {hint && <p class="muted small">{hint}</p>}
      <Tabs
        tabs={[
          ["table", words().table],
          ["text", words().text],
        ]}
        current={tab}
        onChange={setTab}
      >
        {tab === "table" ? (
          <Sheet text={text} onChange={onChange} />
        ) : (
          <textarea
            class="input mono"
            rows={8}
            aria-label={label}
            value={text}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        )}
      </Tabs>
    </fieldset>
  )
}
