import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { skillText } from "../../../properties/support/scratch.js"
import { goTo, press, sees } from "../app.fixture.js"
import { withBrowser } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath))("a refusal's remedies in the web app", () => {
  const open = withBrowser()

  it.each(["server", "Dexie"])("lead to their screen, on %s", async (backend) => {
    const { page } = await open(backend)
    await goTo(page, "skills/none")
    await page.getByRole("button", { name: "See the skills" }).waitFor()
    expect(await page.getByRole("alert").innerText()).not.toMatch(/skillbook |--/)
    await press(page, "See the skills")
    await page.waitForURL(/#\/skills$/)
  })

  it("come with a reason in the user's language, and include trying again after passing trouble", async () => {
    const { page, api } = await open("server", { locale: "zh-CN" })
    await api.call("create", { text: skillText("my-skill") })
    await goTo(page, "sites")
    await page.getByRole("main").getByRole("button", { name: /^添加/ }).first().click()
    await page.getByRole("dialog").waitFor()
    for (const box of await page.getByRole("dialog").getByRole("textbox").all()) await box.fill("a.test")
    await page.route("**/api/v1/siteAdd", (route) => route.abort(), { times: 1 })
    await press(page, "保存")
    await sees(page, "服务器没有响应")
    await press(page, "重试")
    await expect.poll(() => api.call("siteList")).toMatchObject([{ pattern: "a.test" }])

    await goTo(page, "skills//new")
    await page.locator(".cm-content").press("ControlOrMeta+s")
    expect(await page.getByRole("alert").innerText()).toBe("“my-skill”已被占用，请换一个。")
  })

  it("repeat the request or make a change, and are left out where the app can do neither", async () => {
    const { page, api } = await open("server")
    await api.call("create", { text: skillText("notes") })
    const sent = []
    const remedies = [
      { purpose: "keep the scripts", input: { scripts: "keep" } },
      { purpose: "switch it off", operation: "disable", input: { name: "notes" } },
      { purpose: "write it", operation: "link", input: { names: ["notes"] } },
      { purpose: "take another branch", input: { ref: null } },
    ]
    await page.route("**/api/v1/add", (route) => {
      sent.push(route.request().postDataJSON())
      return route.fulfill({ status: 400, json: { error: { code: "invalid-input", message: "Refused", remedies } } })
    })
    await goTo(page, "skills")
    await press(page, "Import")
    await page.getByRole("dialog").getByRole("tab").nth(1).click()
    await page.getByRole("dialog").getByRole("textbox").first().fill("owner/repo")
    await page.keyboard.press("Enter")
    await sees(page, "Refused")
    expect(await page.getByRole("alert").getByRole("button").allInnerTexts()).toEqual([
      "Keep the scripts",
      "Disable it",
    ])
    await press(page, "Keep the scripts")
    await expect.poll(() => sent).toEqual([sent[0], { ...sent[0], scripts: "keep" }])
    await press(page, "Disable it")
    await expect.poll(() => api.call("list")).toMatchObject([{ enabled: false }])
  })
})
