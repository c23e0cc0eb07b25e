import { copyFileSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { newUser, onServer } from "../../../properties/support/cli.js"
import { githubStandIn } from "../../../properties/support/github.js"
import { hasGit } from "../../../properties/support/needs.js"
import { skillText } from "../../../properties/support/scratch.js"

const skills = { "skills/pdf/SKILL.md": skillText("pdf"), "skills/x/SKILL.md": skillText("x") }

describe.runIf(hasGit())("a repository", () => {
  it.skipIf(onServer()).each([
    ["that is private", () => ["o/r@pdf"], {}, { private: true }],
    ["that hides a skill from archives", () => ["o/r@pdf"], { ".gitattributes": "skills/pdf export-ignore\n" }, {}],
    ["given by a folder's page", ({ web }) => [`${web.url}/o/r/-/tree/trunk/skills/pdf`], {}, { private: true }],
  ])("%s is linked, installed from the lock, and updated", async (_, source, files, options) => {
    const github = await githubStandIn()
    const repository = github.publish("o/r", { ...skills, ...files }, options)
    const [first, second] = [1, 2].map(() => newUser({ ...github.env, ...github.gitLogin }))
    const linked = ({ cwd }) => readFileSync(join(cwd, ".claude/skills/pdf/SKILL.md"), "utf8")

    await first.json(["add", ...source(github), "-a", "claude-code"])
    expect(readdirSync(join(first.cwd, ".claude/skills"))).toEqual(["pdf"])
    repository.commit({ "skills/pdf/SKILL.md": skillText("pdf", "Newer.") })
    for (const lock of readdirSync(first.cwd).filter((name) => name.includes("lock"))) {
      copyFileSync(join(first.cwd, lock), join(second.cwd, lock))
    }
    await second.json(["install"])
    expect(linked(second)).toBe(skillText("pdf"))
    await first.json(["update", "-y"])
    expect(linked(first)).toContain("Newer.")
  })

  it("gives the skill named after its @, or says that there is neither such a ref nor such a skill", async () => {
    const github = await githubStandIn()
    github.publish("o/r", skills)
    const user = newUser(github.env)
    expect((await user.json(["add", "o/r@x"])).skills).toMatchObject([{ name: "x" }])
    const { status, stderr } = await user.run(["add", "o/r@pfd"])
    expect([status, stderr]).toEqual([1, expect.stringMatching(/no branch or tag pfd.*skill/)])
  })
})
