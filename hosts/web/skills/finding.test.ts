import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../../properties/support/chromium.js"
import { corpus, needs } from "../../../properties/support/needs.js"
import { findings, goTo, press, sees } from "../app.fixture.js"
import { withServer } from "../browser.fixture.js"

describe.runIf(needs("Chromium", chromiumPath) && needs("SKILLBOOK_CORPUS", corpus))("a real repository", () => {
  const visit = withServer()
  let loading: Promise<unknown> | undefined
  const open = async (options?) => {
    const opened = await visit(options)
    loading ??= opened.api.call("add", {
      source: join(corpus, "agents.zip"),
      all: true,
      scripts: "keep",
      onConflict: "rename",
    })
    await loading
    return opened
  }
  const rowsOf = (page) => page.getByRole("list", { name: "Skills" }).getByRole("listitem")

  it("is searched by plain words, a typo or a command, and each result says why", async () => {
    const { page } = await open()
    const finds = async (typed, name, why) => {
      await page.getByRole("searchbox").fill(typed)
      const row = rowsOf(page).filter({ hasText: name }).filter({ hasText: why }).first()
      expect(Number(await row.getAttribute("aria-posinset")), typed).toBeLessThanOrEqual(3)
    }
    await finds("make my SQL queries faster", "sql-optimization-patterns", "Name: sql")
    await finds("kuberntes", /k8s|helm|gitops/, "Description: kuberntes")
    await finds("/tdd-cycle", "/tdd-cycle", "Name: tdd")
    expect(await findings(page)).toEqual([])

    await page.getByLabel("State").selectOption("false")
    await sees(page, /^The filters hide \d+ skills/)
    await page.getByRole("searchbox").fill("zzqxv")
    await sees(page, "No skill matches “zzqxv”")
  })

  it("is switched and put in a set many skills at a time, with one Undo", async () => {
    const { page, api } = await open()
    const off = async () =>
      (await api.call("list"))
        .filter(({ enabled }) => !enabled)
        .map(({ name }) => name)
        .sort()
    const names = ["helm-chart-scaffolding", "tdd-cycle"]
    await press(page, "Select")
    for (const name of names) {
      await page.getByRole("searchbox").fill(name)
      await page.getByLabel(`Select ${name}`, { exact: true }).check()
    }
    await sees(page, "2 selected")
    expect(await page.getByRole("button", { name: "Remove", exact: true }).isDisabled()).toBe(true)
    await press(page, "Disable")
    await sees(page, "Disabled 2 skills")
    expect(await off()).toEqual(names)
    await press(page, "Undo")
    await sees(page, /^Undone/)
    expect(await off()).toEqual([])

    await press(page, "Add to a set")
    await page.getByRole("textbox", { name: "Set" }).fill("ops")
    await press(page, "Add")
    await sees(page, "Added 2 skills to @ops")
    expect(await findings(page)).toEqual([])
    await page.getByRole("searchbox").fill("")
    await page.getByRole("combobox", { name: "Set" }).selectOption("ops")
    await expect.poll(() => rowsOf(page).count()).toBe(2)
    await page.getByLabel("Select tdd-cycle").uncheck()
    await press(page, "Take out of @ops")
    await expect.poll(() => rowsOf(page).count()).toBe(1)
    expect(await api.call("setList")).toEqual([{ name: "ops", members: [{ name: "tdd-cycle", kind: "skill" }] }])
  })

  it("is linked a skill at a time, in a table that draws only a part of it", async () => {
    const { page, api } = await open()
    await api.call("link", { names: ["kubernetes-operations"], agents: ["claude-code"] })
    await goTo(page, "skills/helm-chart-scaffolding")
    await page.getByRole("link", { name: "Linked for claude-code" }).click()
    await expect.poll(() => page.getByRole("switch").count(), { timeout: 20_000 }).toBe(2)
    await page.getByRole("searchbox").fill("")
    await page.getByRole("switch", { name: "Link agent-teams for claude-code" }).waitFor()
    expect(await page.getByRole("switch").count()).toBeLessThan(60)
    await page.getByRole("searchbox").fill("helm")
    await page.getByRole("switch", { name: "Link helm-chart-scaffolding for claude-code", checked: true }).click()
    await sees(page, "3/4")
    const { parts } = (await api.call("links")).linkable.find(({ name }) => name === "kubernetes-operations")
    expect(parts.filter(({ agents }) => agents.length === 0).map(({ name }) => name)).toEqual([
      "helm-chart-scaffolding",
    ])
    expect(await findings(page)).toEqual([])
  })
})
