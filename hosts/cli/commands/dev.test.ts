import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { agentFor, hasAgents } from "../../../properties/agents/clients.js"
import { bin, newUser } from "../../../properties/support/cli.js"
import { read, snapshot, write } from "../../../properties/support/folders.js"
import { newKit } from "../../../properties/support/plugin-kit.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { startMcp } from "../../mcp/client.fixture.js"

const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 })

/** Runs `dev` until it is watching. */
const startDev = async (user, ...args) => {
  const child = spawn(process.execPath, [bin, "dev", ...args], { cwd: user.cwd, env: user.env })
  const ended = once(child, "close")
  let said = ""
  child.stderr.on("data", (text) => (said += text))
  const stop = (signal) => {
    child.kill(signal)
    return ended
  }
  onTestFinished(() => stop("SIGTERM").then(() => {}))
  await soon(() => expect(said).toContain("Watching"))
  return { pid: child.pid, said: () => said, stop }
}

const forClaude = ["-a", "claude-code", "-g"]

describe.runIf(process.platform !== "win32")("dev", () => {
  it("follows saves in folders and over MCP, keeps the last good version, and records nothing", async () => {
    const [user, source] = [newUser(), scratch({ "notes/SKILL.md": skillText("notes", "First draft.") })]
    await user.json(["add", scratch({ "notes/SKILL.md": skillText("notes", "Released.") }), ...forClaude])
    const skills = join(user.home, ".claude/skills")
    const [before, log] = [snapshot(join(user.home, ".claude")), await user.json(["log"])]
    const mcp = await startMcp(user, "2025-11-25")
    const served = () => mcp.text("read_skill_file", { name: "notes", path: "SKILL.md" })
    const dev = await startDev(user, source, ...forClaude)
    expect(await served()).toContain("First draft.")
    expect(await mcp.text("search_skills", { query: "first draft" })).toContain("notes")
    expect(await user.json(["search", "released"])).toMatchObject([{ name: "notes" }])

    await soon(() => expect(mcp.changed).toContain("tools"))
    mcp.changed.clear()
    write(source, "notes/SKILL.md.tmp", skillText("notes", "Second draft."))
    renameSync(join(source, "notes/SKILL.md.tmp"), join(source, "notes/SKILL.md"))
    await soon(() => expect(mcp.changed).toContain("tools"))
    expect([await served(), read(skills, "notes/SKILL.md")]).toEqual(Array(2).fill(skillText("notes", "Second draft.")))

    write(source, "notes/SKILL.md", "---\nname: notes\n")
    write(source, "extra/SKILL.md", skillText("extra", "Count the zebras."))
    await soon(() => expect(dev.said()).toMatch(/notes\/SKILL.md:1: error/))
    await soon(() => expect(readdirSync(skills)).toEqual(["extra", "notes"]))
    expect([await served(), read(skills, "notes/SKILL.md")]).toEqual(Array(2).fill(skillText("notes", "Second draft.")))
    expect(await mcp.text("search_skills", { query: "zebras" })).toContain("extra")

    write(source, "extra copy/SKILL.md", skillText("extra", "Count the yaks."))
    await soon(() => expect(dev.said()).toContain("is served as extra-2"))

    write(source, "notes/SKILL.md", skillText("memos"))
    for (const folder of ["extra", "extra copy"]) rmSync(join(source, folder), { recursive: true })
    await soon(() => expect(readdirSync(skills)).toEqual(["memos", "notes"]))
    expect(read(skills, "notes/SKILL.md")).toContain("Released.")
    expect(await user.json(["log"])).toEqual(log)
    await soon(async () => expect(await mcp.text("load_skill", { name: "memos" })).toContain("Steps of memos."))

    await dev.stop("SIGINT")
    expect(snapshot(join(user.home, ".claude"))).toEqual(before)
    expect(await mcp.text("list_skills")).not.toContain("memos")
    expect((await user.json(["verify"])).ok).toBe(true)
  })

  it("lets other commands work on what comes back, and saves an edit to its copy, through SIGKILL", async () => {
    const user = newUser()
    const upstream = scratch({ "notes/SKILL.md": skillText("notes", "One.") })
    const source = scratch(
      Object.fromEntries(["notes", "mine", "fresh"].map((name) => [`${name}/SKILL.md`, skillText(name, "Draft.")])),
    )
    const skills = join(user.cwd, ".claude/skills")
    await user.json(["add", upstream, "-a", "claude-code"])
    write(skills, "mine/SKILL.md", skillText("mine", "By hand."))
    const [status, lock] = [await user.json(["status"]), read(user.cwd, "skillbook.lock")]
    const dev = await startDev(user, source)
    expect([await user.json(["status"]), read(user.cwd, "skillbook.lock")]).toEqual([status, lock])
    expect(await user.run(["dev", source, "-a", "codex"])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("Another dev"),
    })

    write(upstream, "notes/SKILL.md", skillText("notes", "Two."))
    expect((await user.run(["update", "-y"])).stderr).toContain("dev is serving")
    expect(read(skills, "notes/SKILL.md")).toContain("Draft.")
    write(skills, "fresh/idea.md", "Typed in the wrong place.")

    await dev.stop("SIGKILL")
    await soon(() => expect(readdirSync(join(user.home, ".skillbook/dev"))).toEqual([]))
    expect([readdirSync(user.cwd), readdirSync(join(user.cwd, ".claude"))]).toEqual([
      [".claude", "skillbook.lock"],
      ["skills"],
    ])
    expect(snapshot(skills)).toEqual({
      "mine/SKILL.md": skillText("mine", "By hand."),
      "notes/SKILL.md": skillText("notes", "Two."),
    })
    expect(Object.values(snapshot(join(user.home, ".skillbook/dev-edits")))).toContain("Typed in the wrong place.")
    expect(await user.json(["status"])).toEqual(status)
  })

  it.runIf(process.platform === "linux")("is ended by the next command if its guard died too", async () => {
    const [user, source] = [newUser(), scratch({ "SKILL.md": skillText("notes") })]
    await user.json(["new", "other", "-d", "Makes the library, which list then reads the quick way."])
    write(user.home, ".claude/skills/other.txt", "")
    symlinkSync(source, join(user.home, ".claude/skills/notes"))
    const before = snapshot(join(user.home, ".claude"))
    const dev = await startDev(user, source, ...forClaude)
    process.kill(Number(readFileSync(`/proc/${dev.pid}/task/${dev.pid}/children`, "utf8")), "SIGKILL")
    await dev.stop("SIGKILL")
    expect(snapshot(join(user.home, ".claude"))).not.toEqual(before)
    await user.json(["list"])
    expect(snapshot(join(user.home, ".claude"))).toEqual(before)
  })

  it("starts on a broken skill, never takes its own copies for the source, and obeys policy", async () => {
    const user = newUser()
    write(user.cwd, "SKILL.md", "No frontmatter yet.")
    write(user.home, ".skillbook/policy.yaml", "scripts: deny\n")
    const dev = await startDev(user, ".", "-a", "claude-code")
    write(user.cwd, "SKILL.md", skillText("notes"))
    await soon(() => expect(dev.said()).toContain("serving notes"))
    write(user.cwd, "guide.md", "Guide.")
    await soon(() => expect(dev.said()).toContain("updated notes"))
    expect((await user.json(["validate", "."])).checked).toBe(1)
    write(user.cwd, "run.sh", "#!/bin/sh\n")
    await soon(() => expect(dev.said()).toContain("policy"))
    expect(Object.keys(snapshot(join(user.cwd, ".claude/skills")))).toEqual(["notes/SKILL.md", "notes/guide.md"])
    await dev.stop("SIGTERM")
    expect(existsSync(join(user.cwd, ".claude"))).toBe(false)
  })

  it("leaves skills that the author keeps in the agent's own folder where they are", async () => {
    const user = newUser()
    write(user.cwd, ".claude/skills/notes/SKILL.md", skillText("notes"))
    const before = snapshot(join(user.cwd, ".claude"))
    await startDev(user, ".", "-a", "claude-code", "codex")
    expect([snapshot(join(user.cwd, ".claude")), read(user.cwd, ".agents/skills/notes/SKILL.md")]).toEqual([
      before,
      skillText("notes"),
    ])
  })

  it("names an installed skill that agents see beside a plugin's draft of it", async () => {
    const user = newUser()
    await user.json(["add", scratch({ "SKILL.md": skillText("brief", "Released.") }), ...forClaude])
    const dev = await startDev(user, newKit(), ...forClaude)
    await soon(() => expect(dev.said().match(/also see \S+/g)).toEqual([`also see ${user.home}/.claude/skills/brief,`]))
  })

  it.runIf(hasAgents())("gives real Claude Code a plugin as it was last saved", async () => {
    const [user, kit] = [newUser(), newKit()]
    const dev = await startDev(user, kit, ...forClaude, "--whole")
    write(kit, "skills/brief/SKILL.md", skillText("brief", "Mind the okapi."))
    await soon(() => expect(dev.said()).toContain("updated brief"))
    const { received } = await agentFor(user, "claude-code").ask("Hello.", {
      turns: [{ name: "Skill", input: { skill: "kit:brief" } }],
      args: ["--allowedTools", "Skill"],
    })
    for (const text of ["Mind the okapi.", "The hook ran."]) expect(received.at(-1)).toContain(text)
  })
})
