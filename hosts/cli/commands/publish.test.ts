import { execFile } from "node:child_process"
import { readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { promisify } from "node:util"
import { describe, expect, it } from "vitest"
import { agentFor, hasAgents } from "../../../properties/agents/clients.js"
import { newUser } from "../../../properties/support/cli.js"
import { read, skillsCli, snapshot, write } from "../../../properties/support/folders.js"
import { gitRepository } from "../../../properties/support/git-repository.js"
import { site } from "../../../properties/support/loopback.js"
import { hasGit, needs } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"

const author = newUser()
const hasPeer = needs("the skills CLI in SKILLBOOK_TEST_PEERS, and SKILLBOOK_TEST_NODE22", skillsCli)
const two = {
  "skills/notes/SKILL.md": skillText("notes"),
  "skills/notes/guide.md": "Guide.",
  "tools/deep/build/SKILL.md": skillText("build"),
}

const installedByPeer = async (source) => {
  const { cwd, env } = newUser({ DISABLE_TELEMETRY: "1", DO_NOT_TRACK: "1" })
  const args = [skillsCli.script, "add", source, "-s", "*", "-a", "codex", "-y"]
  await promisify(execFile)(skillsCli.node, args, { cwd, env })
  return readdirSync(join(cwd, ".agents/skills"))
}

describe.runIf(hasGit() && hasPeer && hasAgents())("a published repository", () => {
  it.each([
    ["several skills", two, ["build", "notes"]],
    ["one skill at its top", { "SKILL.md": skillText("notes") }, ["notes"]],
  ])("of %s installs with the printed commands, after a README too", async (_, files, names) => {
    const repository = gitRepository(files)
    write(repository.folder, ".gitignore", "out/\n")
    write(repository.folder, "out/notes/SKILL.md", skillText("notes"))
    repository.git("remote", "add", "origin", "https://ada:hunter2@github.com/acme/kit.git")
    expect((await author.json(["publish", repository.folder])).install).toEqual({
      skillbook: ["skillbook add acme/kit"],
      claudeCode: ["claude plugin marketplace add acme/kit", "claude plugin install kit@kit"],
      skills: ["npx skills add acme/kit"],
    })
    repository.commit({ "README.md": "# Kit" })
    expect((await author.json(["publish", repository.folder])).written).toEqual([])

    const url = pathToFileURL(repository.folder).href
    expect((await newUser().json(["add", url])).skills.map(({ name }) => name).sort()).toEqual(names)
    expect(await installedByPeer(url)).toEqual(names)
    const claude = agentFor(newUser(), "claude-code")
    for (const args of [
      ["marketplace", "add", repository.folder],
      ["install", "kit@kit"],
    ])
      expect(await claude.run(["plugin", ...args])).toMatchObject({ status: 0 })
    const { received } = await claude.ask("Hello.")
    for (const name of names) expect(received[0]).toContain(`kit:${name}`)
  })
})

it("refreshes manifests, and keeps the author's fields and formatting", async () => {
  const manifest = (skills) =>
    `\ufeff{\r\n\t"name": "kit",\r\n\t"version": "2.0.0",\r\n\t"keywords": ["a",   "b"],\r\n\t"skills": [${skills}]\r\n}`
  const market = (version) =>
    `{"name": "acme", "owner": {"name": "Ada"}, "plugins": [{"name": "kit", "source": "./", "version": "${version}", "tags": []}]}\n`
  const folder = scratch({
    ...two,
    ".claude/skills/borrowed/SKILL.md": skillText("borrowed"),
    ".claude-plugin/plugin.json": manifest('"./skills","./gone"'),
    ".claude-plugin/marketplace.json": market("1.0.0"),
  })
  expect((await author.json(["publish", folder])).warnings).toContainEqual({
    code: "newly-listed",
    message: expect.stringContaining("./tools/deep/build"),
  })
  expect(snapshot(join(folder, ".claude-plugin"))).toEqual({
    "plugin.json": manifest('"./skills", "./tools/deep/build"'),
    "marketplace.json": market("2.0.0"),
  })
})

it("lists a repository's plugins, and its loose skills as one more", async () => {
  const folder = scratch({
    "plugins/a/.codex-plugin/plugin.json": '{"name": "a"}',
    "plugins/a/skills/one/SKILL.md": skillText("one"),
    "skills/notes/SKILL.md": skillText("notes"),
  })
  expect((await author.json(["publish", folder])).written).toHaveLength(2)
  write(folder, "skills/later/SKILL.md", skillText("later"))
  await author.json(["publish", folder])
  expect(JSON.parse(read(folder, ".claude-plugin/marketplace.json")).plugins).toMatchObject([
    { name: "a", source: "./plugins/a" },
    { source: "./", skills: ["./skills/notes", "./skills/later"] },
  ])
})

it("writes nothing for a broken skill or a manifest that lists every file, of which pack warns", async () => {
  const [broken, closed] = [
    scratch({ ...two, "skills/bad/SKILL.md": "" }),
    scratch({ "skills/a/SKILL.md": skillText("a") }),
  ]
  expect((await author.run(["plugin", "pack", closed, "--manifest", "--id", "kit"])).stderr).toContain("even a README")
  for (const folder of [broken, closed]) {
    const before = snapshot(folder)
    expect([(await author.run(["publish", folder])).status, snapshot(folder)]).toEqual([3, before])
  }
})

it.runIf(hasPeer)("writes and refreshes a well-known index", async () => {
  const folder = scratch({ ...two, "skills/old/SKILL.md": skillText("old") })
  const out = join(folder, "public")
  const publish = () => author.json(["publish", folder, "--out", out])
  await publish()
  rmSync(join(folder, "skills/old"), { recursive: true })
  write(folder, "skills/notes/guide.md", "A better guide.")
  expect((await publish()).skills).toEqual(["build", "notes"])
  expect((await publish()).written).toEqual([])
  const paths = Object.keys(snapshot(out))
  expect(paths.filter((path) => path.includes("old"))).toEqual([])

  const { url } = await site(Object.fromEntries(paths.map((path) => [`/${path}`, readFileSync(join(out, path))])))
  expect((await newUser().json(["add", url, "--all"])).skills).toHaveLength(2)
  expect(await installedByPeer(url)).toEqual(["build", "notes"])
})
