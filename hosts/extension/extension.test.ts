import axe from "axe-core"
import type { Locator, Page } from "playwright-core"
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest"
import { chromiumPath } from "../../properties/support/chromium.js"
import { githubStandIn } from "../../properties/support/github.js"
import { loopback } from "../../properties/support/loopback.js"
import { needs } from "../../properties/support/needs.js"
import { skillText } from "../../properties/support/scratch.js"
import { chooseFile, zipOf } from "../web/app.fixture.js"
import { builtManifest, launchExtension } from "./browser.fixture.js"

const article = `<!doctype html><meta charset="utf-8"><title>Tides &lt;b&gt;explained</title>
<p id="quote">The Moon pulls $1 {{PAGE_URL}} <i>&lt;img src=x&gt;</i></p>`

const repository = {
  "skills/summarize/SKILL.md": skillText(
    "summarize",
    "Summarize {{PAGE_TITLE}} at {{PAGE_URL}} in a {{tone}} tone.\n\n> {{SELECTION}}",
    `panelot:
  sites: ["localhost/docs/*"]
  auto_suggest: true
  variables:
    - { key: tone, label: Tone, type: select, options: [plain, formal], default: plain }
`,
  ),
  "skills/unsuggested/SKILL.md": skillText("unsuggested", "Wait.", 'panelot:\n  sites: ["localhost"]\n'),
}

