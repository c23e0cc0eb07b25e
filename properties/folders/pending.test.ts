import { afterEach, describe, expect, it, vi } from "vitest"
import { read, replaceIn, snapshot, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import { newMachine } from "./machine.js"

/** Runs before each write to a file in this process. */
const hook = vi.hoisted(() => ({ before: (_name: string, _paths: string) => {} }))
afterEach(() => Object.assign(hook, { before: () => {} }))

vi.mock("node:fs", async (original) => {
  const fs = await original()
  const hooked = (name) => [
    name,
    (...args) => {
      hook.before(name, args.slice(0, name === "renameSync" ? 2 : 1).join(" "))
      return fs[name](...args)
    },
  ]
  return { ...fs, ...Object.fromEntries(["renameSync", "unlinkSync", "writeFileSync"].map(hooked)) }
})

const failAt = (pattern: RegExp, code: string) => {
  hook.before = (name, paths) => {
    if (pattern.test(`${name} ${paths}`)) throw Object.assign(new Error(code), { code })
  }
}

const text = (first, last) => skillText("notes", `${first}\n\nmiddle\n\n${last}`)
const folder = ".claude/skills/notes"
const entry = `${folder}/SKILL.md`

describe.each([
  ["project", false],
  ["home", true],
])("an update in the %s", (place, global) => {
  const outdated = async () => {
    const machine = newMachine()
    const source = scratch({ "SKILL.md": text("start", "v1"), "a.md": "v1" })
    await machine.must("addTo", { source, agents: ["claude-code"], global })
    write(source, "SKILL.md", text("start", "v2"))
    write(source, "a.md", "v2")
    const root = machine[place]
    const states = async () => (await machine.must("status")).copies.map(({ state }) => state)
    return { ...machine, root, states, edit: () => replaceIn(root, entry, "start", "mine") }
  }
  const merged = { "SKILL.md": text("mine", "v2"), "a.md": "v2" }

  it.each([/writeFileSync .*skillbook-partial\/a.md/, /renameSync .*a.md/])(
    "keeps a file that is saved during %s, and says that it failed",
    async (moment) => {
      const { call, must, root, edit, states } = await outdated()
      hook.before = (name, paths) => {
        if (!moment.test(`${name} ${paths}`)) return
        hook.before = () => {}
        edit()
      }
      expect(await call("update", { yes: true })).toMatchObject({ _tag: "Failed" })
      expect([read(root, entry), await states()]).toEqual([text("mine", "v1"), ["pending"]])
      await must("update", { yes: true })
      expect(snapshot(`${root}/${folder}`)).toEqual(merged)
    },
  )

  const interruptions = {
    "a kill between two renames": async ({ kill }) =>
      expect(await kill(["update", "-y"], 2, "renameSync.*notes")).toBe(true),
    "a full disk": async ({ call }) => {
      failAt(/skillbook-partial\//, "ENOSPC")
      expect(await call("update", { yes: true })).toMatchObject({ message: expect.stringContaining("ENOSPC") })
      hook.before = () => {}
    },
  }

  describe.each(Object.entries(interruptions))("after %s and an edit", (_, interrupt) => {
    it.each(["update", "adopt"])("is pending, and %s keeps both the edit and the new version", async (operation) => {
      const machine = await outdated()
      const { must, root, edit, states } = machine
      await interrupt(machine)
      edit()
      expect(await states()).toEqual(["pending"])
      await must(operation, operation === "adopt" ? { global } : { yes: true })
      expect(snapshot(`${root}/${folder}`)).toEqual(merged)
      expect((await must("show", { name: "notes" })).raw).toBe(text(operation === "adopt" ? "mine" : "start", "v2"))
      expect(await states()).toEqual([operation === "adopt" ? "ok" : "edited"])
    })
  })

  it("stays pending while the edit conflicts, and is not adopted", async () => {
    const machine = await outdated()
    const { must, root, states } = machine
    await interruptions["a full disk"](machine)
    replaceIn(root, entry, "v1", "mine")
    expect(await must("adopt", { global })).toMatchObject({ adopted: [], warnings: [{ code: "changed-meanwhile" }] })
    expect([await states(), (await must("show", { name: "notes" })).raw]).toEqual([["pending"], text("start", "v2")])
    await must("update", { yes: true, resolve: "mine" })
    expect(snapshot(`${root}/${folder}`)).toEqual({ "SKILL.md": text("start", "mine"), "a.md": "v2" })
  })

  it("can be undone while it is half written", async () => {
    const { call, must, folders, states } = await outdated()
    const before = folders()
    failAt(/renameSync .*SKILL.md/, "EACCES")
    await call("update", { yes: true })
    await must("undo")
    expect([folders(), await states()]).toEqual([before, ["ok"]])
  })

  it("fails while its folder is unwritable, and lets other skills be linked", async () => {
    const { call, must, root, states } = await outdated()
    const link = (name) => call("link", { names: [name], agents: ["claude-code"], global })
    await must("create", { text: skillText("other") })
    failAt(/renameSync .*skills\/notes\//, "EACCES")
    expect(await call("update", { yes: true })).toMatchObject({ code: "file" })
    expect(await link("other")).toMatchObject({ linked: [{ name: "other" }], warnings: [{ code: "file" }] })
    expect(read(root, ".claude/skills/other/SKILL.md")).toBe(skillText("other"))
    expect(await link("notes")).toMatchObject({ code: "file" })
    expect(await states()).toEqual(["pending", "ok"])
    hook.before = () => {}
    expect([await states(), read(root, entry)]).toEqual([["ok", "ok"], text("start", "v2")])
  })
})

it("does not overwrite a lock that is saved while folders are written", async () => {
  const { call, must, project } = newMachine()
  await must("create", { text: skillText("notes") })
  hook.before = (name) => {
    if (name !== "renameSync" || !snapshot(project)[".claude/skills/.skillbook-partial/SKILL.md"]) return
    hook.before = () => {}
    write(project, "skillbook.lock", "<<<<<<< mine")
  }
  expect(await call("link", { names: ["notes"], agents: ["claude-code"] })).toMatchObject({ _tag: "Failed" })
  expect(read(project, "skillbook.lock")).toBe("<<<<<<< mine")
})
