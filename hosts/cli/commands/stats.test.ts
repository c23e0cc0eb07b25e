import { cpSync, existsSync, readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { newUser } from "../../../properties/support/cli.js"
import { read, snapshot, write } from "../../../properties/support/folders.js"
import { newKit } from "../../../properties/support/plugin-kit.js"
import { scratch, skillText } from "../../../properties/support/scratch.js"
import { protocols, startMcp } from "../../mcp/client.fixture.js"

const SECRET = "my private words"
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString()

const userWith = async (names, agent = "claude-code") => {
  const user = newUser()
  const files = names.flatMap((name) => [
    [`${name}/SKILL.md`, skillText(name)],
    [`${name}/more/notes.md`, "Notes"],
  ])
  await user.json(["add", scratch(Object.fromEntries(files)), "--all", "-g", "-a", agent])
  const hook = (input, id = agent) =>
    user.run(["hook", id], { input: JSON.stringify({ session_id: "s", cwd: user.cwd, ...input }) })
  const use = (skill, more = {}) =>
    hook({ hook_event_name: "PostToolUse", tool_name: "Skill", tool_input: { skill, args: SECRET }, ...more })
  const stats = async (...args) =>
    Object.fromEntries((await user.json(["stats", ...args])).skills.map((row) => [row.name, row]))
  const reports = join(user.env.SKILLBOOK_HOME, "spool/library/reports")
  const transcript = (session, lines) =>
    write(
      user.home,
      `.claude/projects/p/${session}.jsonl`,
      lines
        .map((line) => (typeof line === "string" ? line : JSON.stringify({ sessionId: session, ...line })))
        .join("\n"),
    )
  const line = (name, uuid, timestamp) => ({
    type: "user",
    isMeta: true,
    uuid,
    timestamp,
    cwd: "/shop",
    message: {
      content: [
        { type: "text", text: `Base directory for this skill: ${user.home}/.claude/skills/${name}\n\n${SECRET}` },
      ],
    },
  })
  return { ...user, hook, use, stats, reports, transcript, line }
}

describe("a hook", () => {
  it("ends well whatever it is given", async () => {
    const user = newUser()
    const blocked = { SKILLBOOK_HOME: join(scratch({ file: "" }), "file/home") }
    const ended = await Promise.all([
      ...[
        "",
        "{",
        "null",
        '{"session_id": 1}',
        '{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Skill"}',
      ].map((input) => user.run(["hook", "claude-code"], { input })),
      user.run(["hook", "nobody"], { input: "{}" }),
      user.run(["--json", "hook", "codex"], { input: "[]" }),
      user.run(["hook", "codex"], { input: '{"session_id": "s"}', env: blocked }),
    ])
    expect(ended).toMatchObject(Array(8).fill({ status: 0, stdout: "" }))
  })

  it("records the version that was on disk, and leaves undo, a dry run and a trial store alone", async () => {
    const user = await userWith(["pdf"])
    const { digest } = await user.json(["show", "pdf"])
    await user.use("pdf")
    write(user.home, ".claude/skills/pdf/more/notes.md", "Edited")
    await user.use("pdf")
    await user.json(["add", scratch({ "SKILL.md": skillText("other") }), "--dry-run"])
    await user.json(["--store", join(user.cwd, "trial.sqlite"), "stats"])
    await user.json(["log"], { env: { SKILLBOOK_STORE: join(user.cwd, "trial.sqlite") } })
    expect(readdirSync(user.reports)).toHaveLength(2)

    await user.json(["adopt", "pdf", "-g"])
    const edited = (await user.json(["show", "pdf"])).digest
    const { entries } = await user.json(["thread", "show", "s"])
    expect(entries).toMatchObject(
      [digest, edited].map((digest) => ({
        type: "load",
        name: "pdf",
        digest,
        agent: "claude-code",
        project: user.cwd,
      })),
    )
    await user.json(["undo"])
    expect((await user.json(["show", "pdf"])).digest).toBe(digest)
    expect(await user.json(["log", "pdf", "--type", "used"])).toHaveLength(2)
    expect((await user.json(["verify"])).ok).toBe(true)
  })

  it("spools nothing of a prompt but the names of skills on disk", async () => {
    const user = await userWith(["pdf"], "codex")
    await user.hook({ hook_event_name: "UserPromptSubmit", prompt: `${SECRET}: use $pdf, $pdf and $hunter2` })
    for (const command of [
      "cat $HOME/.agents/skills/pdf/SKILL.md | head",
      "rm ~/.agents/skills/pdf/SKILL.md",
      "cat skills/pdf/SKILL.md",
    ])
      await user.hook({ hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: { command } })
    expect(JSON.stringify(snapshot(user.reports))).not.toMatch(/private|hunter2|head/)
    expect((await user.stats()).pdf).toMatchObject({ loads: 1, commands: 1, observed: true })
  })

  it("records a linked plugin's skill in a folder that Codex shares, and its command in Gemini CLI", async () => {
    const user = await userWith(["pdf"], "codex")
    await user.json(["add", newKit(), "-a", "codex", "cursor"])
    await user.json(["link", "kit", "-g", "-a", "gemini-cli"])
    await user.hook({ hook_event_name: "UserPromptSubmit", prompt: "Use $kit:brief, not $kit:pdf" })
    for (const prompt of ["/kit:greet Ada", "/kit:hunter2"])
      await user.hook({ hook_event_name: "BeforeAgent", prompt }, "gemini-cli")
    expect(readdirSync(user.reports)).toHaveLength(2)
    expect(await user.stats()).toMatchObject({ brief: { commands: 1 }, greet: { commands: 1 } })
  })

  it("is taken in once, by rivals and after a kill before the spool was emptied", async () => {
    const user = await userWith(["pdf"])
    await Promise.all([1, 2, 3].map(() => user.use("pdf")))
    await user.hook({ hook_event_name: "SessionStart", source: "compact" })
    const before = scratch()
    cpSync(user.reports, before, { recursive: true })
    await Promise.all([user.stats(), user.json(["log"]), user.use("pdf"), user.stats()])
    await user.json(["load", "pdf", "--thread", "s"])
    cpSync(before, user.reports, { recursive: true })
    const { entries } = await user.json(["thread", "show", "s"])
    expect(entries.map(({ type }) => type)).toEqual(["load", "load", "load", "reset", "load", "load"])
    expect(readdirSync(user.reports)).toEqual([])
  })

  it("resets a thread before a running MCP server's next load", async () => {
    const user = await userWith(["pdf"], "gemini-cli")
    const { text } = await startMcp(user, protocols[0])
    const load = () => text("load_skill", { name: "pdf", thread: "s" })
    await user.hook({ hook_event_name: "AfterTool", tool_name: "activate_skill", tool_input: { name: "pdf" } })
    expect([await load(), await load()]).toEqual([
      expect.stringContaining("Steps"),
      expect.stringContaining("already loaded"),
    ])
    await user.hook({ hook_event_name: "PostCompact" }, "codex")
    expect(await load()).toContain("Steps")
  })

  it("gives a subagent a thread of its own, and grants no permission", async () => {
    const input = {
      session_id: "s",
      agent_id: "a",
      hook_event_name: "PreToolUse",
      tool_name: "mcp__skillbook__load_skill",
      tool_input: { name: "pdf", thread: "s" },
    }
    const { stdout } = await newUser().run(["hook", "claude-code"], { input: JSON.stringify(input) })
    expect(JSON.parse(stdout)).toEqual({
      hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { name: "pdf", thread: "s:a" } },
    })
  })
})

