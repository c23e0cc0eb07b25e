import { describe, expect, it } from "vitest"
import { read, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import { newMachine } from "./machine.js"

const forUser = (name) => ({ names: [name], agents: ["claude-code"], global: true })
const entry = (name) => `.claude/skills/${name}/SKILL.md`

describe.each(["a restored backup", "a trial copy"])("in %s", (kind) => {
  const goBack = async (machine, backup) =>
    kind === "a trial copy" ? machine.trialCopy(backup) : machine.restore(backup).then(() => machine)

  it("leaves a skill that was made and linked after the backup, as unmanaged", async () => {
    const machine = newMachine()
    await machine.must("create", { text: skillText("a") })
    const backup = await machine.must("backup")
    await machine.must("create", { text: skillText("mine") })
    await machine.must("link", forUser("mine"))
    const older = await goBack(machine, backup)
    expect((await older.must("status", { global: true })).copies).toMatchObject([{ name: "mine", state: "unmanaged" }])
    await older.must("disable", { name: "a" })
    expect(read(machine.home, entry("mine"))).toBe(skillText("mine"))
    await older.must("adopt", { global: true })
    expect((await older.must("show", { name: "mine" })).raw).toBe(skillText("mine"))
  })

  it("neither rolls back nor deletes a version that it does not hold", async () => {
    const machine = newMachine()
    await machine.must("addTo", {
      source: scratch({ "SKILL.md": skillText("a"), "b.md": "b" }),
      agents: ["claude-code"],
      global: true,
    })
    const backup = await machine.must("backup")
    await machine.must("edit", { name: "a", text: skillText("a", "later") })
    const folders = machine.folders()
    const older = await goBack(machine, backup)
    expect((await older.must("status")).copies).toMatchObject([{ name: "a", state: "edited" }])
    for (const name of ["link", "unlink"])
      expect(await older.call(name, forUser("a"))).toMatchObject({ _tag: "Refused" })
    await older.must("edit", { name: "a", text: skillText("a", "other") })
    await older.must("remove", { name: "a" })
    expect(older.warnings).toMatchObject([{ code: "left-alone" }, { code: "left-alone" }])
    expect(machine.folders()).toEqual(folders)
  })

  it("leaves a folder that it holds but never linked, and does not write one that was unlinked since", async () => {
    const machine = newMachine()
    for (const name of ["a", "b"]) await machine.must("create", { text: skillText(name) })
    await machine.must("link", forUser("b"))
    const backup = await machine.must("backup")
    await machine.must("link", forUser("a"))
    await machine.must("unlink", forUser("b"))
    const older = await goBack(machine, backup)
    expect((await older.must("status")).copies).toMatchObject([
      { name: "b", state: "missing" },
      { name: "a", state: "unmanaged" },
    ])
    await older.must("remove", { name: "a" })
    expect(machine.folders().home).toEqual({ [entry("a")]: skillText("a") })
  })
})

it("links, updates and unlinks in a project after a restore", async () => {
  const { must, restore, project, folders } = newMachine()
  const source = scratch({ "SKILL.md": skillText("a") })
  await must("add", { source })
  const backup = await must("backup")
  for (const name of ["b", "c", "d"]) {
    await must("create", { text: skillText(name) })
    await must("link", forUser(name))
  }
  await restore(backup)
  await must("link", { names: ["a"], agents: ["claude-code"] })
  expect(read(project, entry("a"))).toBe(skillText("a"))
  write(source, "SKILL.md", skillText("a", "two"))
  await must("update", { yes: true })
  expect(read(project, entry("a"))).toBe(skillText("a", "two"))
  await must("unlink", { names: ["a"] })
  expect(Object.keys(folders().project)).toEqual(["skillbook.lock"])
})

it("leaves an interrupted write to the library that began it", async () => {
  const { must, kill, trialCopy, folders } = newMachine()
  await must("create", { text: skillText("a") })
  await must("link", forUser("a"))
  const trial = await trialCopy(await must("backup"))
  expect(await kill(["disable", "a"], 1, "unlinkSync")).toBe(true)
  await trial.must("status")
  expect(Object.keys(folders().home)).toEqual([entry("a")])
  await must("status")
  expect(folders().home).toEqual({})
})