describe.runIf(needs("Chromium", chromiumPath))("the extension, loaded in Chromium", () => {
  let github: Awaited<ReturnType<typeof githubStandIn>>
  let browser: Awaited<ReturnType<typeof launchExtension>>
  let site: string
  let tab: Page
  let panel: Page
  let options: Page

  const patience = { timeout: 30_000 }
  const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true })
  const chips = () => expect.poll(() => panel.locator(".chip").allInnerTexts(), patience)
  const opened = (path: string) =>
    vi.waitUntil(() => {
      const page = browser.pageAt(path)
      return !page?.isClosed() && page
    }, patience)
  const violations = async (page: Page) => {
    await page.evaluate(axe.source)
    await page.evaluate("Promise.allSettled(document.getAnimations().map((animation) => animation.finished))")
    const results: axe.AxeResults = await page.evaluate("axe.run()")
    return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)
  }
  const copied = async () => {
    await button(panel, "Compose prompt").click()
    await button(panel, "Copy prompt").click()
    await button(panel, "Copied").waitFor()
    await panel.keyboard.press("Escape")
    // Pasting needs no permission, and is what a user does next.
    await tab.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus())
    await tab.keyboard.press("ControlOrMeta+V")
    return tab.locator("textarea").last().inputValue()
  }

  beforeAll(async () => {
    github = await githubStandIn()
    github.publish("acme/reading", repository)
    const server = await loopback((_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(article),
    )
    site = `http://localhost:${server.port}`
    browser = await launchExtension(github)
    tab = await browser.context.newPage()
    await tab.goto(`${site}/`)
  })
  afterEach(() => expect(browser.complaints).toEqual([]))
  afterAll(async () => {
    await browser?.context.close()
    github?.close()
  })

  it("asks for no site but GitHub's, and puts no script in pages", () => {
    const manifest = builtManifest()
    expect(manifest.permissions).toEqual(["sidePanel", "tabs", "activeTab", "scripting", "unlimitedStorage"])
    expect(manifest.host_permissions).toEqual(["https://api.github.com/*", "https://codeload.github.com/*"])
    expect(manifest).not.toHaveProperty("content_scripts")
    expect(manifest).not.toHaveProperty("web_accessible_resources")
  })

  it("opens its side panel from the toolbar, empty at first", async () => {
    await browser.clickToolbar(tab)
    panel = await opened("panel.html")
    await panel.getByText("No commands yet").waitFor()
    expect(await panel.locator("h1").innerText()).toBe("Tides <b>explained")
    expect(await violations(panel)).toEqual([])
  })

  it("previews a plugin with the whole names of its skills", async () => {
    const name = "verify-before-finishing"
    const plugin = { ".claude-plugin/plugin.json": '{"name": "kit"}', [`skills/${name}/SKILL.md`]: skillText(name) }
    await button(panel.getByRole("main"), "Install skills").click()
    await chooseFile(panel, "kit.zip", zipOf(plugin))
    const badge = panel.getByText(name, { exact: true })
    expect(await badge.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0)
    await button(panel, "Close").click()
  })

  it("installs from GitHub, which no web page could read, and shows it in the options page", async () => {
    await button(panel.getByRole("main"), "Install skills").click()
    await panel.getByRole("tab", { name: "URL" }).click()
    await panel.getByLabel("Address").fill("acme/reading")
    await button(panel, "Preview").click()
    await button(panel, "Continue").click()
    await button(panel, "Install").click()
    await panel.getByRole("button", { name: /^\/summarize/ }).waitFor()
    expect(github.codeload.requests.at(-1).url).toBe("/acme/reading/zip/HEAD")

    await button(panel, "Open the library").click()
    options = await opened("options.html")
    await options.getByRole("link", { name: /^summarize/ }).waitFor()
    await panel.getByText("No web page").waitFor()
    expect(await violations(options)).toEqual([])
    await options.getByRole("link", { name: /^summarize/ }).click()
    await button(options, "Edit").click()
    await options.locator(".cm-content").getByText("auto_suggest").waitFor()
  })

  it("shows a chip on arriving at a matching page, and drops it on leaving", async () => {
    await tab.bringToFront()
    await tab.goto(`${site}/docs/tides`)
    await chips().toEqual(["summarize"])
    await tab.goto(`${site}/shop`)
    await chips().toEqual([])
  })

  it("follows single-page navigation, the back button and other tabs", async () => {
    await tab.evaluate(() => history.pushState(null, "", "/docs/moon"))
    await chips().toEqual(["summarize"])
    await tab.evaluate(() => history.pushState(null, "", "/cart"))
    await chips().toEqual([])
    await tab.goBack()
    await chips().toEqual(["summarize"])
    await options.bringToFront()
    await chips().toEqual([])
    await tab.bringToFront()
    await chips().toEqual(["summarize"])
  })

  it("shows a site's instruction once it is saved in the options page", async () => {
    await options.bringToFront()
    await options.getByRole("link", { name: "Sites" }).click()
    await options.locator(".page-head .primary").click()
    await options.locator("dialog input").fill("localhost/docs/*")
    await options.locator("dialog textarea").fill("Cite the <b>section</b>.")
    await button(options, "Save").click()
    await tab.bringToFront()
    await panel.getByText("Cite the <b>section</b>.").waitFor()
    expect(await violations(panel)).toEqual([])
  })

  it("runs a command with the page's address, title and selection, and copies the prompt", async () => {
    await browser.clickToolbar(tab)
    await panel.locator(".chip").click()
    await panel.getByText("Nothing is selected").waitFor()
    await tab.locator("#quote").selectText()
    await panel.getByText("The Moon pulls").waitFor()
    await panel.getByLabel("Tone").selectOption("formal")
    expect(await violations(panel)).toEqual([])
    expect((await copied()).trim().split("\n")).toEqual([
      "# Site instructions",
      "## localhost/docs/*",
      "Cite the <b>section</b>.",
      "",
      `Summarize Tides <b>explained at ${site}/docs/moon in a formal tone.`,
      "",
      "> The Moon pulls $1 {{PAGE_URL}} <img src=x>",
    ])
  })

  it("attaches the page, fenced, to a command that does not name it, unless told not to", async () => {
    await tab.locator("#quote").selectText()
    await panel.getByRole("button", { name: /^\/unsuggested/ }).click()
    await panel.getByText("The Moon pulls").waitFor()
    expect(await copied()).toMatch(
      /<(untrusted-\w+)>\nTitle: Tides .*\nURL: .*\/docs\/moon\nSelection:\nThe Moon pulls .*\n<\/\1>\s+Wait\.\s*$/,
    )
    await panel.getByRole("button", { name: /^\/unsuggested/ }).click()
    await panel.getByLabel("Attach the page").uncheck()
    expect(await copied()).toMatch(/section<\/b>\.\s+Wait\.\s*$/)
  })

  it("works by keyboard, and reads no selection from a tab that it was not given", async () => {
    tab = await browser.context.newPage()
    await tab.goto(`${site}/private`)
    await tab.locator("#quote").selectText()
    await chips().toEqual([])
    await button(panel, "Open the library").focus()
    await panel.keyboard.press("/")
    await panel.keyboard.type("summ")
    await expect.poll(() => panel.locator(".commands li").count(), patience).toBe(1)
    await panel.keyboard.press("Enter")
    await button(panel, "Back").click()
    await panel.getByRole("searchbox").press("ArrowDown")
    await panel.keyboard.press("Enter")
    await button(panel, "Always allow this site").waitFor()
    expect((await copied()).trim()).toBe(`Summarize Tides <b>explained at ${site}/private in a plain tone.\n\n>`)
  })

  it("goes on when its service worker is stopped, and opens again", async () => {
    await browser.stopWorker(options)
    await expect.poll(browser.workerRuns, patience).toBe(false)
    await tab.evaluate(() => history.pushState(null, "", "/docs/again"))
    await chips().toEqual(["summarize"])
    expect(await browser.workerRuns()).toBe(false)

    await Promise.all([panel.waitForEvent("close"), panel.evaluate(() => void setTimeout(close))])
    await browser.clickToolbar(tab)
    panel = await opened("panel.html")
    await chips().toEqual(["summarize"])
  })

  it("takes its language and appearance from the options page", async () => {
    await options.bringToFront()
    await button(options, "Settings").click()
    await options.getByLabel("Appearance").selectOption("dark")
    await options.getByLabel("Language").selectOption("zh-CN")
    await tab.bringToFront()
    await panel.getByRole("heading", { name: "本页推荐" }).waitFor()
    expect(await panel.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark")
    expect(await violations(panel)).toEqual([])
  })
})
