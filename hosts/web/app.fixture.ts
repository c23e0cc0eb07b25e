import { readdirSync, readFileSync, statSync } from "node:fs"
import { createRequire } from "node:module"
import { extname, join } from "node:path"
import { strToU8, zipSync } from "fflate"
import type { Browser, BrowserContextOptions, Page } from "playwright-core"
import { newUser, root } from "../../properties/support/cli.js"
import { freePort } from "../../properties/support/free-port.js"
import { site } from "../../properties/support/loopback.js"
import { skillText } from "../../properties/support/scratch.js"
import { startServer } from "../../properties/support/server.js"

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" }

/** The built app as plain files, below a folder, as a static host would serve it. */
const staticSite = async () => {
  const built = join(root, "dist/web")
  const files = readdirSync(built, { recursive: true }).filter((path) => statSync(join(built, path)).isFile())
  const routes = files.map((path) => [
    `/app/${path.replaceAll("\\", "/")}`,
    (_, response) =>
      response.writeHead(200, { "Content-Type": types[extname(path)] }).end(readFileSync(join(built, path))),
  ])
  const { url, close } = await site(Object.fromEntries(routes))
  return { link: `${url}/app/index.html`, stop: close }
}

const served = async () => {
  const user = newUser({ SKILLS_RUNTIME_PORT: String(await freePort()) })
  const server = await startServer(user.env)
  const api = server.as(new URL(server.signIn).hash.replace("#token=", ""))
  return { link: server.signIn, url: server.url, api, user, stop: server.stop }
}

export const backends = { server: served, Dexie: staticSite }

/** A browser profile of its own. `complaints` gathers uncaught errors and whatever the security policy blocked. */
export const visitor = async (browser: Browser, link: string, options: BrowserContextOptions = {}) => {
  const context = await browser.newContext({ locale: "en-US", reducedMotion: "reduce", ...options })
  const complaints: Array<string> = []
  context.on("weberror", (failure) => complaints.push(failure.error().message))
  context.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && complaints.push(line.text()))
  const newTab = async () => {
    const page = await context.newPage()
    await page.goto(link)
    await page.getByRole("heading", { level: 1 }).waitFor()
    return page
  }
  return { page: await newTab(), newTab, complaints, close: () => context.close() }
}

export const goTo = (page: Page, place: string) => page.evaluate((hash) => location.assign(hash), `#/${place}`)

/** In the open dialog, if there is one. */
export const press = async (page: Page, name: string) => {
  const scope = (await page.getByRole("dialog").count()) > 0 ? page.getByRole("dialog") : page
  await scope.getByRole("button", { name, exact: true }).first().click()
}

export const sees = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor()

export const chooseFile = (page: Page, name: string, content: string | Uint8Array) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) })

/** Takes a file as far as its preview. */
export const offer = async (page: Page, name: string, content: string | Uint8Array) => {
  await goTo(page, "skills")
  await press(page, "Import")
  await chooseFile(page, name, content)
}

export const install = async (page: Page) => {
  await press(page, "Install")
  await page.getByRole("dialog").waitFor({ state: "detached" })
  await sees(page, /^Installed /)
  await press(page, "Close")
}

export const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])))

const kitAssets = { "skills/notes/SKILL.md": "skill", "presets/a.json": "preset", "sites/a.json": "site-instruction" }

export const kit = zipOf({
  ".codex-plugin/plugin.json": JSON.stringify({
    id: "kit",
    name: "Kit",
    version: "1.0",
    assets: Object.entries(kitAssets).map(([path, kind]) => ({ path, kind })),
  }),
  "skills/notes/SKILL.md": skillText("notes"),
  "presets/a.json": JSON.stringify({ id: "deep", name: "Deep", base: { connectionId: "c", modelId: "m" } }),
  "sites/a.json": JSON.stringify({ "*.example.com": "Cite the page." }),
})

export const postSkill = skillText(
  "post",
  "Write in a {{tone}} tone about {{topic}} on {{day}}, from {{link}}.",
  `panelot:
  variables:
    - { key: tone, label: Tone, type: select, options: [lively, formal], default: lively }
    - { key: topic, label: Topic, type: text, required: true }
    - { key: day, label: Day, type: date }
    - { key: link, label: Link, type: url }
`,
)

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8")

/** Serious and critical findings of axe, and a width that the window cannot hold. */
export const findings = async (page: Page) => {
  await page.waitForFunction(() => !document.querySelector(".waiting"))
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axeSource)
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] })
    const frames = [...document.querySelectorAll("html, .page, .workbench, .master, .dialog > .stack")]
    return [
      ...violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      ...frames
        .filter((frame) => frame.scrollWidth > frame.clientWidth + 1)
        .map((frame) => `too wide: ${frame.className}`),
    ]
  })
}
