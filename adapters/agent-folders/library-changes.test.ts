import { existsSync, readlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { read, snapshot, write } from "../../properties/support/folders.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { newComputer } from "./computer.fixture.js"

const kit = {
  ".claude-plugin/plugin.json": '{"name": "kit"}',
  "skills/brief/SKILL.md": skillText("brief", "From the plugin."),
  "skills/plan/SKILL.md": skillText("plan"),
}

it("gives a plugin the links of the skills that it replaces, until it is unlinked or undone", async () => {
  const { must, home, warnings } = newComputer()
  for (const name of ["brief", "plan"]) write(home, `.claude/skills/${name}/SKILL.md`, skillText(name))
  const copied = snapshot(home)
  await must("adopt", { global: true })
  await must("add", { source: scratch(kit), onConflict: "overwrite" })
  expect(readlinkSync(join(home, ".claude/skills/brief"))).toBe(".plugins/kit/skills/brief")
  expect(read(home, ".claude/skills/brief/SKILL.md")).toBe(kit["skills/brief/SKILL.md"])
  expect((await must("status")).copies).toMatchObject([{ name: "kit", state: "ok" }])
  await must("undo")
  expect(snapshot(home)).toEqual(copied)

  await must("add", { source: scratch(kit), onConflict: "overwrite" })
  const linked = snapshot(home)
  await must("unlink", { names: ["kit"], global: true })
  expect([snapshot(home), (await must("status")).copies]).toEqual([{}, []])
  await must("undo")
  expect([snapshot(home), warnings]).toEqual([linked, []])
})

it("removes a copy whose SKILL.md was given another name on its way out", async () => {
  const { must, home, warnings } = newComputer()
  await must("create", { text: skillText("notes") })
  await must("add", { source: scratch({ "SKILL.md": skillText("notes", "other") }), onConflict: "rename" })
  await must("link", { names: ["notes-2"], agents: ["claude-code"], global: true })
  await must("remove", { name: "notes-2" })
  expect([snapshot(home), warnings]).toEqual([{}, []])
})

it.each([
  ["disable", { name: "notes" }, "notes", "still-pinned"],
  ["disable", { name: "brief" }, "kit", "still-pinned"],
  ["pluginDisable", { id: "kit" }, "kit", "still-pinned"],
  ["remove", { name: "notes" }, "notes", "ok"],
  ["pluginRemove", { id: "kit" }, "kit", "ok"],
])("says at %s %j, and in status, that a project still pins it", async (operation, input, pin, state) => {
  const { must, project, warnings } = newComputer()
  for (const files of [kit, { "SKILL.md": skillText("notes") }])
    await must("addTo", { source: scratch(files), agents: ["claude-code"] })
  await must(operation, input)
  const remedies = [{ operation: "unlink", input: { names: [pin] } }]
  expect(warnings).toMatchObject([{ code: "still-pinned", message: expect.stringContaining(project), remedies }])
  const status = await must("status")
  expect(status.warnings).toEqual(warnings)
  expect(status.copies.find(({ name }) => name === pin).state).toBe(state)
  await must("unlink", { names: [pin] })
  expect((await must("status")).warnings).toEqual([])
})

it("refuses a pin without files", async () => {
  const { call, project } = newComputer()
  const pins = [{ name: "empty", kind: "skill", agents: ["claude-code"], files: [] }]
  write(project, "skillbook.lock", JSON.stringify({ version: 1, pins }))
  for (const operation of ["install", "checkInstall"])
    expect(await call(operation)).toMatchObject({ code: "invalid-lock", message: expect.stringContaining("no files") })
})

it("leaves a purged skill's text neither in the user's folders nor in its own", async () => {
  const { must, home } = newComputer()
  const text = skillText("notes", "hunter2")
  await must("addTo", { source: scratch({ "SKILL.md": text }), agents: ["claude-code"], global: true })
  write(home, ".skillbook/folders/upstream/notes/SKILL.md", text)
  const texts = () => JSON.stringify([snapshot(home), snapshot(join(home, ".skillbook"))])
  await must("purge", { name: "notes" })
  expect(texts()).not.toContain("hunter2")
  expect(existsSync(join(home, ".claude/skills/notes"))).toBe(false)
})
