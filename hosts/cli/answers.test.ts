import { readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { packageFiles } from "../../core/runnable/runtime.fixture.js"
import { newUser, onServer } from "../../properties/support/cli.js"
import { write } from "../../properties/support/folders.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { skippedLines } from "./add/render.js"

it("names a skill that was skipped for a fault in its files", async () => {
  const source = scratch({ "SKILL.md": "---\nname: [\n", "skills/one/SKILL.md": skillText("one") })
  expect((await newUser().run(["add", source, "--all"])).stderr).toMatch(/skipped:\n {2}\S+ \(the top folder\): /)
  const reason = ".github/A.md and .github/a.md claim the same path."
  expect(skippedLines([{ path: ".", name: "root", reason }])).toEqual([`  root (the top folder): ${reason}`])
})

it("does not call a plugin's skill another version of the same bytes", async () => {
  const source = scratch({ ".claude-plugin/plugin.json": '{"name": "kit"}', "skills/a/SKILL.md": skillText("a") })
  const { run, json } = newUser()
  await json(["add", source, "--skill", "a"])
  expect((await run(["add", source, "--all"])).stderr).toContain("a is already here with the same content")
})

it.skipIf(onServer())("says what an undo did, and that a purge erased nothing", async () => {
  const [author, { run, json, cwd }] = [newUser(), newUser()]
  await author.json(["add", scratch({ "SKILL.md": skillText("a") }), "--agent", "claude-code"])
  write(cwd, "skillbook.lock", readFileSync(join(author.cwd, "skillbook.lock"), "utf8"))
  await json(["install"])
  expect((await run(["purge", "a", "--yes"])).stdout).toMatch(/^Nothing of a was erased\..*"skillbook unlink a"/s)
  await json(["new", "b", "--description", "B"])
  expect((await run(["undo"])).stdout).toContain("This undo:\n  removed b")
})

it("does not call a skill ready while its scopes are not granted", async () => {
  const { run, json } = newUser()
  await json(["add", scratch(packageFiles("acme/a", { authorization: { scopes: ["a:read"] } }))])
  expect((await run(["trust", "acme/a"])).stdout).toContain("not ready to call")
  expect((await run(["trust", "acme/a", "--scope", "a:read"])).stdout).toContain("It is ready to call")
})
