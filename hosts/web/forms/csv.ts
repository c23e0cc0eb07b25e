import Papa from "papaparse"

export type Grid = ReadonlyArray<ReadonlyArray<string>>

export interface Table {
  readonly grid: Grid
  /** It is kept, since it hints at how the numbers are written: 1.200 between semicolons is seldom 1.2. */
  readonly delimiter: string
}

const DELIMITERS = [",", "\t", ";", "|"]

/** Every row as wide as the widest. `badRow` counts from 1, and names a row whose quotes are broken. */
export const readCsv = (text: string): Table & { badRow: number | undefined } => {
  // Papa takes one kind of line ending for a whole file.
  const { data, errors, meta } = Papa.parse<string[]>(text.replace(/\r\n?/g, "\n"), {
    skipEmptyLines: true,
    delimitersToGuess: DELIMITERS,
  })
  const width = data.reduce((widest, row) => Math.max(widest, row.length), 0)
  const broken = errors.find((error) => error.type === "Quotes")
  return {
    grid: data.map((row) => Array.from({ length: width }, (_, column) => row[column] ?? "")),
    delimiter: meta.delimiter,
    badRow: broken && (broken.row ?? 0) + 1,
  }
}

/** Without the rows that were left empty. A cell with any delimiter is quoted, so that the text reads back the same. */
export const writeCsv = ({ grid, delimiter }: Table) =>
  Papa.unparse(
    grid.filter((row) => row.some(Boolean)).map((row) => [...row]),
    { delimiter, newline: "\n", quotes: (cell: string) => DELIMITERS.some((mark) => cell.includes(mark)) },
  )
