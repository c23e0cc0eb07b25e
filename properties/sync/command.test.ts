import { execFileSync, spawnSync } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it, vi } from "vitest"
import { newUser } from "../support/cli.js"
import { skillsCli } from "../support/folders.js"
import { hasGit, needs } from "../support/needs.js"
import { newKit } from "../support/plugin-kit.js"
import { scratch, skillText } from "../support/scratch.js"
import { newMachine, newRemote } from "./machines.fixture.js"

describe.runIf(hasGit())("skillbook sync", { timeout: 60_000 }, () => {
  it("says what a first push sends, and remembers the repository", async () => {
    const [remote, { run, json }] = [newRemote(), newUser()]
    expect(await run(["sync"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no repository") })
    await json(["new", "notes"])
    expect(await run(["sync", remote.url])).toEqual({
      status: 0,
      stderr: expect.stringMatching(/Whoever can read .* will see 1 change:\n {2}added +notes/),
      stdout: "Sent 1 change:\n  added    notes\n",
    })
    expect(await json(["sync"])).toMatchObject({ remote: remote.url, received: 0, sent: 0, conflicts: [] })
  })

  it("exits with 3 when it leaves a skill out, and syncs the rest", async () => {
    const [remote, { run }] = [newRemote(), newUser()]
    remote.byHand({ "skills/broken/SKILL.md": "No frontmatter.\n", "skills/sound/SKILL.md": skillText("sound") })
    expect(await run(["sync", remote.url])).toEqual({
      status: 3,
      stderr: expect.stringContaining("broken is not synced"),
      stdout: expect.stringContaining("Received 1 change:\n  added    sound\n"),
    })
  })

  it.runIf(needs("SKILLBOOK_TEST_PEERS and SKILLBOOK_TEST_NODE22", skillsCli))(
    "makes a repository that the skills package installs from",
    async () => {
      const [remote, { cwd, env }] = [newRemote(), newUser()]
      const machine = newMachine(remote.url)
      await machine.must("add", { source: scratch({ "SKILL.md": skillText("notes"), "docs/more.md": "More.\n" }) })
      await machine.must("edit", { name: "notes", text: skillText("notes", "Edited.") })
      await machine.must("add", { source: newKit(), scripts: "keep" })
      await machine.sync()
      const args = [skillsCli.script, "add", remote.clone(), "--skill", "*", "--agent", "claude-code", "--yes"]
      const installed = (...more) => {
        execFileSync(skillsCli.node, [...args, ...more], { cwd, env, stdio: "pipe" })
        return readdirSync(join(cwd, ".claude/skills")).sort()
      }
      expect(installed()).toContain("notes")
      expect(installed("--full-depth")).toEqual(["brief", "notes", "recap"])
      expect(readFileSync(join(cwd, ".claude/skills/notes/SKILL.md"), "utf8")).toBe(skillText("notes", "Edited."))
      expect(readFileSync(join(cwd, ".claude/skills/notes/docs/more.md"), "utf8")).toBe("More.\n")
    },
  )

  it("syncs when an agent starts, which does not wait for it", async () => {
    const [remote, { home, env, run, json }] = [newRemote(), newUser()]
    const [settings, gate] = [join(home, ".claude/settings.json"), join(scratch(), "closed")]
    mkdirSync(join(home, ".claude"))
    await json(["sync", remote.url])
    await json(["new", "notes"])
    await json(["hook", "--setup", "claude-code", "--sync"])
    expect((await json(["hook", "--setup", "claude-code"])).changed).toBe(false)
    const [{ matcher, hooks }] = JSON.parse(readFileSync(settings, "utf8")).hooks.SessionStart
    expect("startup").toMatch(new RegExp(matcher))

    writeFileSync(gate, "")
    remote.beforePush(`for n in $(seq 600); do [ -e ${gate} ] && sleep 0.05; done; true`)
    const start = (source) =>
      spawnSync(hooks[0].command, {
        shell: true,
        env: { ...env, SKILLBOOK_HOME: undefined, HOME: scratch() },
        input: JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", source }),
        encoding: "utf8",
      })
    start("compact")
    expect(existsSync(join(home, ".skillbook/sync.log"))).toBe(false)
    expect(start("startup")).toMatchObject({ status: 0, stdout: "", stderr: "" })
    expect(remote.commits()).toEqual([])
    rmSync(gate)
    const log = () => readFileSync(join(home, ".skillbook/sync.log"), "utf8")
    await vi.waitFor(() => expect(log()).toContain("Sent 1 change"), { timeout: 40_000 })
    expect(remote.paths()).toContain("skills/notes/SKILL.md")
    expect((await run(["sync", "--status"])).stdout).toContain("Sent 1 change")

    await json(["hook", "--setup", "claude-code", "--no-sync"])
    expect(readFileSync(settings, "utf8")).not.toMatch(/--sync|startup/)
  })

  it.each(["codex", "gemini-cli", "opencode"])("takes the start hook out of %s's settings again", async (agent) => {
    const { json } = newUser()
    const { file } = await json(["hook", "--setup", agent, "--sync"])
    expect(readFileSync(file, "utf8")).toContain("SessionStart")
    await json(["hook", "--remove", agent])
    expect(existsSync(file)).toBe(false)
  })
})
