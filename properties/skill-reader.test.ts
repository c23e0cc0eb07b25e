import * as Either from "effect/Either"
import fc from "fast-check"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { toName } from "../core/catalog/skill/name.js"
import { bodyOf } from "../core/catalog/skill/read/body.js"
import { readSkill } from "../core/catalog/skill/read/read.js"
import { simpleFields } from "../core/catalog/skill/read/simple-fields.js"
import { yamlFields } from "../core/catalog/skill/read/yaml-fields.js"
import { withName } from "../core/catalog/skill/rename.js"
import { textOf } from "../core/kernel/text.js"
import { seed } from "./support/needs.js"

const token = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom("word", "Two words", "说明", "é", "😀") },
  { weight: 5, arbitrary: fc.constantFrom(..." :#'\"\\-[]{},&*!|>%@`~?<(/\t\u00a0\u0085\u2028\ufeff", ": ", " #") },
  { weight: 2, arbitrary: fc.constantFrom("true", "False", "null", "007", "1e3", "1.0", "1.0.0", ".inf", "---") },
  { weight: 1, arbitrary: fc.string({ unit: "grapheme", maxLength: 2 }) },
)
const text = fc.array(token, { minLength: 1, maxLength: 3 }).map((tokens) => tokens.join(""))
const scalar = fc.tuple(fc.constantFrom("", "", '"', "'"), text).map(([quote, inner]) => quote + inner + quote)
const below = (prefix: string) =>
  fc.array(scalar, { minLength: 1, maxLength: 3 }).map((lines) => lines.map((line) => `\n${prefix}${line}`).join(""))
const value = fc.oneof(
  scalar.map((written) => ` ${written}`),
  below("  - "),
  fc.tuple(fc.constantFrom(" |", " |-", " >", " >-", " >+", "", " word"), below("  ")).map((parts) => parts.join("")),
)
const frontmatter = fc
  .uniqueArray(fc.tuple(fc.constantFrom("name", "tags", "a-b", "x_1", "True"), value), {
    minLength: 1,
    maxLength: 3,
    selector: ([key]) => key,
  })
  .map((fields) => fields.map(([key, written]) => `${key}:${written}\n`).join(""))

it("the shortcut past the YAML parser gives the parser's answer or none", () => {
  let answered = 0
  fc.assert(
    fc.property(frontmatter, (source) => {
      const fields = simpleFields(source, 2)
      if (!fields) return
      answered++
      expect(Object.fromEntries(fields.map((field) => [field.key, field.value]))).toEqual(parse(source))
      expect(Either.getOrThrow(yamlFields(source, 2))).toMatchObject({ fields, cutOff: [] })
    }),
    { seed, numRuns: 10_000 },
  )
  expect(answered).toBeGreaterThan(500)
})

const read = (bytes: Uint8Array) =>
  Either.getOrThrow(readSkill([{ path: "SKILL.md", executable: false, bytes }], { fallbackName: "f", where: "f" }))

it("renaming changes the name and nothing else that is read", () => {
  const name = text.map(toName).filter((name) => name !== "")
  fc.assert(
    fc.property(frontmatter, name, fc.constantFrom("\n", "\r\n"), (fields, name, newline) => {
      const before = Buffer.from(`---\ndescription: d\n${fields}---\nname: body\n`.replaceAll("\n", newline))
      const after = withName(before, name)
      expect(read(after).name).toBe(name)
      expect(read(after).card.frontmatter).toEqual({ ...read(before).card.frontmatter, name })
      expect(bodyOf(textOf(after))).toBe("name: body\n")
    }),
    { seed, numRuns: 1500 },
  )
})

it("a name is its own name", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 80, size: "max" }), (text) => {
      const name = toName(text)
      expect(toName(name)).toBe(name)
      expect(name.length).toBeLessThanOrEqual(64)
    }),
    { seed, numRuns: 2000 },
  )
})
