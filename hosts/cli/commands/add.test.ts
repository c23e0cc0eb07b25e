import { spawn } from "node:child_process"
import { once } from "node:events"
import { describe, expect, it } from "vitest"
import { namesOf, skillsNamed, zipOf } from "../../../properties/install/samples.fixture.js"
import { bin, newUser } from "../../../properties/support/cli.js"
import { needs, onPath } from "../../../properties/support/needs.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"

const scripted = { ...skillsNamed("alpha", "beta"), "skills/beta/run.sh": "", "skills/beta/tool.py": "" }

describe("add", () => {
  it("reads a SKILL.md or an archive from standard input", async () => {
    const user = newUser()
    expect(await user.run(["add", "-"], { input: skillText("piped") })).toMatchObject({
      status: 0,
      stdout: "Added piped.\n",
    })
    expect(namesOf((await user.json(["add", "-", "--all"], { input: zipOf(skillsNamed("a", "b")) })).skills)).toEqual([
      "a",
      "b",
    ])
  })

  it("lists the scripts it refuses, and takes --yes for no answer", async () => {
    const { status, stderr } = await newUser().run(["add", scratch(scripted), "--all", "--yes"])
    expect(status).toBe(3)
    expect(stderr).toMatch(/^error: beta carries scripts: run\.sh and 1 more\.\n.+\nTo keep them, use --scripts keep/)
  })

  it("previews a source, with its control characters made harmless", async () => {
    const source = scratch({
      ...scripted,
      "skills/alpha/SKILL.md": '---\nname: alpha\ndescription: "Red \\e[31m"\n---\n',
    })
    const { stdout } = await newUser().run(["add", source, "--list"])
    expect(stdout).toMatch(/beta +skill +2 scripts +Does beta work/)
    expect(stdout).toContain("--all; --scripts keep or drop")
    expect(stdout).not.toContain("\u001b")
  })

  it.runIf(process.platform === "linux" && needs("script, for a terminal", onPath("script")))(
    "asks on a terminal what to take, about scripts and about conflicts",
    async () => {
      const user = newUser()
      await user.json(["add", "-"], { input: skillText("beta", "Mine.") })
      const env = { ...user.env, NODE: process.execPath, BIN: bin, SOURCE: scratch(scripted) }
      const child = spawn("script", ["-qec", 'stty cols 100 rows 40; "$NODE" "$BIN" add "$SOURCE"', "/dev/null"], {
        env,
      })
      const ended = once(child, "exit")
      let screen = ""
      child.stdout.on("data", (chunk) => {
        screen += chunk
      })
      const answer = async (question: string, keys: string) => {
        await expect.poll(() => screen, { timeout: 60_000 }).toContain(question)
        child.stdin.write(keys)
      }
      await answer("What do you want to add?", "bet\t\r")
      await answer("What about the scripts?", "\r")
      await answer("What about the conflicts?", "\r")
      expect(await ended).toEqual([0, null])
      expect(screen).toContain("tool.py")
      expect(namesOf(await user.json(["list"]))).toEqual(["beta", "beta-2"])
      expect((await user.json(["show", "beta-2"])).files).toHaveLength(1)
    },
  )
})
