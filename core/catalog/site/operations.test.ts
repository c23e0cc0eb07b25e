import { expect, it } from "vitest"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"

const names = (found) => found.map(({ name }) => name)
const scoped = (name, more = "") => skillText(name, "Go.", `panelot:\n  sites: ['*.example.com']\n${more}`)

it("puts a site's skills in the index, and suggests those that ask, only on its pages", async () => {
  const book = await openLibrary()
  for (const text of [skillText("any"), scoped("post", "  auto_suggest: true\n"), scoped("quiet")])
    await book.create({ text })
  const [here, away] = ["https://www.example.com/a", "https://evil-example.com"]
  expect(names((await book.index({ url: here })).skills)).toEqual(["any", "post", "quiet"])
  expect(names((await book.index({ url: away })).skills)).toEqual(["any"])
  expect(await book.index()).toMatchObject({ skills: [{ name: "any" }], omitted: 0 })
  expect([names(await book.suggest({ url: here })), await book.suggest({ url: away })]).toEqual([["post"], []])
  expect([names(await book.search({ query: "post" })), await book.search({ query: "post", url: away })]).toEqual([
    ["post"],
    [],
  ])
  await book.disable({ name: "post" })
  expect([await book.suggest({ url: here }), await book.search({ query: "post" })]).toEqual([[], []])
  expect(names(await book.search({ query: "post", all: true }))).toEqual(["post"])
})

it("puts the page's instructions before the index, outside its budget", async () => {
  const book = await openLibrary()
  await book.siteAdd({ pattern: "www.example.com/docs/*", prompt: "Cite.\r\nAlways.\r\n" })
  await book.siteAdd({ pattern: "*.example.com", prompt: "Be brief." })
  const url = "www.example.com/docs/a"
  const sites = "# Site instructions\n## *.example.com\nBe brief.\n\n## www.example.com/docs/*\nCite.\nAlways."
  expect((await book.index({ url })).text).toBe(sites)
  await book.create({ text: skillText("any") })
  const { text } = await book.index()
  expect((await book.index({ url, budget: text.length })).text).toBe(`${sites}\n\n${text}`)
})

it("keeps one instruction for a pattern, however it is spelled", async () => {
  const book = await openLibrary()
  const add = async (pattern, prompt) => (await book.siteAdd({ pattern, prompt })).status
  expect([await add("a.org", "One"), await add(" A.org. ", "One"), await add("A.ORG/*", "Two")]).toEqual([
    "added",
    "unchanged",
    "replaced",
  ])
  await book.siteCopy({ id: "a.org", pattern: "b.org" })
  await expect(book.siteCopy({ id: "a.org", pattern: "b.org" })).rejects.toMatchObject({ code: "name-taken" })
  await book.siteRemove({ id: "A.org" })
  expect(await book.siteList()).toMatchObject([{ pattern: "b.org", prompt: "Two", plugin: null }])
  await expect(book.siteRemove({ id: "a.org" })).rejects.toThrow('Did you mean "b.org"')
})

it.each([
  ["a.org/(a+)+", "Hi", "invalid-pattern"],
  ["a.org", " \n", "invalid-input"],
  ["a.org", "x".repeat(32_001), "too-large"],
])("refuses a bad instruction for %s, naming it", async (pattern, prompt, code) => {
  const book = await openLibrary()
  await expect(book.siteAdd({ pattern, prompt })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(pattern),
  })
  expect(await book.siteList()).toEqual([])
})
