import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { findings, goTo, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

const rowOf = (page, text) => page.locator(".moment").filter({ hasText: text }).first()
const click = (row, name) => row.getByRole("button", { name, exact: true }).click()

describe.runIf(needs("Chromium", chromiumPath))("History", () => {
  const open = withServer()

  it("names a row that is in the way until it is undone, and marks undos in one skill's history", async () => {
    const { page, api } = await open()
    await api.call("create", { text: skillText("pdf", "First.") })
    await api.call("edit", { name: "pdf", text: skillText("pdf", "Second.") })
    await goTo(page, "history?name=pdf")
    const [created, edited] = [rowOf(page, "Created pdf"), rowOf(page, /Edited pdf.*#2/)]
    await click(created, "Undo")
    expect(await created.getByRole("alert").locator("li").allInnerTexts()).toEqual([expect.stringMatching(/^#?2 /)])
    await click(edited, "Undo")
    await edited.getByText("Undone").waitFor()
    await rowOf(page, "#3").locator(".badge", { hasText: "Undo" }).waitFor()
    await page.getByRole("alert").waitFor({ state: "detached" })
  })

  it("offers no Undo for a purge, and shows a site instruction's diff", async () => {
    const { page, api } = await open()
    await api.call("create", { text: skillText("secret") })
    await api.call("remove", { name: "secret" })
    await api.call("purge", { name: "secret" })
    for (const prompt of ["Old.", "New."]) await api.call("siteAdd", { pattern: "example.com", prompt })
    await goTo(page, "history")
    const purged = rowOf(page, "Cannot be undone")
    await purged.getByText(/Purged.*secret/).waitFor()
    expect(await purged.getByRole("button").allInnerTexts()).toEqual(["Details", "Library before"])
    await click(rowOf(page, "Replaced the site instruction"), "Details")
    await sees(page, "+ New.")
    expect(await page.locator("del, ins").allInnerTexts()).toEqual(["- Old.", "+ New."])
  })

  it("keeps a large import's details short", async () => {
    const { page, api } = await open()
    const files = Array.from({ length: 40 }, (_, n) => [`s${n}/SKILL.md`, skillText(`s${n}`, "Line.\n".repeat(200))])
    await api.call("add", { source: scratch(Object.fromEntries(files)), all: true })
    await goTo(page, "history")
    const row = rowOf(page, "40 skills")
    await click(row, "Details")
    await row.locator("summary").first().waitFor()
    expect((await row.boundingBox()).height).toBeLessThan(1000)
    expect(await findings(page)).toEqual([])
  })

  it("opens the library before a change, at an address, with a plugin's skill and its way back", async () => {
    const { page, api } = await open()
    const source = scratch({
      ".claude-plugin/plugin.json": '{"name": "kit"}',
      "skills/notes/SKILL.md": skillText("notes", "As it was."),
    })
    await api.call("add", { source })
    await api.call("pluginRemove", { id: "kit" })
    const [{ start }] = await api.call("log", { library: true, limit: 1 })
    await goTo(page, "history")
    await click(rowOf(page, `#${start}`), "Library before")
    await page.getByRole("slider").press("Home")
    await page.waitForURL(/#\/history\/0$/)
    await page.getByRole("slider").fill(String(start - 1))
    await page.getByRole("searchbox").fill("nonesuch")
    await sees(page, "Nothing matches")
    await page.getByRole("searchbox").fill("notes")
    await page.getByRole("link", { name: /^notes/ }).click()
    expect(page.url()).toContain(`#/history/${start - 1}?skill=notes`)
    await page.reload()
    await sees(page, "As it was.")
    await press(page, "Plugin’s history")
    await click(rowOf(page, `#${start}`), "Undo")
    await sees(page, /^Undone/)
    expect((await api.call("show", { name: "notes" })).body).toBe("As it was.\n")
  })
})
