import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { scratch } from "../../../properties/support/scratch.js"
import { goTo, kit, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath))("a copy of a plugin's asset", () => {
  const open = withServer()
  const withKit = async (screen) => {
    const { page, api } = await open()
    await api.call("add", { source: join(scratch({ "kit.zip": kit }), "kit.zip"), onConflict: "skip" })
    await goTo(page, screen)
    const save = async () => {
      await press(page, "Save")
      await page.getByRole("dialog").waitFor({ state: "detached" })
    }
    return { page, api, save }
  }

  it("is made of a preset only on Save, under a free id", async () => {
    const { page, api, save } = await withKit("presets")
    const ids = async () => (await api.call("presetList")).map(({ id }) => id)
    await press(page, "Copy to edit")
    await press(page, "Cancel")
    expect(await ids()).toEqual(["kit:deep"])
    for (const id of ["deep", "deep-2"]) {
      await press(page, "Copy to edit")
      await save()
      await page.getByRole("definition").getByText(id, { exact: true }).waitFor()
    }
    expect(await ids()).toEqual(["deep", "deep-2", "kit:deep"])
  })

  it("says that the original instruction applies, and can get another pattern with a real colon", async () => {
    const { page, api, save } = await withKit("sites")
    await press(page, "Copy to edit")
    await sees(page, "The original still applies while the plugin kit is on")
    await page.getByRole("textbox", { name: "Instruction" }).fill("Mine.")
    await save()
    await press(page, "Edit *.example.com")
    await page.getByLabel("Pattern").fill("wiki.test/Talk:Main")
    await press(page, "Match a real colon")
    await save()
    const own = async () => (await api.call("siteList")).filter(({ plugin }) => !plugin).map(({ id }) => id)
    expect(await own()).toEqual(["wiki.test/Talk\\:Main"])
    const applies = async (path) =>
      (await api.call("index", { url: `https://wiki.test/${path}` })).text.includes("Mine.")
    expect([await applies("Talk:Main"), await applies("Talkative")]).toEqual([true, false])
    await api.call("undo", {})
    expect(await own()).toEqual(["*.example.com"])
  })
})
