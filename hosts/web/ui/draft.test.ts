import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { skillText } from "../../../properties/support/scratch.js"
import { goTo, install, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

/** Holds back the answer to the next call of an operation, until the function that it gives is called. */
const slow = async (page, operation) => {
  let release = () => {}
  const released = new Promise((resolve) => (release = resolve))
  const hold = async (route) => {
    const response = await route.fetch()
    await released
    await route.fulfill({ response })
  }
  await page.route(`**/api/v1/${operation}`, hold, { times: 1 })
  return release
}

const instruction = (page) => page.getByRole("textbox", { name: "Instruction" })

describe.runIf(needs("Chromium", chromiumPath))("typed text", () => {
  const open = withServer()
  const promptOf = async (api, pattern) => (await api.call("siteList")).find((site) => site.pattern === pattern)?.prompt
  const editSite = async (page, api, pattern) => {
    await api.call("siteAdd", { pattern, prompt: "First." })
    await goTo(page, "sites")
    await page.getByRole("listitem").filter({ hasText: pattern }).getByRole("button", { name: "Edit" }).click()
    await instruction(page).fill("Mine.")
  }

  it("stays in the editor when typed during a slow save, even of a new skill", async () => {
    const { page, api } = await open()
    await goTo(page, "skills//new")
    await page.locator(".cm-content").press("ControlOrMeta+End")
    await page.keyboard.type("One.")
    const release = await slow(page, "create")
    await page.keyboard.press("ControlOrMeta+s")
    await page.keyboard.type(" Two.")
    release()
    await sees(page, "Saved my-skill")
    await page.keyboard.type(" Three.")
    await page.getByRole("heading", { name: "my-skill", level: 1 }).waitFor()
    await press(page, "Save")
    await sees(page, "Files (1)")
    expect((await api.call("show", { name: "my-skill" })).raw).toMatch(/One\. Two\. Three\.$/)
  })

  it("stays in a dialog when typed during a slow save", async () => {
    const { page, api } = await open()
    await editSite(page, api, "slow.test")
    const release = await slow(page, "siteAdd")
    await press(page, "Save")
    await instruction(page).fill("Mine. More.")
    release()
    await sees(page, "What you typed since is not saved yet")
    await page.getByRole("listitem").getByText("Mine.", { exact: true }).waitFor()
    await press(page, "Save")
    await page.getByRole("dialog").waitFor({ state: "detached" })
    expect(await promptOf(api, "slow.test")).toBe("Mine. More.")
  })

  it("outlives Escape and a reload in the Paste tab, until it is installed", async () => {
    const { page } = await open()
    await press(page, "Import")
    await page.getByRole("tab", { name: "Paste" }).click()
    await page.getByLabel("Text of a SKILL.md").fill(skillText("pasted"))
    await page.keyboard.press("Escape")
    await page.reload()
    await press(page, "Import")
    expect(await page.getByLabel("Text of a SKILL.md").inputValue()).toBe(skillText("pasted"))
    await press(page, "Preview")
    await install(page)
    await press(page, "Import")
    await page.getByRole("tab", { name: "Paste" }).click()
    expect(await page.getByLabel("Text of a SKILL.md").inputValue()).toBe("")
  })

  it("outlives Escape and an expired sign-in in a site dialog, but not Cancel", async () => {
    const { page, api, url, link } = await open()
    const { token } = await api.call("createToken", { name: "ada", scopes: ["read", "write"] })
    await page.goto(`${url}/#token=${token}`)
    await goTo(page, "sites")
    await press(page, "Add instruction")
    await instruction(page).fill("Mine.")
    await page.keyboard.press("Escape")
    await press(page, "Add instruction")
    await sees(page, "What you typed earlier is still here")

    await api.call("revokeToken", { token: "ada" })
    await page.getByLabel("Token").fill(link)
    await press(page, "Sign in")
    expect(await instruction(page).inputValue()).toBe("Mine.")
    await press(page, "Cancel")
    await press(page, "Add instruction")
    expect(await instruction(page).inputValue()).toBe("")
  })

  it("replaces a site instruction that changed elsewhere only by choice, even if the page had not heard", async () => {
    const { page, api } = await open()
    await editSite(page, api, "both.test")
    const overtake = async (route) => {
      await api.call("siteAdd", { pattern: "both.test", prompt: "Theirs." })
      await route.continue()
    }
    await page.route("**/api/v1/siteAdd", overtake, { times: 1 })
    await press(page, "Save")
    await sees(page, "+ Theirs.")
    expect(await promptOf(api, "both.test")).toBe("Theirs.")
    await press(page, "Keep my text")
    await press(page, "Save")
    await expect.poll(() => promptOf(api, "both.test")).toBe("Mine.")
  })
})
