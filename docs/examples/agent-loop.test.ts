import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { openLibrary } from "../../properties/support/library.js"
import { skillText } from "../../properties/support/scratch.js"
import { answer } from "./agent-loop.mjs"

it("lets a model find a skill, load it once and read its file, and replays what it was given", async () => {
  const book = await openLibrary()
  await book.create({ text: skillText("invoices", "Follow terms.md.") })
  await book.edit({ name: "invoices", path: "terms.md", text: "Thirty days." })
  const script = [
    ["search_skills", { query: "chase an invoice" }],
    ["load_skill", { name: "invoice" }],
    ["load_skill", { skill: "invoices" }],
    ["load_skill", { name: "invoices" }],
    ["load_skill", { name: "invoices" }],
    ["read_skill_file", { name: "invoices", path: "terms.md" }],
  ]
  const model = async ({ system, tools, messages }) => {
    expect(system).toContain("- invoices: ")
    expect(tools[0]).toMatchObject({ name: "load_skill", inputSchema: { type: "object", required: ["name"] } })
    const [name, input] = script.shift() ?? []
    return { text: messages.at(-1).text, toolCalls: name ? [{ id: name, name, input }] : [] }
  }

  const messages = [{ role: "user", text: "When is it due?" }]
  expect(await answer(book, model, "chat", messages)).toBe("Thirty days.")
  const results = messages.filter(({ role }) => role === "tool")
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true, false, false, false])
  expect([results[1].text, results[4].text]).toEqual([
    expect.stringContaining("Did you mean"),
    expect.stringContaining("already loaded"),
  ])
  expect((await book.threadShow({ thread: "chat" })).entries).toMatchObject([
    { type: "index" },
    { text: results[3].text },
  ])

  await book.thread("chat").reset()
  expect(await book.thread("chat").callTool("load_skill", { name: "invoices" })).toMatchObject({
    text: results[3].text,
  })
})

it("is the loop that the manual shows", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8")
  expect(read("../embedding.md")).toContain(read("./agent-loop.mjs").replace(/^.*\*\/\n/s, ""))
})
