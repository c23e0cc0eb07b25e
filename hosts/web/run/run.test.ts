import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { root } from "../../../properties/support/cli.js"
import { needs, onPath } from "../../../properties/support/needs.js"
import { scratch } from "../../../properties/support/scratch.js"
import { chooseFile, findings, goTo, press, sees } from "../app.fixture.js"
import { withBrowser } from "../browser.fixture.js"

/** Adds and trusts a skill that answers with its input, and goes to its form. */
const echo = async ({ api, page }, name, manifest) => {
  const id = `test/${name}`
  const source = scratch({
    "skills.manifest.json": JSON.stringify({ id, version: "1.0.0", entry: "index.mjs", ...manifest }),
    "index.mjs": "export const handle = (input) => input",
  })
  await api.call("add", { source, scripts: "keep" })
  await api.call("trust", { id })
  await goTo(page, `run/${encodeURIComponent(id)}`)
  await page.getByRole("heading", { name: id }).waitFor()
  await sees(page, "Ready")
}

describe.runIf(needs("Chromium", chromiumPath))("running a skill in the web app", () => {
  const open = withBrowser()

  it.runIf(needs("python3", onPath("python3")))(
    "trusts one example, chains it to the other and draws the chart",
    async () => {
      const { page, api } = await open("server")
      for (const name of ["csv-stats", "bar-chart"])
        await api.call("add", { source: join(root, "docs/examples", name), scripts: "keep" })
      await api.call("trust", { id: "demo/bar-chart" })
      await goTo(page, "run/demo%2Fcsv-stats")
      await press(page, "Review and trust")
      await sees(page, /^Confined by/)
      await press(page, "Trust")

      await chooseFile(page, "sales.csv", "\uFEFFnorth,south\r\n10,20\r\n14,0\r\n")
      await page.getByLabel("Row 2, column 2").fill("30")
      await page.getByLabel("Then pass the result to").selectOption("demo/bar-chart")
      await press(page, "Run")
      await page.waitForFunction(() => {
        const canvas = document.querySelector("canvas")
        return canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
      })
      expect(await findings(page)).toEqual([])
      await page.getByRole("tab", { name: "Data" }).click()
      const { data } = JSON.parse(await page.locator("pre").innerText())
      expect(data.find(({ name }) => name === "mean")).toMatchObject({ x: ["north", "south"], y: [12, 25] })
    },
  )

  it("keeps what was typed for a skill while another is open", async () => {
    const app = await open("server")
    const schema = { input: { type: "object", properties: { note: { type: "string" } } } }
    await echo(app, "first", { schema })
    await app.page.getByLabel("note").fill("Mine.")
    await echo(app, "second", { schema })
    expect(await app.page.getByLabel("note").inputValue()).toBe("")
    await goTo(app.page, "run/test%2Ffirst")
    await sees(app.page, "What you typed earlier")
    expect(await app.page.getByLabel("note").inputValue()).toBe("Mine.")
  })

  it("holds up a chain whose step was switched off, and keeps a table's semicolons", async () => {
    const { page, api } = await open("server")
    await echo({ page, api }, "step", {})
    await echo({ page, api }, "table", { input_format: "csv", output_format: "text" })
    await page.getByLabel("Then pass the result to").selectOption("test/step")
    await api.call("disable", { name: "test/step" })
    await sees(page, "test/step cannot run now (Off)")
    expect(await page.getByRole("button", { name: "Run" }).isDisabled()).toBe(true)
    await page.getByLabel("Then pass the result to").selectOption("")

    await chooseFile(page, "sales.csv", "name;sum\na;1.200\nb;3")
    await page.getByLabel("Row 2, column 2").fill("4,5")
    await press(page, "Run")
    expect(await page.locator(".outcome pre").textContent()).toBe('name;sum\na;1.200\nb;"4,5"')
  })

  it("runs a skill with scopes only once authorized, on typed input", async () => {
    const app = await open("server")
    const properties = { count: { type: "integer" }, loud: { type: "boolean" }, note: { type: "string" } }
    await echo(app, "scoped", {
      schema: { input: { type: "object", properties } },
      authorization: { scopes: ["media:read"] },
    })
    await app.page.getByLabel("count").fill("3")
    await app.page.getByLabel("loud").selectOption("No")
    expect(await app.page.getByRole("button", { name: "Run" }).isDisabled()).toBe(true)
    await press(app.page, "Authorize")
    await press(app.page, "Run")
    expect(JSON.parse(await app.page.locator("pre").innerText())).toEqual({ count: 3, loud: false })
    expect(await app.api.call("listTokens")).toMatchObject([{ scopes: ["invoke", "media:read"] }])
  })

  it("shows each format in its own view, fetched only then", async () => {
    const app = await open("server")
    const fetched = []
    app.page.on("request", (request) => fetched.push(request.url()))
    for (const [format, text, selector, shown, chunk] of [
      ["csv", 'a,b\n1,"x, y"', "td:last-child", "x, y", "table-view"],
      ["markdown", "**bold**", ".prose strong", "bold", "markdown"],
      ["latex", "$$\\frac{1}{2}$$", "math mfrac", "12", "latex-view"],
      ["mathml", '<math><msqrt href="/"><mn>2</mn></msqrt></math>', "msqrt:not([href])", "2", "mathml-view"],
    ]) {
      await echo(app, format, { input_format: "text", output_format: format })
      await app.page.getByLabel("Input").fill(text)
      const hasView = () => fetched.some((url) => url.includes(`/${chunk}-`))
      expect(hasView()).toBe(false)
      await press(app.page, "Run")
      expect(await app.page.locator(selector).textContent()).toBe(shown)
      expect(hasView()).toBe(true)
    }
  })
})
