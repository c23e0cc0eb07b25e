import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { describe, expect, it } from "vitest"
import { chromiumPath } from "../../properties/support/chromium.js"
import { newUser } from "../../properties/support/cli.js"
import { gitRepository } from "../../properties/support/git-repository.js"
import { needs } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { entryOf, text, upstream } from "../../properties/update/upstream.fixture.js"
import { findings, goTo, press, sees } from "./app.fixture.js"
import { withServer } from "./browser.fixture.js"

const pressIn = (scope, name) => scope.getByRole("button", { name, exact: true }).click()

describe.runIf(needs("Chromium", chromiumPath))("the app on its user's own computer", () => {
  const open = withServer()

  it("links with a switch, and adopts or repairs what differs in a folder", async () => {
    const { page, api, user } = await open()
    const copyOf = (name) => join(user.home, entryOf(name))
    const rowOf = (name) => page.getByRole("listitem").filter({ hasText: name })
    for (const name of ["kept", "lost", "spoilt"]) await api.call("create", { text: skillText(name) })
    await api.call("link", { names: ["lost", "spoilt"], agents: ["claude-code"] })
    await page.getByRole("link", { name: "Agents" }).click()
    await page.getByRole("switch", { name: "Link kept for claude-code" }).click()
    await sees(page, "Linked kept for claude-code")

    for (const name of ["kept", "spoilt"]) appendFileSync(copyOf(name), "My line.\n")
    rmSync(join(copyOf("lost"), ".."), { recursive: true })
    mkdirSync(join(copyOf("own"), ".."))
    writeFileSync(copyOf("own"), skillText("own"))
    await page.getByRole("switch", { name: "Link spoilt for claude-code" }).click()
    await page.getByRole("dialog").getByRole("button", { name: "Replace my changes" }).waitFor()
    await press(page, "See the folders")
    await press(page, "Check again")
    await sees(page, "Folders (3 to look at)")
    expect(await findings(page)).toEqual([])

    for (const [name, action] of [
      ["kept", "Adopt"],
      ["own", "Adopt"],
      ["lost", "Repair"],
      ["spoilt", "Repair"],
    ]) {
      await pressIn(rowOf(name), action)
      await rowOf(name).waitFor({ state: "detached" })
    }
    expect((await api.call("show", { name: "kept" })).body).toContain("My line.")
    expect((await api.call("show", { name: "own" })).raw).toBe(skillText("own"))
    expect(existsSync(copyOf("lost"))).toBe(true)
    expect(readFileSync(copyOf("spoilt"), "utf8")).toBe(skillText("spoilt"))
    await press(page, "Undo")
    await rowOf("spoilt").waitFor()
    expect(readFileSync(copyOf("spoilt"), "utf8")).toContain("My line.")
  })

  it("offers another token neither Agents nor Updates", async () => {
    const { page, api, url } = await open()
    await page.getByRole("link", { name: "Updates" }).waitFor()
    await page.goto(`${url}/#token=${(await api.call("createToken", { name: "ana", scopes: ["admin"] })).token}`)
    await goTo(page, "agents")
    await sees(page, "Only on your own computer")
    expect(await page.getByRole("link", { name: /Agents|Updates/ }).count()).toBe(0)
  })

  it("shows what updates can newly do, takes them as they were shown, and settles a conflict", async () => {
    const { page, api } = await open()
    const files = (paragraphs, ...names) =>
      Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, text(name, paragraphs)]))
    const { repository, source } = upstream(files({}, "alpha", "beta", "gamma"))
    const rawOf = async (name) => (await api.call("show", { name })).raw
    const card = (name) => page.getByRole("region", { name })
    await api.call("add", { source, all: true })
    await api.call("edit", { name: "gamma", text: text("gamma", { 0: "My start.", 4: "My end." }) })
    const theirs = { 0: "Their start.", 2: "Their middle.", 4: "Their end." }
    repository.commit({ ...files(theirs, "alpha", "beta", "gamma"), "skills/beta/run.sh": { script: "echo hi\n" } })

    await goTo(page, "updates")
    await press(page, "Check for updates")
    await card("beta").getByText("adds a script").waitFor()
    await card("alpha").getByText("Changes in 1 file").click()
    await sees(page, "+ Their middle.")
    expect(await findings(page)).toEqual([])

    repository.commit(files({ 1: "Not seen." }, "alpha"))
    await pressIn(card("alpha"), "Update")
    await sees(page, /^Not updated: alpha/)
    await press(page, "Close")
    await sees(page, "+ Not seen.")
    expect(await rawOf("alpha")).toBe(text("alpha"))

    await press(page, "Update the 2 without conflicts")
    await page.getByRole("dialog").waitFor()
    await press(page, "Leave the scripts out")
    await sees(page, "Updated 2 skills and plugins")
    expect((await api.call("show", { name: "beta" })).files).toHaveLength(1)
    expect([await rawOf("alpha"), await rawOf("beta")]).toEqual([
      text("alpha", { 1: "Not seen." }),
      text("beta", theirs),
    ])
    await card("beta").waitFor({ state: "detached" })
    await press(page, "Undo")
    await card("beta").waitFor()
    expect([await rawOf("alpha"), await rawOf("beta")]).toEqual([text("alpha"), text("beta")])

    await page.getByLabel("Take the source’s").first().check()
    expect(await page.getByRole("button", { name: "Update with these choices" }).isDisabled()).toBe(true)
    await page.getByLabel("Write it myself").last().check()
    await page.getByLabel("Text for this place").fill("Our end.")
    await press(page, "Update with these choices")
    await sees(page, "Updated gamma")
    expect(await rawOf("gamma")).toBe(text("gamma", { ...theirs, 4: "Our end." }))
  })

  it("syncs, and settles a skill that two machines changed", async () => {
    const { page, api, user } = await open({ colorScheme: "dark", viewport: { width: 320, height: 720 } })
    const [other, remote] = [newUser(), scratch()]
    gitRepository({}).git("init", "--bare", remote)
    await api.call("create", { text: skillText("plan", "First.") })
    await user.json(["sync", remote])
    await other.json(["sync", remote])
    await other.json(["add", "-", "--on-conflict", "overwrite"], { input: skillText("plan", "Theirs.") })
    await other.json(["sync"])
    await api.call("edit", { name: "plan", text: skillText("plan", "Mine.") })

    await goTo(page, "sync")
    await sees(page, "Changed plan")
    await press(page, "Sync now")
    await sees(page, "1 skill with two versions")
    const before = (await api.call("show", { name: "plan" })).body.trim()
    const aside = before === "Mine." ? "Theirs." : "Mine."
    await sees(page, `+ ${aside}`)
    expect(await findings(page)).toEqual([])
    await press(page, "Take the other’s file")
    await sees(page, "The two now have the same files.")
    await press(page, "Remove the other version")
    await page.getByText("with two versions").waitFor({ state: "detached" })
    expect((await api.call("show", { name: "plan" })).raw).toBe(skillText("plan", aside))
  })

  it("says of a skill that it is followed, or revoked and why", async () => {
    const { page, api, user } = await open()
    const team = pathToFileURL(gitRepository({ "skills/house/SKILL.md": skillText("house") }).folder).href
    await user.json(["follow", team])
    await goTo(page, "skills/house")
    await sees(page, /^You follow this skill from file:/)
    await sees(page, "Copy to edit")
    expect(await page.getByRole("button", { name: /^(Edit|Remove)$/ }).count()).toBe(0)
    await api.call("revoke", { name: "house", reason: "Sends files away" })
    await sees(page, "Reason: Sends files away")
  })
})
