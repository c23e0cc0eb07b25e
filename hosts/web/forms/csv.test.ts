import { expect, it } from "vitest"
import { readCsv, writeCsv } from "./csv.js"

const grid = [
  ["name", "note"],
  ["a", "x, y"],
  ["b", ""],
]

it.each([
  ["commas", 'name,note\na,"x, y"\nb,\n'],
  ["a byte order mark and CRLF", '\uFEFFname,note\r\na,"x, y"\r\nb\r\n\r\n'],
  ["mixed line endings", 'name,note\r\na,"x, y"\nb,\r\n'],
  ["semicolons", "name;note\na;x, y\nb;"],
  ["tabs, as pasted from a spreadsheet", "name\tnote\na\tx, y\nb\t"],
])("reads a table with %s", (_, text) => expect(readCsv(text)).toMatchObject({ grid, badRow: undefined }))

it("names the row of an open quotation mark", () => expect(readCsv('a,b\n1,2\n3,"4\n').badRow).toBe(3))

it("writes what it read, without empty rows", () =>
  expect(writeCsv({ grid: [...grid, ["", ""]], delimiter: "," })).toBe('name,note\na,"x, y"\nb,'))

it.each(["a;b\n1.200;2", "a\tb\n1\t2", 'a;b\n"1,5";"2,5"', "a,a\n1,2"])("writes %j back as it was", (text) =>
  expect(writeCsv(readCsv(text))).toBe(text),
)
