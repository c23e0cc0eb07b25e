import { readdirSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { memoryStore } from "../adapters/memory/store.js"
import { type OpenSkillbook, openSkillbook } from "../hosts/embed/node.js"
import prompts from "./fixtures/search-prompts.json" with { type: "json" }
import labelled from "./fixtures/search-queries.json" with { type: "json" }
import { corpus, needs } from "./support/needs.js"

describe.runIf(needs("SKILLBOOK_CORPUS", corpus))("on the corpus", () => {
  let book: OpenSkillbook
  beforeAll(async () => {
    book = await openSkillbook({ store: memoryStore() })
    for (const file of readdirSync(corpus).filter((name) => name.endsWith(".zip")))
      await book.add({ source: join(corpus, file), all: true, scripts: "keep", onConflict: "rename" })
  })
  afterAll(() => book.close())

  it("the index fits its budget, and search reaches each skill that it leaves out", async () => {
    const { text, skills, omitted } = await book.index()
    const all = (await book.index({ budget: 0 })).skills
    expect(text.length).toBeLessThanOrEqual(16_000)
    expect([skills.length > 100, skills.length + omitted]).toEqual([true, all.length])
    for (const { name } of all) expect((await book.search({ query: name }))[0].name).toBe(name)
  })

  it("plain words find the right skill in the top five, nine times in ten", async () => {
    const missed = []
    for (const { query, answers } of labelled.queries) {
      const found = (await book.search({ query, limit: 5 })).map(({ name }) => name)
      if (!found.some((name) => answers.includes(name))) missed.push(`${query}: ${found}`)
    }
    // Those that miss share few words or none with their skill, as "blind users" does with "screen reader".
    expect(missed.length, missed.join("\n")).toBeLessThanOrEqual(labelled.queries.length / 10)
  })

  it("a whole request finds its skill first seven times in ten, and in the top five nine times", async () => {
    const ranks = []
    for (const { prompt, skill } of prompts.heldOut)
      ranks.push((await book.search({ query: prompt, limit: 5 })).findIndex(({ name }) => name === skill))
    expect(ranks.filter((rank) => rank === 0).length / ranks.length).toBeGreaterThanOrEqual(0.7)
    expect(ranks.filter((rank) => rank >= 0).length / ranks.length).toBeGreaterThanOrEqual(0.9)
  })

  it.each([
    ["make my SQL queries faster", /sql/],
    ["kuberntes", /k8s|helm|gitops/],
    ["terraf", /terraform/],
    ["/tdd-cycle", /^tdd-cycle$/],
    ["engineering:standup", /standup/],
  ])("%s finds its skill first", async (query, name) => {
    expect((await book.search({ query, all: true }))[0].name).toMatch(name)
  })

  it("a link out of a skill's folder can be read", async () => {
    expect((await book.readFile({ name: "engineering:standup", path: "../../CONNECTORS.md" })).content).toMatch(
      /^# Connectors/,
    )
  })

  it("every command runs", async () => {
    const { commands } = await book.commands()
    expect(commands.length).toBeGreaterThan(400)
    for (const { command } of commands)
      expect((await book.command({ line: `${command} xyzzy` })).blocks[0].text).toContain("xyzzy")
  })
})
