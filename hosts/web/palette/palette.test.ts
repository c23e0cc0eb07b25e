import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { postSkill, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath))("the palette", () => {
  const open = withServer()
  const permissions = ["clipboard-read", "clipboard-write"]

  it("finds /plugin:name, keeps pasted lines, asks for the page, and holds its buttons still", async () => {
    const { page, api } = await open({ permissions })
    const source = scratch({
      ".claude-plugin/plugin.json": '{"name": "kit"}',
      "skills/quote/SKILL.md": skillText("quote", "[{{PAGE_URL}}] [{{SELECTION}}] [$ARGUMENTS]"),
    })
    await api.call("add", { source })
    await page.keyboard.press("/")
    const box = page.getByRole("combobox", { name: "Find a command" })
    await box.fill("/kit:none")
    await sees(page, "Nothing matches")
    await box.fill("/kit:qu")
    await page.getByRole("option", { name: /^\/quote/ }).waitFor()
    await box.fill("/kit:quote ")
    await page.evaluate(() => navigator.clipboard.writeText("one\ntwo"))
    await box.press("ControlOrMeta+v")
    await page.getByLabel("Selected text").fill("three\nfour")
    expect(await page.getByLabel(/^Page/).count()).toBe(1)
    await page.keyboard.press("Enter")
    expect(await page.locator("dialog pre").textContent()).toBe("[] [three\nfour] [one\ntwo]\n")

    const change = page.getByRole("button", { name: "Change" })
    const before = await change.boundingBox()
    await press(page, "Copy prompt")
    await sees(page, "Copied")
    expect(await change.boundingBox()).toEqual(before)
  })

  it("names a wrong value by its label", async () => {
    const { page, api } = await open()
    await api.call("create", { text: postSkill })
    await page.keyboard.press("/")
    await page.getByRole("option", { name: /^\/post/ }).click()
    await page.getByLabel("Topic").fill(" ")
    await page.getByLabel("Link").fill("ftp://example.com")
    await press(page, "Compose prompt")
    expect(await page.getByRole("alert").innerText()).toMatch(/^“Topic” needs a value\. “Link” needs an address/)
  })
})
