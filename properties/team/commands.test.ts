// A lead and a follower at the command line, with a real server and real git.

import { execFileSync } from "node:child_process"
import { mkdirSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { newUser } from "../support/cli.js"
import { replaceIn } from "../support/folders.js"
import { gitRepository } from "../support/git-repository.js"
import { scratch, skillText } from "../support/scratch.js"
import { startServer } from "../support/server.js"

const reason = "Sends files away"
const source = (...names) =>
  scratch(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name, "Steps.")])))

const emptyRepository = () => {
  const url = scratch()
  execFileSync("git", ["init", "--bare", "--quiet", url])
  const paths = () => String(execFileSync("git", ["-C", url, "ls-tree", "-r", "--name-only", "HEAD"])).split("\n")
  return { url, skills: () => paths().filter((path) => path.startsWith("skills/")) }
}

const newFollower = () => {
  const me = newUser()
  const skills = join(me.home, ".claude/skills")
  mkdirSync(skills, { recursive: true })
  return { ...me, skills, folders: () => readdirSync(skills).sort() }
}

it("follows a server under review, with no repository of its own", async () => {
  const [lead, me] = [newUser(), newFollower()]
  await lead.json(["add", source("pdf", "notes"), "--all"])
  const server = await startServer(lead.env, "--require-review")
  onTestFinished(() => server.stop())
  const admin = server.as(new URL(server.signIn).hash.replace("#token=", ""))
  const tokenFor = async (name, scopes) => (await admin.call("createToken", { name, scopes })).token
  const ana = server.as(await tokenFor("ana", ["read", "write"]))
  const env = { SKILLBOOK_TOKEN: await tokenFor("ben", ["read"]) }
  expect((await me.run(["follow", server.url], { env })).stdout).toContain("Reported to the server")
  expect(me.folders()).toEqual(["notes", "pdf"])
  expect((await me.run(["sync", "--status"])).stdout).toContain(`Follows ${server.url}, for claude-code.`)

  expect(await ana.post("create", { text: skillText("unreviewed") })).toMatchObject({ status: 409 })
  const asked = () => server.logs.filter((line) => line.includes('"actor":"ben"')).length
  const before = asked()
  expect(await me.json(["sync"], { env })).toMatchObject({ remote: null, received: 0, sent: 0, conflicts: [] })
  await expect.poll(asked).toBe(before + 1)

  replaceIn(me.skills, "pdf/SKILL.md", "Steps.", "My steps.")
  await ana.call("revoke", { name: "pdf", reason })
  expect(await me.run(["sync"], { env })).toMatchObject({
    status: 0,
    stdout: `From ${server.url}:\n  revoked pdf: ${reason}\n`,
    stderr: expect.stringContaining("pdf-edited"),
  })
  expect(me.folders()).toEqual(["notes"])
  expect((await ana.call("where", { name: "pdf" })).followers).toMatchObject([{ who: "ben", enabled: false }])

  await server.stop()
  const offline = await me.run(["--json", "sync"], { env })
  expect([offline.status, JSON.parse(offline.stdout).error.code]).toEqual([1, "network"])
  expect(await me.json(["load", "notes"])).toMatchObject({ status: "loaded" })

  // Nor is following a way to get skills into a library that requires review.
  const other = gitRepository({ "skills/more/SKILL.md": skillText("more") })
  expect(JSON.parse((await lead.run(["--json", "follow", other.folder])).stdout).error.code).toBe("proposed")
}, 120_000)

it("follows a repository beside its own, and sends nothing of one to the other", async () => {
  const [lead, me, team, own] = [newUser(), newFollower(), emptyRepository(), emptyRepository()]
  await lead.json(["add", source("pdf", "notes"), "--all"])
  await lead.json(["sync", team.url])
  expect(await lead.run(["follow", team.url])).toMatchObject({ status: 2 })
  await me.json(["add", source("mine")])
  await me.json(["follow", team.url])
  expect(await me.run(["sync", team.url])).toMatchObject({ status: 2 })
  replaceIn(me.skills, "notes/SKILL.md", "Steps.", "My steps.")
  expect(await me.json(["sync", own.url])).toMatchObject({ sent: 1, warnings: [] })
  expect(own.skills()).toEqual(["skills/mine/SKILL.md"])
  expect(team.skills()).toEqual(["skills/notes/SKILL.md", "skills/pdf/SKILL.md"])

  await lead.json(["revoke", "pdf", "--reason", reason])
  await lead.json(["sync"])
  rmSync(own.url, { recursive: true })
  expect(await me.run(["sync"])).toMatchObject({ status: 1, stdout: expect.stringContaining(reason) })
  expect(me.folders()).toEqual(["notes"])
}, 120_000)
