import { readFileSync } from "node:fs"
import { describe, expect, it, onTestFinished } from "vitest"
import { ecosystem, skillsNamed, zipOf } from "../../properties/install/samples.fixture.js"
import { chromiumPath } from "../../properties/support/chromium.js"
import { site } from "../../properties/support/loopback.js"
import { needs } from "../../properties/support/needs.js"
import { skillText } from "../../properties/support/scratch.js"
import { chooseFile, goTo, install, offer, press, sees } from "./app.fixture.js"
import { withBrowser } from "./browser.fixture.js"

const drop = (page, files) =>
  page.evaluate((texts) => {
    const dataTransfer = new DataTransfer()
    for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name))
    dispatchEvent(new DragEvent("drop", { dataTransfer }))
  }, files)

describe.runIf(needs("Chromium", chromiumPath))("files in the web app", () => {
  const open = withBrowser()

  it("come in when dropped, one at a time", async () => {
    const { page } = await open("Dexie")
    await sees(page, "No skills yet")
    await drop(page, { "a.md": skillText("one"), "b.md": skillText("two") })
    await sees(page, "Drop one file at a time")
    await drop(page, { "a.md": skillText("one") })
    await install(page)
    expect(await page.locator(".tally").innerText()).toMatch(/^1 skill, 1 on\b/)
  })

  it.each(["server", "Dexie"])("come in from a URL, on %s", async (backend) => {
    const host = await site({
      "/SKILL.md": (_, response) =>
        response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(skillText("far", "From afar.")),
    })
    onTestFinished(host.close)
    const { page } = await open(backend)
    await press(page, "Import")
    await page.getByRole("tab", { name: "URL" }).click()
    await page.getByLabel("Address").fill(` ${host.url}/SKILL.md `)
    await press(page, "Preview")
    await install(page)
    await sees(page, "From afar.")
    await page.getByRole("tab", { name: "Details" }).click()
    expect(await page.getByRole("definition").first().innerText()).toBe(`${host.url}/SKILL.md`)
  })

  it("overwrite only what was shown, and say what that drops", async () => {
    const { page } = await open("Dexie")
    await offer(page, "notes.zip", zipOf({ "SKILL.md": skillText("notes"), "guide.md": "Guide." }))
    await install(page)
    await offer(page, "SKILL.md", skillText("notes", "Alone."))
    await sees(page, "notes: guide.md")
    await page.getByLabel("Skip").check()
    await press(page, "Install")
    await sees(page, "Nothing was added")
    await offer(page, "SKILL.md", skillText("notes", "Alone."))
    await page.getByLabel("Overwrite").check()
    await press(page, "Install")
    await sees(page, "Dropped notes: guide.md")

    await offer(
      page,
      "twins.zip",
      zipOf({ "a/SKILL.md": skillText("twin", "One."), "b/SKILL.md": skillText("twin", "Two."), "b/run.sh": "true" }),
    )
    await press(page, "Continue")
    await sees(page, "The source has two skills named twin")
    expect(await page.getByLabel("Overwrite").count()).toBe(0)
    await page.getByLabel("Rename").check()
    await page.getByLabel("Leave them out").check()
    await install(page)
    await sees(page, "3 skills, 3 on")
  })

  it("bring a plugin, whose skill cannot be switched on while it is off", async () => {
    const { page } = await open("Dexie")
    await offer(page, "kit.zip", zipOf(ecosystem("kit", skillsNamed("triage"))))
    await install(page)
    const flip = (name: string) => page.getByRole("switch", { name }).first().click()
    await flip("triage")
    await flip("kit")
    await goTo(page, "skills")
    await flip("triage")
    await sees(page, "stays off while its plugin is")
    await goTo(page, "plugins")
    await flip("kit")
    await page.getByRole("switch", { name: "kit", checked: true }).first().waitFor()
    await goTo(page, "skills")
    await sees(page, "1 skill, 0 on")
  })

  it("are added to a skill, removed and brought back", async () => {
    const { page } = await open("Dexie")
    await offer(page, "pdf.md", skillText("pdf"))
    await install(page)
    await page.getByRole("tab", { name: "Files (1)" }).click()
    await press(page, "New file")
    await page.getByLabel("Path").fill("references/guide.md")
    await press(page, "Edit")
    await page.getByRole("textbox", { name: "Text of references/guide.md" }).fill("Mind the margins.")
    await press(page, "Save")
    await sees(page, "Files (2)")
    await press(page, "Remove references/guide.md")
    await sees(page, "Removed references/guide.md")
    await sees(page, "Files (1)")
    await press(page, "Undo")
    await page.getByRole("link", { name: /guide\.md/ }).click()
    expect(await page.locator(".prose", { hasText: "Mind" }).innerText()).toBe("Mind the margins.")
  })

  it("carry a library from the page to a server, as a backup", async () => {
    const { page } = await open("Dexie")
    await offer(page, "pdf.md", skillText("pdf", "Kept in the page."))
    await install(page)
    await press(page, "Settings")
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download a backup")])

    const server = await open("server")
    await press(server.page, "Settings")
    await chooseFile(server.page, download.suggestedFilename(), readFileSync(await download.path()))
    await sees(server.page, "The backup is restored")
    expect((await server.api.call("show", { name: "pdf" })).raw).toBe(skillText("pdf", "Kept in the page."))
  })

  it("come back on undo, leaving alone what another writer did just after their removal", async () => {
    const { page, api } = await open("server")
    await api.call("create", { text: skillText("mine") })
    await page.route("**/api/v1/remove", async (route) => {
      const response = await route.fetch()
      await api.call("create", { text: skillText("theirs") })
      await route.fulfill({ response })
    })
    await goTo(page, "skills/mine")
    await press(page, "Remove")
    await press(page, "Undo")
    await sees(page, "2 skills, 2 on")
    expect((await api.call("list", {})).map(({ name }) => name)).toEqual(["mine", "theirs"])
  })
})
