import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { goTo, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath))("use, in the web app", () => {
  const open = withServer()

  it("finds a thread by a skill from before its reset, and says when nothing matches", async () => {
    const { page, api } = await open()
    await api.call("create", { text: skillText("pdf") })
    await api.call("load", { name: "pdf", thread: "chat" })
    await api.call("threadReset", { thread: "chat" })
    await goTo(page, "threads")
    await page.getByLabel("Search threads").fill("nonesuch")
    await sees(page, "Nothing matches")
    await page.getByLabel("Search threads").fill("pdf")
    await page.getByRole("link", { name: /^chat/ }).waitFor()
  })

  it("shows costs that add up to the index, and calls unused only what a model could have used", async () => {
    const { page, api } = await open()
    const long = (n) => [
      `s${n}/SKILL.md`,
      `---\nname: ${"s".repeat(60)}${n}\ndescription: ${"word ".repeat(60)}\n---\nText.`,
    ]
    await api.call("add", {
      source: scratch(Object.fromEntries(Array.from({ length: 99 }, (_, n) => long(n)))),
      all: true,
    })
    const kit = scratch({ ".claude-plugin/plugin.json": '{"name": "kit"}', "commands/go.md": "Go." })
    await api.call("add", { source: kit })
    await api.call("create", { text: skillText("off") })
    await api.call("disable", { name: "off" })
    await api.call("load", { name: `${"s".repeat(60)}0`, thread: "other" })
    await goTo(page, "usage")
    await sees(page, "The index is full")
    while (await page.getByRole("button", { name: "Show more" }).count()) await press(page, "Show more")
    const costs = await page.locator("tbody td:nth-child(3)").allInnerTexts()
    const { text, omitted } = await api.call("index", {})
    const entries = text.split("\n").filter((line) => line.startsWith("- "))
    expect(costs.reduce((sum, cost) => sum + (Number(cost) || 0), 0)).toBe(entries.join("\n").length + 1)
    expect(costs.filter((cost) => cost === "Not listed")).toHaveLength(omitted)
    expect(await page.locator("dl > div", { hasText: "Unused" }).locator("dd").innerText()).toBe("98")
    await sees(page, /^http \d$/)
  })
})
