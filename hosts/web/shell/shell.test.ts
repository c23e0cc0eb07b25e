import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { skillText } from "../../../properties/support/scratch.js"
import { findings, goTo, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath))("the shell", () => {
  const open = withServer()

  it("has a menu on a phone, in which every place has its name in view", async () => {
    const { page } = await open({ viewport: { width: 320, height: 568 } })
    const places = page.getByRole("navigation").locator(".place")
    await press(page, "Menu")
    await places.first().waitFor()
    const labels = await places.evaluateAll((all) =>
      all.map((place) => ({
        legible: place.textContent !== "" && Number.parseFloat(getComputedStyle(place).fontSize) >= 12,
        inView: place.scrollWidth <= place.clientWidth && place.getBoundingClientRect().bottom <= innerHeight,
      })),
    )
    expect(labels).toEqual(labels.map(() => ({ legible: true, inView: true })))
    expect(await findings(page)).toEqual([])
    await page.getByRole("link", { name: "Sites" }).click()
    await sees(page, "No site instructions yet")
    expect(await page.getByRole("navigation").count()).toBe(0)
  })

  it("says why a sign-in link does not work", async () => {
    const { page, api, url, link } = await open()
    const { token } = await api.call("createToken", { name: "ada", scopes: ["read"] })
    await api.call("revokeToken", { token: "ada" })
    const reasons = [
      [link.slice(0, -5), "The link may be cut short"],
      [`${url}/#token=${token}`, "The sign-in was revoked."],
      [`${link.slice(0, -5)}…`, "The link may be cut short"],
    ]
    for (const [address, reason] of reasons) {
      await page.goto(address)
      await page.locator(".sign-in").getByRole("alert").getByText(reason).waitFor()
    }
    await page.goto(link)
    await page.getByRole("heading", { name: "Skills", exact: true }).waitFor()
  })

  it("follows a skill back to its old name when a rename is undone", async () => {
    const { page, api } = await open()
    await api.call("create", { text: skillText("before") })
    await goTo(page, "skills/before/edit")
    await page.locator(".cm-content").press("ControlOrMeta+a")
    await page.keyboard.insertText(skillText("after"))
    await press(page, "Save")
    await sees(page, "Files (1)")
    await press(page, "Undo")
    await page.getByRole("heading", { name: "before", level: 2 }).waitFor()
    expect(page.url()).toMatch(/#\/skills\/before$/)
  })

  it.each(["its button", "coming back"])("loads an editor that failed to load, by %s", async (way) => {
    const { page } = await open()
    await page.route("**/edit-screen-*.js", (route) => route.abort(), { times: 1 })
    await press(page, "New skill")
    await sees(page, "could not be loaded")
    if (way === "coming back") await page.getByRole("link", { name: "Skills" }).click()
    await press(page, way === "its button" ? "Try again" : "New skill")
    expect(await page.locator(".cm-content").innerText()).toContain("name: my-skill")
  })
})
