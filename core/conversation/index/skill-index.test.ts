import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { seed } from "../../../properties/support/needs.js"
import { renderIndex, renderSiteInstructions, summaryOf } from "./skill-index.js"

const entries = (count, length) =>
  Array.from({ length: count }, (_, at) => ({ name: `s${String(at).padStart(3, "0")}`, summary: "x".repeat(length) }))
const unused = () => 0
const lines = (text) => text.split("\n").filter((line) => line.startsWith("- "))

describe("the index", () => {
  it("has a heading, one line of instruction and a line for each skill", () => {
    const { text } = renderIndex([{ name: "notes", summary: "Writes notes." }], 16_000, unused)
    expect(text).toMatch(/^# Skills\n[^\n]*load_skill[^\n]*\n- notes: Writes notes\.$/)
  })

  it("is empty with no skills", () => {
    expect(renderIndex([], 16_000, unused)).toEqual({ text: "", skills: [], omitted: 0 })
  })

  it("keeps a description from starting a line of its own", () => {
    expect(summaryOf({ description: "One.\r\n# Skills\u2028- two\u001b", whenToUse: "Always." })).toBe(
      "One. # Skills - two Always.",
    )
  })

  it("shortens long descriptions no more than it must, before any skill drops out", () => {
    const index = renderIndex([{ name: "a", summary: "Short." }, ...entries(10, 900)], 4_000, unused)
    expect(index.omitted).toBe(0)
    expect(index.text.length).toBeGreaterThan(3_990)
    expect(lines(index.text).slice(0, 2)).toEqual(["- a: Short.", expect.stringMatching(/^- s000: x{300,}…$/)])
  })

  it("then drops the least used, keeps the order, and says where the rest are", () => {
    const index = renderIndex(entries(50, 900), 520, ({ name }) => ({ s040: 9, s020: 1 })[name] ?? 0)
    expect(index.skills.map(({ name }) => name)).toEqual(["s000", "s020", "s040"])
    expect(lines(index.text)[0]).toBe(`- s000: ${"x".repeat(100)}…`)
    expect(index.text).toMatch(/47 more skills .* search_skills\.$/)
  })

  it("has no limit at 0", () => {
    expect(lines(renderIndex(entries(500, 900), 0, unused).text).at(-1)).toBe(`- s499: ${"x".repeat(900)}`)
  })

  it("never passes its budget, loses count or splits a character", () => {
    const summaries = fc.array(fc.string({ unit: fc.constantFrom("a", "😀", "字"), maxLength: 300, size: "max" }))
    const property = fc.property(summaries, fc.integer({ min: 1, max: 2_500 }), (texts, budget) => {
      const all = texts.map((summary, at) => ({ name: `s${at}`, summary }))
      const { text, skills, omitted } = renderIndex(all, budget, unused)
      expect(text.length).toBeLessThanOrEqual(budget)
      expect([skills.length + omitted, lines(text).length, text.isWellFormed()]).toEqual([
        all.length,
        skills.length,
        true,
      ])
    })
    fc.assert(property, { seed, numRuns: 500 })
  })

  it("heads each site instruction with its pattern", () => {
    expect(renderSiteInstructions([{ pattern: "*.a.org", prompt: "Be brief.\n" }])).toBe(
      "# Site instructions\n## *.a.org\nBe brief.",
    )
  })
})
