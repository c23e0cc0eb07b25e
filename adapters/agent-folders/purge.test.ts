import { expect, it } from "vitest"
import { read, write } from "../../properties/support/folders.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { newComputer } from "./computer.fixture.js"

const entry = ".claude/skills/notes/SKILL.md"

/** The version that came from the source is purged, and with it the base of any merge. */
const cleaned = async () => {
  const computer = newComputer()
  const source = scratch({ "SKILL.md": skillText("notes", "hunter2") })
  await computer.must("add", { source })
  await computer.must("edit", { name: "notes", text: skillText("notes", "Clean.") })
  await computer.must("purge", { name: "notes", at: 1 })
  return { ...computer, source }
}

it("links a skill whose original is purged, and a clone installs it", async () => {
  const { must, project } = await cleaned()
  await must("link", { names: ["notes"], agents: ["claude-code"] })
  const clone = newComputer()
  write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
  await clone.must("install")
  expect(read(clone.project, entry)).toBe(skillText("notes", "Clean."))
})

it("updates such a skill once the user has chosen a side", async () => {
  const { call, must, source } = await cleaned()
  write(source, "SKILL.md", skillText("notes", "Newer."))
  expect(await call("update", { global: true, yes: true })).toMatchObject({ _tag: "Refused" })
  await must("update", { global: true, resolve: "theirs", yes: true })
  expect((await must("show", { name: "notes" })).body).toBe("Newer.\n")
})

it("names a project that pins the skill under another name, and erases that once it is unlinked", async () => {
  const { must, project } = newComputer()
  const linked = { names: ["notes-2"], agents: ["claude-code"] }
  await must("create", { text: skillText("notes") })
  await must("add", { source: scratch({ "SKILL.md": skillText("notes", "hunter2") }), onConflict: "rename" })
  await must("link", linked)
  const { kept } = await must("purge", { name: "notes-2" })
  expect(kept).toContainEqual({ path: "SKILL.md", heldBy: [`the project ${project}`] })
  await must("unlink", linked)
  await must("purge", { name: "notes-2" })
  expect(Buffer.from((await must("backup")).bytes).toString()).not.toContain("hunter2")
})

it("says that a pin keeps what was only installed, and how to erase it", async () => {
  const { must, project } = newComputer()
  await must("addTo", { source: scratch({ "SKILL.md": skillText("notes", "hunter2") }), agents: ["claude-code"] })
  const clone = newComputer()
  write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
  await clone.must("install")
  const { erased, warnings } = await clone.must("purge", { name: "notes" })
  expect([erased, warnings]).toMatchObject([0, [{ code: "not-erased", remedies: [{ operation: "unlink" }] }]])
  await clone.must("unlink", warnings[0].remedies[0].input)
  expect(await clone.must("purge", { name: "notes" })).toMatchObject({ kept: [], warnings: [] })
  expect(Buffer.from((await clone.must("backup")).bytes).toString()).not.toContain("hunter2")
})