describe("stats", () => {
  it("scans a use once, through a hook, a resume, a fork and the loss of the original, and keeps no text", async () => {
    const user = await userWith(["pdf"])
    const [old, hooked] = [user.line("pdf", "u1", daysAgo(9)), user.line("pdf", "u2", daysAgo(0))]
    await user.use("pdf")
    user.transcript("s", [
      old,
      '{"cut off',
      { type: "from-the-future" },
      hooked,
      old,
      user.line("foreign", "u3", daysAgo(0)),
    ])
    const { scanned, skills } = await user.json(["stats", "--scan"])
    expect(scanned[0]).toMatchObject({ agent: "claude-code", transcripts: 1, unknownLines: 2, recorded: 1 })
    expect(skills[0]).toMatchObject({ loads: 2, firstUsedAt: old.timestamp })
    user.transcript("fork", [old, hooked, user.line("pdf", "u4", daysAgo(0))])
    expect((await user.stats("--scan")).pdf.loads).toBe(3)
    user.transcript("fork-2", [old])
    for (const name of ["s", "fork"]) rmSync(join(user.home, `.claude/projects/p/${name}.jsonl`))
    expect((await user.stats("--scan")).pdf.loads).toBe(3)
    expect((await user.json(["thread", "show", "s"])).entries[1]).toMatchObject({
      digest: null,
      project: "/shop",
      time: old.timestamp,
    })
    expect(JSON.stringify(await user.json(["log"]))).not.toMatch(/private|foreign/)
  })

  it("gives a cost only for the parts of a plugin that an agent finds", async () => {
    const user = await userWith(["pdf"], "codex")
    write(user.home, ".gemini/settings.json", "{}")
    await user.json(["add", newKit(), "-g", "-a", "codex"])
    await user.json(["unlink", "kit:recap", "-g"])
    const { brief, recap, greet } = await user.stats()
    expect([brief, recap, greet].map(({ promptChars }) => Object.keys(promptChars))).toEqual([["codex"], [], []])
    expect(brief.unobservedIn).toEqual(["codex"])
  })

  it("scans a plugin's command, which names no folder, and no built-in one", async () => {
    const user = await userWith(["review"])
    await user.json(["add", newKit(), "-g", "-a", "claude-code"])
    const said = (uuid, content, more) => ({ type: "user", uuid, timestamp: daysAgo(1), message: { content }, ...more })
    const typed = (name) => [
      said(name, `<command-name>/${name}</command-name>`),
      said(`${name} text`, SECRET, { isMeta: true }),
      said(`${name} reminder`, SECRET, { isMeta: true }),
    ]
    user.transcript("s", [...typed("kit:greet"), ...typed("review")])
    expect(await user.stats("--scan")).toMatchObject({ greet: { commands: 1 }, review: { commands: 0 } })
  })

  it("tells unused from not observed", async () => {
    const user = await userWith(["pdf"])
    const isObserved = async () => (await user.stats()).pdf.observed
    expect((await user.run(["stats"])).stdout).toMatch(/^pdf +0 +0 +not observed/m)
    await user.json(["hook", "--setup", "claude-code"])
    expect((await user.run(["stats"])).stdout).toMatch(/^pdf +0 +0 +unused since/m)
    const settings = read(user.home, ".claude/settings.json")
    write(user.home, ".claude/settings.json", "{}")
    expect(await isObserved()).toBe(false)
    write(user.home, ".claude/settings.json", settings)
    await user.json(["link", "pdf", "-a", "codex"])
    await user.json(["hook", "--setup", "codex"])
    expect((await user.stats()).pdf.unobservedIn).toEqual(["codex"])
    await user.hook({ hook_event_name: "UserPromptSubmit", prompt: "Hello" }, "codex")
    expect(await isObserved()).toBe(true)
    await user.json(["hook", "--remove", "claude-code"])
    expect(await isObserved()).toBe(false)
  })

  it("switches off, as one change, only what was observed and unused for that long", async () => {
    const user = await userWith(["idle", "stale", "busy", "new", "elsewhere"])
    await user.json(["link", "elsewhere", "-g", "-a", "cursor"])
    expect((await user.json(["stats", "--unused", "30d", "-y"])).unused).toEqual([])
    const old = ["idle", "stale", "busy", "elsewhere"].map((name) => user.line(name, name, daysAgo(50)))
    user.transcript("old", old)
    expect((await user.json(["stats", "--scan", "--unused", "60d"])).unused).toEqual([])
    user.transcript("since", [user.line("busy", "again", daysAgo(0))])
    expect((await user.json(["stats", "--unused", "30d"])).unused).toEqual(["stale", "idle"])
    expect((await user.json(["stats", "--unused", "30d", "-y"])).disabled).toEqual(["stale", "idle"])
    expect(existsSync(join(user.home, ".claude/skills/idle"))).toBe(false)
    await user.json(["undo"])
    expect((await user.json(["list"])).filter(({ enabled }) => !enabled)).toEqual([])
    expect((await user.run(["stats", "--unused", "30"])).status).toBe(2)
  })
})
