import { randomBytes } from "node:crypto"
import { readFileSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { needs } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { chooseFile, install, offer, press, sees } from "../app.fixture.js"
import { withBrowser } from "../browser.fixture.js"

const backUp = async (page) => {
  await press(page, "Settings")
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download a backup")])
  await press(page, "Close")
  return readFileSync(await download.path())
}

describe.runIf(needs("Chromium", chromiumPath))("a backup in the web app", () => {
  const open = withBrowser()

  it("replaces a browser's used library only if it is sound, and the library can be emptied", async () => {
    const { page, newTab } = await open("Dexie")
    await page.evaluate(() => {
      navigator.storage.persist = async () => Object.assign(window, { asked: true }).asked
    })
    await offer(page, "a.md", skillText("first"))
    await install(page)
    await page.waitForFunction(() => window.asked)
    const backup = await backUp(page)
    await offer(page, "b.md", skillText("second"))
    await install(page)
    const other = await newTab()
    await sees(other, "2 skills, 2 on")

    await press(page, "Settings")
    await chooseFile(page, "cut.backup", backup.subarray(0, -9))
    await page.getByRole("alert").getByText("cut.backup").waitFor()
    await chooseFile(page, "whole.backup", backup)
    await sees(page, "Replacing it with whole.backup erases")
    await sees(other, "2 skills, 2 on")
    await press(page, "Replace the library")
    await sees(page, "The backup is restored")
    await sees(other, "1 skill, 1 on")

    await press(page, "Empty the library")
    await press(page, "Erase everything")
    await sees(other, "No skills yet")
    await offer(other, "c.md", skillText("third"))
    await install(other)
    await sees(page, "1 skill, 1 on")
  })

  it("restores on a server what is too large for one request, with progress", async () => {
    const [from, to] = [await open("server"), await open("server")]
    const assets = Array.from({ length: 3 }, (_, n) => [`${n}.bin`, randomBytes(4_700_000)])
    await from.api.call("add", { source: scratch({ "SKILL.md": skillText("big"), ...Object.fromEntries(assets) }) })
    const backup = await backUp(from.page)
    expect(backup.length).toBeGreaterThan(14_000_000)
    await press(to.page, "Settings")
    await Promise.all([to.page.getByRole("progressbar").waitFor(), chooseFile(to.page, "big.backup", backup)])
    await sees(to.page, "The backup is restored")
    expect(await to.api.call("list")).toEqual(await from.api.call("list"))
  })
})
