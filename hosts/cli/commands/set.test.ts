import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { newUser } from "../../../properties/support/cli.js"
import { write } from "../../../properties/support/folders.js"
import { openLibrary } from "../../../properties/support/library.js"
import { newKit } from "../../../properties/support/plugin-kit.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"

const names = (found) => found.map(({ name }) => name)
const kit = () =>
  scratch({ ".claude-plugin/plugin.json": '{"name": "kit"}', "skills/ship/SKILL.md": skillText("ship") })

const withSet = async () => {
  const book = await openLibrary()
  for (const name of ["a", "b", "c"]) await book.create({ text: skillText(name) })
  await book.add({ source: kit() })
  await book.setAdd({ set: "web", names: ["a", "b", "kit"] })
  const [members, on] = [async () => names((await book.setList())[0].members), async () => names(await book.loadable())]
  return { book, members, on }
}

it("keeps a member through a rename and an undone removal, and takes no namesake for it", async () => {
  const { book, members } = await withSet()
  await book.edit({ name: "a", text: skillText("z") })
  await book.create({ text: skillText("a") })
  await book.remove({ name: "b" })
  expect(await members()).toEqual(["kit", "z"])
  await book.undo()
  expect(await members()).toEqual(["b", "kit", "z"])
  await book.setRemove({ set: "web", names: ["z"] })
  expect(await members()).toEqual(["b", "kit"])
  await book.setRemove({ set: "@web" })
  expect(await book.setList()).toEqual([])
  await book.undo()
  expect(await members()).toEqual(["b", "kit"])
})

it("switches and removes several as one change, or none", async () => {
  const { book, on } = await withSet()
  await expect(book.disableMany({ names: ["a", "absent"] })).rejects.toMatchObject({ code: "not-found" })
  await expect(book.disableMany({ names: ["a", "@wbe"] })).rejects.toThrow('Did you mean "web"')
  await expect(book.removeMany({ names: ["a", "ship"] })).rejects.toMatchObject({ code: "read-only" })
  expect(await on()).toEqual(["a", "b", "c", "ship"])

  await book.disableMany({ names: ["@web", "a", "ship"] })
  expect(await on()).toEqual(["c"])
  expect(await book.enableMany({ names: ["a", "ship"] })).toMatchObject({
    switched: [{ enabled: true }, { enabled: false }],
    warnings: [{ code: "plugin-disabled" }],
  })
  await book.undo()
  expect((await book.enableMany({ names: ["ship", "@web"] })).warnings).toEqual([])

  await book.removeMany({ names: ["@web", "ship"] })
  expect([await on(), await book.pluginList()]).toEqual([["c"], []])
  await book.undo()
  expect(await on()).toEqual(["a", "b", "c", "ship"])
})

it("takes @SET in each command that takes several names", async () => {
  const user = newUser()
  const source = scratch(Object.fromEntries(["a", "b", "c"].map((name) => [`${name}/SKILL.md`, skillText(name)])))
  const folder = join(user.home, ".claude/skills")
  await user.json(["add", source, "--all"])
  expect((await user.run(["set", "add", "web", "a", "b"])).stdout).toBe("Added a, b to @web.\n")
  expect((await user.run(["set", "list"])).stdout).toMatch(/@web +a, b/)
  await user.json(["link", "@web", "-g", "-a", "claude-code"])
  expect(readdirSync(folder)).toEqual(["a", "b"])

  for (const name of ["a", "c"]) write(source, `${name}/SKILL.md`, skillText(name, "Newer."))
  expect(names((await user.json(["outdated", "@web"])).outdated)).toEqual(["a"])
  expect(names((await user.json(["update", "@web", "-y"])).updated)).toEqual(["a"])
  expect(names((await user.json(["track", source, "@web", "--dry-run"])).tracked)).toEqual(["a", "b"])
  write(folder, "b/SKILL.md", skillText("b", "Edited."))
  expect(names((await user.json(["adopt", "@web", "-g"])).adopted)).toEqual(["b"])

  expect((await user.run(["disable", "@web"])).stdout).toBe("a is now disabled.\nb is now disabled.\n")
  expect(readdirSync(folder)).toEqual([])
  await user.json(["enable", "a", "b"])
  expect(names((await user.json(["unlink", "@web", "-g"])).unlinked)).toEqual(["a", "b"])

  // No names would mean everything.
  await user.json(["remove", "a", "b"])
  expect(await user.run(["update", "@web", "-y"])).toMatchObject({
    stderr: expect.stringContaining("has been removed"),
  })
  expect(names((await user.json(["outdated"])).outdated)).toEqual(["c"])
})

it("links and unlinks only the part of a plugin that is in a set", async () => {
  const user = newUser()
  await user.json(["add", newKit()])
  await user.json(["set", "add", "web", "kit:brief"])
  const linked = () => readdirSync(join(user.cwd, ".claude/skills/kit/skills"))
  await user.json(["link", "@web", "-a", "claude-code"])
  expect(linked()).toEqual(["brief"])
  for (const command of ["outdated", "update"]) await user.json([command, "@web"])
  await user.json(["link", "kit"])
  await user.json(["unlink", "@web"])
  expect(linked()).toEqual(["recap"])
})
