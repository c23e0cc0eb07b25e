import { existsSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { declared, kitFiles, under } from "../../../properties/install/samples.fixture.js"
import { newUser } from "../../../properties/support/cli.js"
import { read, write } from "../../../properties/support/folders.js"
import { githubStandIn } from "../../../properties/support/github.js"
import { hasGit } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"

const user = newUser()
const cwd = scratch({
  "skills/good/SKILL.md": skillText("good"),
  "skills/good/examples/SKILL.md": "Only a file of the skill above.",
  "skills/moved/skill.md": skillText("other"),
  "skills/odd/SKILL.md": "---\nname: odd\ndescription: Use when: asked\n---\n",
  "empty/README.md": "",
})
/** Leaves out that the samples have short descriptions. */
const validate = async (args, input = "") => {
  const { status, stdout } = await user.run(["validate", "--json", ...args], { cwd, input })
  const problems = JSON.parse(stdout).problems.filter(({ code }) => code !== "thin-description")
  return [status, ...problems.map((p) => `${p.path}:${p.line} ${p.severity} ${p.code}`)]
}

it("checks every skill of a folder, fails only on errors, and makes no library", async () => {
  expect(await validate(["skills"])).toEqual([0, "skills/odd/SKILL.md:3 warning invalid-yaml"])
  expect(await validate(["skills/", "--profile", "spec"])).toEqual([
    3,
    "skills/moved/skill.md:2 error name-unlike-folder",
    "skills/odd/SKILL.md:3 error invalid-yaml",
  ])
  expect(existsSync(join(user.home, ".skillbook"))).toBe(false)
})

it("holds a SKILL.md to its folder's name, and piped text to none", async () => {
  const spec = ["--profile", "spec"]
  expect(await validate(["./skills/moved/skill.md", ...spec])).toEqual([
    3,
    "./skills/moved/skill.md:2 error name-unlike-folder",
  ])
  expect(await validate(["-", ...spec], skillText("any"))).toEqual([0])
})

it("does not pass a folder without skills", async () => {
  expect(await validate(["empty"])).toEqual([3, "empty:1 error no-skill-file"])
})

it("fails the plugins that add would refuse, saying each fault once", async () => {
  const source = scratch({
    ...under("extra", { ...declared(kitFiles, { id: "extra" }), "extra.md": "" }),
    ...under("faulty", declared({ "skills/a/SKILL.md": "No frontmatter." }, { id: "faulty" })),
    ...under("sites", declared({ "sites/a.json": '{"a.test": "Be brief."}' })),
    "unread/.claude-plugin/plugin.json": "{",
  })
  expect(await validate([source])).toEqual([
    3,
    `${source}/faulty/skills/a/SKILL.md:1 error no-frontmatter`,
    `${source}/extra:1 error invalid-plugin`,
    `${source}/unread:1 error invalid-plugin`,
  ])
  expect(await validate([join(source, "sites")])).toEqual([0])
})

it.runIf(hasGit())("takes no mistyped path for a repository", async () => {
  const github = await githubStandIn()
  github.publish("skills/god", { "SKILL.md": skillText("remote") })
  expect((await user.run(["validate", "skills/god"], { cwd, env: github.env })).status).toBe(1)
})

it("passes what new makes, and fails a warning with --strict in every format", async () => {
  const options = { cwd: scratch() }
  const run = (...args) => user.run(args, options)
  expect(await run("new", "./a,b/Release Notes")).toMatchObject({ status: 0 })
  expect(JSON.parse(read(options.cwd, "a,b/Release Notes/evals/evals.json")).skill_name).toBe("release-notes")
  expect(await run("validate", ".", "--strict")).toMatchObject({ status: 0 })

  const edited = `${read(options.cwd, "a,b/Release Notes/SKILL.md")}[Guide](100%25.md)\n`
  write(options.cwd, "a,b/Release Notes/SKILL.md", edited)
  expect((await run("new", "./a,b/Release Notes")).status).toBe(3)
  expect(read(options.cwd, "a,b/Release Notes/SKILL.md")).toBe(edited)
  expect(await run("validate", ".", "--format", "github")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(
      "::warning file=a%2Cb/Release Notes/SKILL.md,line=9,title=dead-link::The link to 100%25.md leads",
    ),
  })
  const { status, stdout } = await run("validate", options.cwd, "--strict", "--format", "sarif")
  const physicalLocation = { artifactLocation: { uri: "a%2Cb/Release%20Notes/SKILL.md" }, region: { startLine: 9 } }
  expect([status, JSON.parse(stdout).runs[0].results]).toMatchObject([
    3,
    [{ ruleId: "dead-link", level: "warning", locations: [{ physicalLocation }] }],
  ])
})
