import { readFileSync } from "node:fs"
import { describe, expect, it } from "vitest"
import { promptServerScript } from "../../adapters/mcp-client/prompt-server.fixture.js"
import { chromiumPath } from "../../properties/support/chromium.js"
import { needs } from "../../properties/support/needs.js"
import { skillText } from "../../properties/support/scratch.js"
import { chooseFile, goTo, install, kit, offer, postSkill, press, sees, zipOf } from "./app.fixture.js"
import { withBrowser } from "./browser.fixture.js"

const editorOf = (page) => page.getByRole("textbox", { name: "Text of SKILL.md" })
const switchOf = (page, name, checked?) =>
  page.getByRole("switch", { name: `Enable ${name}`, exact: true, checked }).first()

const rewrite = async (page, name, text) => {
  await goTo(page, `skills/${name}/edit`)
  await editorOf(page).press("ControlOrMeta+a")
  await page.keyboard.insertText(text)
  await sees(page, "Unsaved")
}

describe.runIf(needs("Chromium", chromiumPath))("the web app", () => {
  const open = withBrowser()

  describe.each(["server", "Dexie"])("on %s", (backend) => {
    it("imports, edits, resolves a conflict, installs a plugin, toggles, runs a command, undoes and reloads", async () => {
      const { page } = await open(backend)
      await sees(page, "No skills yet")
      await offer(page, "pdf.md", skillText("pdf", "Run `scripts/fill.py` first."))
      await sees(page, /scripts\/fill\.py/)
      await install(page)

      await rewrite(page, "pdf", "---\nname: pdf\ndescription: Fills forms.\npanelot:\n  command: Not A Command\n---\n")
      await page.getByRole("region", { name: "Problems" }).getByText("Line 5").waitFor()
      expect(await page.locator(".cm-lintRange").allInnerTexts()).toEqual(["  command: Not A Command"])
      await rewrite(page, "pdf", skillText("pdf", "Second version."))
      await press(page, "Save")
      await sees(page, "Saved pdf")

      await offer(page, "other.md", skillText("pdf", "A rival."))
      await sees(page, "Some names are taken")
      expect(await page.getByRole("button", { name: "Install" }).isDisabled()).toBe(true)
      await page.getByLabel("Rename").check()
      await install(page)
      await page.getByRole("heading", { name: "pdf-2" }).waitFor()

      await offer(page, "kit.zip", kit)
      await sees(page, "1 skill, 1 preset, 1 site instruction")
      await install(page)
      await switchOf(page, "kit", true).click()
      await goTo(page, "skills/notes")
      await sees(page, "Copy to edit")
      await switchOf(page, "notes", false).waitFor()

      await press(page, "Import")
      await page.getByRole("tab", { name: "Paste" }).click()
      await page.getByLabel("Text of a SKILL.md").fill(postSkill)
      await press(page, "Preview")
      await install(page)
      await page.keyboard.press("/")
      await page.keyboard.type("pos")
      await page.getByRole("option", { name: /^\/post/, selected: true }).waitFor()
      await page.keyboard.press("Enter")
      await page.getByLabel("Tone").selectOption("formal")
      await page.getByLabel("Topic").fill("tea")
      await page.getByLabel("Day").fill("2026-03-01")
      await page.getByLabel("Link").fill("https://example.com/a")
      await page.keyboard.press("Enter")
      await sees(page, "Write in a formal tone about tea on 2026-03-01, from https://example.com/a.")
      await page.keyboard.press("Escape")

      await goTo(page, "history")
      const edited = page.getByRole("listitem").filter({ hasText: "Edited pdf" })
      await edited.getByRole("button", { name: "Details" }).click()
      expect(await edited.locator("ins").innerText()).toBe("+ Second version.")
      await edited.getByRole("button", { name: "Undo" }).click()
      await edited.getByText("Undone").waitFor()

      await goTo(page, "skills/pdf")
      await page.reload()
      await sees(page, "Run scripts/fill.py first.")
      await sees(page, "4 skills, 3 on")
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export")])
      expect(download.suggestedFilename()).toBe("pdf.SKILL.md")
      expect(readFileSync(await download.path(), "utf8")).toBe(skillText("pdf", "Run `scripts/fill.py` first."))

      await goTo(page, "history/2")
      await sees(page, "1 skill, 1 on")
      await press(page, "Restore")
      await goTo(page, "skills/pdf")
      await sees(page, "Second version.")
    })

    it("loses neither text when two tabs edit one skill, nor on leaving", async () => {
      const { page, newTab } = await open(backend)
      await offer(page, "pdf.md", skillText("pdf"))
      await install(page)
      await rewrite(page, "pdf", skillText("pdf", "Mine."))
      await page.getByRole("link", { name: "Plugins" }).click()
      await sees(page, "Leave without saving?")
      await press(page, "Keep editing")

      const other = await newTab()
      await rewrite(other, "pdf", skillText("pdf", "Theirs."))
      await other.keyboard.press("ControlOrMeta+s")
      await sees(other, "Saved pdf")

      await sees(page, "+ Theirs.")
      expect(await page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true)
      await press(page, "Keep my text")
      await press(page, "Save")
      await sees(other, "Mine.")
    })
  })

  it("takes what is chosen from a collection, and scripts only by consent", async () => {
    const { page } = await open("Dexie")
    await offer(page, "page.zip", "<!doctype html>")
    await page.getByRole("alert").getByText("page.zip").waitFor()
    await chooseFile(
      page,
      "many.zip",
      zipOf({ "a/SKILL.md": skillText("one"), "a/run.sh": "#!/bin/sh\n", "b/SKILL.md": skillText("two") }),
    )
    await page.getByRole("checkbox", { name: "two" }).uncheck()
    await press(page, "Continue")
    await sees(page, "one: run.sh")
    await page.getByLabel("Leave them out").check()
    await install(page)
    await sees(page, "1 skill, 1 on")
    await sees(page, "Files (1)")
    await press(page, "Remove")
    await sees(page, "No skills yet")
    await press(page, "Undo")
    await sees(page, "1 skill, 1 on")
  })

  it("copies a plugin's site instruction and preset to edit them, and shows the prompt for a URL", async () => {
    const { page } = await open("Dexie")
    await offer(page, "kit.zip", kit)
    await install(page)
    await goTo(page, "sites")
    await sees(page, "Cite the page.")
    await press(page, "Copy to edit")
    await page.getByRole("textbox", { name: "Instruction" }).fill("Be brief.")
    await press(page, "Save")
    await sees(page, "Saved *.example.com")
    await page.getByLabel("Try a URL").fill("https://docs.example.com/a")
    const prompt = await page.locator("pre").textContent()
    for (const part of ["Cite the page.", "Be brief.", "- notes:"]) expect(prompt).toContain(part)
    await sees(page, `${prompt.length} characters`)

    await goTo(page, "presets")
    await sees(page, "kit:deep")
    await press(page, "Copy to edit")
    const json = page.getByLabel("Preset as JSON")
    await json.fill((await json.inputValue()).replace('"m"', '"larger"'))
    await press(page, "Save")
    await page.getByRole("definition").getByText("larger").waitFor()
  })

  it("shows markup in a skill as text, and follows only web links", async () => {
    const { page } = await open("Dexie")
    const body =
      "<b>bold</b> &amp; [a](javascript:void(0)) [b](https://example.com/) ![c](/c.png)\n\n<script>1</script>"
    await offer(page, "html.md", skillText("html", body))
    await install(page)
    const prose = page.locator(".prose")
    expect(await prose.innerText()).toBe("<b>bold</b> & a b c\n\n<script>1</script>")
    expect(await prose.locator("*").evaluateAll((all) => all.map(({ localName }) => localName))).toEqual([
      "p",
      "a",
      "pre",
    ])
    expect(await prose.getByRole("link").getAttribute("href")).toBe("https://example.com/")
  })

  it("reaches the end of a long list by keyboard, drawing only a part of it", async () => {
    const { page } = await open("Dexie")
    const names = Array.from({ length: 120 }, (_, n) => `skill-${100 + n}`)
    await offer(page, "many.zip", zipOf(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)]))))
    await press(page, "Continue")
    await install(page)
    await page.getByRole("link", { name: "skill-100" }).press("End")
    await page.locator("a:focus", { hasText: "skill-219" }).press("Enter")
    await page.getByRole("heading", { name: "skill-219" }).waitFor()
    expect(await page.getByRole("listitem").count()).toBeLessThan(60)
    await page.getByRole("searchbox").fill(" SKILL-151 ")
    await page.locator('[aria-posinset="1"]', { hasText: "skill-151" }).waitFor()
  })

  it("reads again, after a new sign-in, what an expired token could not", async () => {
    const { page, link } = await open("server")
    await sees(page, "No skills yet")
    const json = { error: { code: "unauthenticated", message: "The token has expired." } }
    await page.route("**/api/v1/siteList", (route) => route.fulfill({ status: 401, json }), { times: 1 })
    await goTo(page, "sites")
    await page.getByLabel("Token").fill(link)
    await press(page, "Sign in")
    await sees(page, "No site instructions yet")
  })

  it("signs in, replays what an agent was given, and offers a server's prompts", async () => {
    const { page, api, link } = await open("server")
    expect(page.url()).not.toContain("token")
    await press(page, "Settings")
    await press(page, "Sign out")
    await page.getByLabel("Token").fill("wrong")
    await press(page, "Sign in")
    await page.getByRole("alert").waitFor()
    await page.getByLabel("Token").fill(link)
    await press(page, "Sign in")

    await api.call("create", { text: skillText("pdf", "First text.") })
    await api.call("load", { name: "pdf", thread: "chat" })
    await api.call("edit", { name: "pdf", text: skillText("pdf", "Later text.") })
    await sees(page, "1 skill, 1 on")
    await goTo(page, "threads/chat")
    await sees(page, "First text.")

    const connection = { transport: "stdio", command: process.execPath, args: [promptServerScript(), "stdio"], env: {} }
    await api.call("promptServerAdd", { name: "team", connection, timeoutMs: 30_000 })
    await page.keyboard.press("/")
    await page.getByRole("option", { name: "/team:greet" }).click()
    await page.getByLabel("who").fill("Ada")
    await press(page, "Compose prompt")
    await sees(page, "Hello Ada")
    await sees(page, "Untrusted: from another program")
  })
})
