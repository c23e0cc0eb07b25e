import { rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { newUser } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import { startServer } from "../support/server.js"

it("fails the check in a clone with no library, with status 3, the rule and its file", async () => {
  const [author, source] = [newUser(), scratch({ "SKILL.md": skillText("pdf"), "run.sh": "echo" })]
  await author.json(["add", source, "--scripts", "keep", "-a", "claude-code"])
  const file = join(author.cwd, "skillbook.policy.yaml")
  writeFileSync(file, "scripts: deny\n")
  rmSync(source, { recursive: true })
  const { status, stdout } = await newUser().run(["--json", "install", "--check"], { cwd: author.cwd })
  expect(status).toBe(3)
  expect(JSON.parse(stdout).error).toMatchObject({ code: "policy", facts: { rule: "scripts", file, name: "pdf" } })
})

it("has a running server obey each edit to the policy", async () => {
  const user = newUser()
  const { token } = await user.json(["token", "create", "writer", "--scope", "write"])
  const server = await startServer(user.env)
  onTestFinished(() => server.stop())
  const create = () => server.as(token).post("create", { text: skillText("pdf") })
  const file = join(user.env.SKILLBOOK_HOME, "policy.yaml")
  writeFileSync(file, "revoked: [{ name: pdf }]")
  expect(JSON.stringify((await create()).body)).toContain('"code":"policy"')
  writeFileSync(file, "revoked: []")
  expect((await create()).status).toBe(200)
})
