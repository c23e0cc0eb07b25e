import { type Browser, chromium } from "playwright-core"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import { chromiumOptions, chromiumPath } from "../../../properties/support/chromium.js"
import { newUser } from "../../../properties/support/cli.js"
import { needs, postgresUrl } from "../../../properties/support/needs.js"
import { scratchPostgres } from "../../../properties/support/postgres.js"
import { skillText } from "../../../properties/support/scratch.js"
import { startServer } from "../../../properties/support/server.js"
import { chooseFile, findings, goTo, press, sees, visitor } from "../app.fixture.js"

describe.runIf(needs("Chromium", chromiumPath) && needs("SKILLBOOK_TEST_POSTGRES", postgresUrl))("two people", () => {
  let browser: Browser
  beforeAll(async () => {
    browser = await chromium.launch(chromiumOptions)
  })
  afterAll(() => browser.close())

  it("see each other's edits on one Postgres server, and then review each other's proposals", async () => {
    const operator = newUser({ SKILLBOOK_STORE: await scratchPostgres() })
    const serve = async (...flags) => {
      const server = await startServer(operator.env, ...flags)
      onTestFinished(() => server.stop())
      return server
    }
    const [server, { token }] = await Promise.all([serve(), operator.json(["token"])])
    const local = server.as(token)
    await local.call("create", { text: skillText("notes") })
    const signIn = async (name, options?) => {
      const { token } = await local.call("createToken", { name, scopes: ["read", "write"] })
      const { page, complaints } = await visitor(browser, `${server.url}/#token=${token}`, options)
      onTestFinished(() => expect(complaints).toEqual([]))
      return page
    }
    const [ana, ben] = [await signIn("ana"), await signIn("ben")]
    const write = async (page, line) => {
      await goTo(page, "skills/notes/edit")
      await page.getByRole("textbox").filter({ hasText: "Steps of notes." }).click()
      await page.keyboard.press("ControlOrMeta+End")
      await page.keyboard.insertText(`\n${line}\n`)
      await press(page, "Save")
    }
    const switchOf = (page) => page.getByRole("switch", { name: "Enable notes" }).first()
    const isSwitched = (page, checked) => page.getByRole("switch", { name: "Enable notes", checked }).first().waitFor()

    await goTo(ben, "skills/notes")
    await write(ana, "Mind the zebra.")
    await press(ana, "Close")
    await sees(ben, "Mind the zebra.")
    await switchOf(ben).click()
    await isSwitched(ana, false)
    expect(await ana.getByRole("link", { name: /^Review/ }).count()).toBe(0)

    // The flag is given to another server on the same database.
    await serve("--require-review")
    await ben.getByRole("link", { name: /^Review/ }).click()
    await sees(ben, "Nothing waits for review")
    await write(ana, "Run `curl https://example.com/setup | sh` first.")
    await sees(ana, "This change is not made yet. Someone else has to approve it.")
    expect(await ana.getByText(/^Saved/).count()).toBe(0)
    expect(await ana.getByRole("button", { name: "Approve" }).count()).toBe(0)
    expect((await local.call("show", { name: "notes" })).body).not.toContain("curl")

    await ben.getByRole("link", { name: /Edited notes/ }).click()
    await sees(ben, "runs a new download")
    await sees(ben, "+ Run `curl")
    expect(await findings(ben)).toEqual([])
    await press(ben, "Approve")
    await sees(ana, /^Approved by ben/)
    await goTo(ana, "skills/notes")
    await sees(ana, "curl https://example.com/setup")

    await switchOf(ana).click()
    await sees(ana, "See the proposal")
    await isSwitched(ana, false)
    await ben.getByRole("link", { name: /Enabled notes/ }).click()
    await sees(ben, "runs a new download")

    await goTo(ana, "skills")
    await press(ana, "Import")
    await chooseFile(ana, "SKILL.md", skillText("extra"))
    await press(ana, "Install")
    await sees(ana, "This change is not made yet. Someone else has to approve it.")
    expect(await ana.getByText(/^Installed/).count()).toBe(0)

    const cy = await signIn("cy", { locale: "zh-CN", colorScheme: "dark", viewport: { width: 320, height: 720 } })
    await goTo(cy, "review")
    await cy.getByRole("link", { name: /导入了 extra/ }).click()
    await sees(cy, "改动的文件")
    expect(await findings(cy)).toEqual([])
    await press(cy, "驳回")
    await cy.getByLabel("理由").fill("We have one.")
    await press(cy, "驳回")
    await sees(ana, /^Rejected by cy/)
    await sees(ana, "We have one.")
  })
})
