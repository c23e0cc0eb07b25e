import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { chromium, type Locator, type Page } from "playwright-core"
import { backends, goTo, install, offer, press, sees, visitor, zipOf } from "../../hosts/web/app.fixture.js"
import { chromiumOptions, chromiumPath } from "../support/chromium.js"
import type { Benchmark, Result } from "./benchmark.js"
import { skillsFolder } from "./skills-folder.js"

const SKILLS = 2500

const quantile = (values: ReadonlyArray<number>, share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN

/** From the start of a reload to the frame after the first row. */
const timeToList = async (page: Page) => {
  await page.reload({ waitUntil: "commit" })
  const shown = await page.waitForFunction(() => document.querySelector(".list li") && performance.now())
  return Number(await shown.jsonValue())
}

/** For each key, the time from its press to the end of the next frame. */
const keyDelays = async (field: Locator, text: string) => {
  const delays = await field.evaluateHandle((element) => {
    const seen: Array<number> = []
    element.addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => seen.push(performance.now() - timeStamp))),
    )
    return seen
  })
  await field.pressSequentially(text, { delay: 80 })
  return delays.jsonValue()
}

const measure = async (backend: string, page: Page, skill: string): Promise<ReadonlyArray<Result>> => {
  const loads: Array<number> = []
  for (let n = 0; n < 5; n++) loads.push(await timeToList(page))
  const search = await keyDelays(page.getByRole("searchbox"), "helps with review deploy case")
  await goTo(page, `skills/${skill}/edit`)
  const editor = await keyDelays(page.getByRole("textbox"), "# A line typed at an ordinary pace.")
  const typing = (where: string, delays: ReadonlyArray<number>) => ({
    work: `Web app on ${backend}: a key in ${where}, 2,500 skills`,
    measured: `median ${quantile(delays, 0.5).toFixed(0)} ms, p95 ${quantile(delays, 0.95).toFixed(0)} ms to the next frame`,
    target: "p95 under 50 ms",
    met: quantile(delays, 0.95) < 50,
  })
  const load = quantile(loads, 0.5)
  return [
    {
      work: `Web app on ${backend}: the list of 2,500 skills shows`,
      measured: `${load.toFixed(0)} ms`,
      target: "within 1 s",
      met: load < 1000,
    },
    typing("search", search),
    typing("the editor", editor),
  ]
}

const benchmark: Benchmark = async () => {
  if (!chromiumPath) return [{ work: "Web app", measured: "needs Chromium", target: "list within 1 s", met: null }]
  const folder = join(skillsFolder(SKILLS), "skills")
  const names = readdirSync(folder)
  const entries = names.map((name) => [`${name}/SKILL.md`, readFileSync(join(folder, name, "SKILL.md"), "utf8")])
  const archive = zipOf(Object.fromEntries(entries))
  const browser = await chromium.launch(chromiumOptions)
  const results: Array<Result> = []
  for (const [backend, start] of Object.entries(backends)) {
    const host = await start()
    try {
      const { page, close } = await visitor(browser, host.link)
      page.setDefaultTimeout(180_000)
      await offer(page, "skills.zip", archive)
      await press(page, "Continue")
      await install(page)
      await sees(page, "2,500 skills")
      results.push(...(await measure(backend, page, names[0])))
      await close()
    } finally {
      await host.stop()
    }
  }
  await browser.close()
  return results
}

export default benchmark
