import { readdirSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { scratch } from "../support/scratch.js"
import { text } from "./upstream.fixture.js"

it("settles a conflict in the user's editor, keeps unfinished text, and never calls the unchecked up to date", async () => {
  const source = scratch({ "a/SKILL.md": text("a"), "b/SKILL.md": text("b") })
  const { run, json, env } = newUser()
  await json(["add", source, "--all"])
  await json(["add", "-"], { input: text("pasted") })
  await json(["edit", "a", "--file", "-"], { input: text("a", { 0: "Mine." }) })
  for (const name of ["a", "b"]) write(source, `${name}/SKILL.md`, text(name, { 0: "Theirs." }))

  const rest = await run(["update", "--yes", "--keep-going"])
  expect(rest).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/base:\s+Step 0.*mine:\s+Mine.*theirs:\s+Theirs.*Updated b\./s),
  })

  const editing = (change) => {
    const script = `const fs = require("fs"), [, , path] = process.argv; fs.writeFileSync(path, fs.readFileSync(path, "utf8")${change})`
    const EDITOR = `"${process.execPath}" "${join(scratch({ "editor.cjs": script }), "editor.cjs")}"`
    return run(["update", "--yes", "--resolve", "edit"], { env: { EDITOR } })
  }
  const drafts = () => readdirSync(join(env.SKILLBOOK_HOME, "drafts"))
  expect(await editing(' + "Half done."')).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("Your text is kept in"),
  })
  expect(drafts()).toHaveLength(1)
  expect(await editing('.replace(/<{7}.*theirs/s, "Both.")')).toMatchObject({ status: 0 })
  expect(drafts()).toEqual([])
  expect((await json(["show", "a"])).raw).toBe(`${text("a", { 0: "Both." })}Half done.`)

  const { stdout } = await run(["outdated"])
  expect(stdout).toMatch(/Not checked.*pasted/)
  expect(stdout).not.toContain("up to date")
})

it("names each conflict once, and keeps what was settled when another is left with markers", async () => {
  const source = scratch({ "a/SKILL.md": text("a"), "b/SKILL.md": text("b") })
  const { run, json } = newUser()
  await json(["add", source, "--all"])
  for (const name of ["a", "b"]) {
    await json(["edit", name, "--file", "-"], { input: text(name, { 0: "Mine." }) })
    write(source, `${name}/SKILL.md`, text(name, { 0: "Theirs." }))
  }
  expect((await run(["update", "--yes"])).stderr.match(/a\/SKILL\.md/g)).toHaveLength(1)

  const settling = (name) => {
    const script = `const fs = require("fs"), [, , path] = process.argv, text = fs.readFileSync(path, "utf8")
      if (text.includes("name: ${name}")) fs.writeFileSync(path, text.replace(/<{7}.*theirs/s, "Both."))`
    const EDITOR = `"${process.execPath}" "${join(scratch({ "editor.cjs": script }), "editor.cjs")}"`
    return run(["update", "--yes", "--resolve", "edit"], { env: { EDITOR } })
  }
  expect((await settling("a")).stderr.match(/.*Your text is kept/g)).toEqual(["a/SKILL.md: Your text is kept"])
  expect(await settling("b")).toMatchObject({ status: 0 })
  for (const name of ["a", "b"]) expect((await json(["show", name])).raw).toBe(text(name, { 0: "Both." }))
})
