import { expect, it } from "vitest"
import { toName, withSuffix } from "./name.js"
import { withName } from "./rename.js"

const renamed = (text, name = "new") => Buffer.from(withName(Buffer.from(text), name)).toString()

it.each([
  ["name: old\n", "name: new\n"],
  ["name:   old one  # why\n", "name:   new  # why\n"],
  ["name: 'it''s' # why\n", "name: 'new' # why\n"],
  ['"name": "a # b"\n', '"name": "new"\n'],
  ["name: c#d\n", "name: new\n"],
  ["name: >-\n  old\n  one\nx: y\n", "name: new\nx: y\n"],
  ["name:\nx: y\n", "name: new\nx: y\n"],
  ["name: # none\n", "name: new # none\n"],
  ["meta:\n  name: inner\nname: old\n", "meta:\n  name: inner\nname: new\n"],
  ["meta:\n  name: inner\n", "name: new\nmeta:\n  name: inner\n"],
  ["  name: old\nx: y\n", "  name: new\nx: y\n"],
  ["  x: y\nz: y\n", "  x: y\nname: new\nz: y\n"],
  ["stray text\nx: y\n", "stray text\nname: new\nx: y\n"],
  ["name: old\nwraps\nmy key: y\n", "name: new\nmy key: y\n"],
  ["  name: old\n  x: y\n", "  name: new\n  x: y\n"],
  ['{"m": {"name": "in"}, "name": "old"}\n', '{"m": {"name": "in"}, "name": "new"}\n'],
])("rewrites %j", (before, after) => {
  expect(renamed(`---\n${before}---\nname: body\n`)).toBe(`---\n${after}---\nname: body\n`)
  const windows = (fields) => `\ufeff--- \n${fields}---\n`.replaceAll("\n", "\r\n")
  expect(renamed(windows(before))).toBe(windows(after))
})

it("quotes a name that YAML would not read as text", () => {
  expect(renamed("---\nname: old\n---\n", "007")).toBe('---\nname: "007"\n---\n')
})

it("gives frontmatter to a file without any", () => {
  expect(renamed("\ufeffSteps\r\n")).toBe("\ufeff---\r\nname: new\r\n---\r\nSteps\r\n")
})

it("fits a suffix into 64 characters", () => {
  expect(withSuffix("pdf", 2)).toBe("pdf-2")
  expect(withSuffix(`${"a".repeat(60)}-bcd`, 10)).toBe(`${"a".repeat(60)}-10`)
  expect(toName(`a${"𠀀".repeat(40)}`)).toBe(`a${"𠀀".repeat(31)}`)
})
