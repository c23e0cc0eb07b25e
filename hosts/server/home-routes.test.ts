import { appendFileSync, existsSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { folderOperations } from "../../core/app/folder-operations.js"
import { homeOperations } from "../../core/app/home-operations.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { served } from "./server.fixture.js"

const offered = Object.keys(homeOperations)
const statusesFor = async (caller, names) => [
  ...new Set(await Promise.all(names.map(async (name) => (await caller.post(name)).status))),
]

describe("the routes for agents' folders", () => {
  let server: Awaited<ReturnType<typeof served>>
  const copyOf = (name) => join(server.user.home, ".claude/skills", name, "SKILL.md")
  const linked = async (name) => {
    await server.me.call("create", { text: skillText(name) })
    return server.me.call("link", { names: [name], agents: ["claude-code"] })
  }
  beforeAll(async () => {
    server = await served()
  })

  it("link into the user's folders, as one change that can be undone", async () => {
    const { changeId } = await linked("pdf")
    expect(readFileSync(copyOf("pdf"), "utf8")).toBe(skillText("pdf"))
    const { linkable } = await server.me.call("links")
    expect(linkable.find(({ name }) => name === "pdf").agents).toEqual(["claude-code"])
    await server.me.call("undo", { change: changeId })
    expect(existsSync(copyOf("pdf"))).toBe(false)
  })

  it("are closed to every other token, even one with all rights", async () => {
    const admin = await server.guest("root", "admin")
    expect(await statusesFor(admin, offered)).toEqual([403])
    expect(await statusesFor(server.as(), offered)).toEqual([401])
    expect((await (await admin.request("/api/v1/whoami")).json()).atHome).toBeUndefined()
    expect((await (await server.me.request("/api/v1/whoami")).json()).atHome).toBe(true)
  })

  it("are closed to the local token on a shared server", async () => {
    const shared = await served(["--public-url", "https://skills.example"])
    expect(await statusesFor(shared.me, offered)).toEqual([403])
  })

  it("leave out the other operations on folders", async () => {
    const others = Object.keys(folderOperations).filter((name) => !offered.includes(name))
    expect(others).toContain("init")
    expect(await statusesFor(server.me, others)).toEqual([404])
  })

  it("take no folder but a project that the library has pins in", async () => {
    const [known, other] = [scratch(), scratch()].map((folder) => realpathSync(folder))
    await linked("notes")
    await server.user.json(["link", "notes", "-a", "claude-code"], { cwd: known })
    writeFileSync(join(other, "skillbook.lock"), readFileSync(join(known, "skillbook.lock")))
    const status = async (name, input) => (await server.me.post(name, input)).status

    for (const name of ["link", "unlink", "update", "repair"])
      for (const where of [{ dirs: [other] }, { cwd: other }, { global: false }])
        expect(await status(name, { names: ["notes"], ...where }), name).toBe(400)
    for (const cwd of [other, join(known, ".."), join(known, ".claude"), ""]) {
      expect(await status("status", { cwd })).toBe(403)
      expect(await status("install", { cwd })).toBe(403)
      expect(await status("adopt", { cwd, names: [] })).toBe(403)
    }
    expect(readdirSync(other)).toEqual(["skillbook.lock"])

    expect((await server.me.call("links")).projects).toEqual([known])
    rmSync(join(known, ".claude"), { recursive: true })
    await server.me.call("install", { cwd: known })
    expect(existsSync(join(known, ".claude/skills/notes/SKILL.md"))).toBe(true)
  })

  it("repair an edited copy, and give the edit back on undo", async () => {
    await linked("memo")
    appendFileSync(copyOf("memo"), "My line.\n")
    const { changeId } = await server.me.call("repair", { names: ["memo"] })
    expect(readFileSync(copyOf("memo"), "utf8")).toBe(skillText("memo"))
    await server.me.call("undo", { change: changeId })
    expect(readFileSync(copyOf("memo"), "utf8")).toContain("My line.")
  })

  it("take an update only as it was seen, with a choice for each conflict", async () => {
    const version = (first, last) => skillText("guide", `${first}\n\nBetween.\n\n${last}`)
    const source = scratch({ "SKILL.md": version("One.", "Two.") })
    const publish = (...lines) => writeFileSync(join(source, "SKILL.md"), version(...lines))
    const look = async () => (await server.me.call("update", { names: ["guide"], dryRun: true })).conflicts[0]
    const take = async ({ name, sourceDigest, places }, ...takes) => {
      const choices = takes.map((take, n) => ({ place: places[n].id, take }))
      const { updated } = await server.me.call("update", { names: [name], reviewed: [{ name, sourceDigest, choices }] })
      return updated.length
    }
    await server.me.call("add", { source })
    await server.me.call("link", { names: ["guide"], agents: ["claude-code"] })
    await server.me.call("edit", { name: "guide", text: version("My one.", "My two.") })
    publish("Their one.", "Their two.")
    const seen = await look()

    expect(await take(seen, "theirs")).toBe(0)
    writeFileSync(join(source, "extra.md"), "Not seen.")
    expect(await take(seen, "theirs", "mine")).toBe(0)
    expect(readFileSync(copyOf("guide"), "utf8")).toBe(version("My one.", "My two."))
    expect(await take(await look(), "theirs", { text: "Our two." })).toBe(1)
    expect(readFileSync(copyOf("guide"), "utf8")).toBe(version("Their one.", "Our two."))
  })
})
