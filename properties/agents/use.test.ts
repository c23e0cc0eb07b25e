import { describe, expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { scratch } from "../support/scratch.js"
import { agentFor, hasAgents } from "./clients.js"

const skill = (name, more) => `---\nname: ${name}\n${more}\n---\nBody of ${name}.\n`
const files = {
  "notes/SKILL.md": skill("notes", "description: Keeps <notes> & more.\nwhen_to_use: For zebras."),
  "long/SKILL.md": skill("long", `description: ${"L".repeat(1000)}\nwhen_to_use: ${"W".repeat(1000)}`),
  "manual/SKILL.md": skill("manual", "description: By hand.\ndisable-model-invocation: true"),
}
const plugin = {
  ".claude-plugin/plugin.json": '{"name": "kit"}',
  "skills/plan/SKILL.md": skill("plan", "description: Plans."),
  "commands/go.md": "---\ndescription: Goes.\n---\nGo.\n",
  "commands/stop.md": "---\ndescription: Stops.\ndisable-model-invocation: true\n---\nStop.\n",
}
const exec = (input, more = {}) => ({ name: "exec", input, ...more })
const element = (name) => new RegExp(`  <skill>\\n +<name>${name}</name>.*?</skill>\\n`, "s")

/** What each agent is made to do, the loads and commands that this is, and its entry for a skill in the prompt. */
const agents = {
  "claude-code": ({ home }) => ({
    plugins: ".claude/skills",
    prompt: "/manual now",
    turns: [
      { name: "Skill", input: { skill: "notes" } },
      { name: "Skill", input: { skill: "kit:plan" } },
      { name: "Skill", input: { skill: "kit:go" } },
      { name: "Read", input: { file_path: `${home}/.claude/skills/long/SKILL.md` } },
    ],
    args: ["--allowedTools", "Skill,Read"],
    used: { notes: [1, 0], plan: [1, 0], long: [1, 0], manual: [0, 1], go: [1, 0] },
    entry: (name) => new RegExp(`^- (kit:)?${name}: .*\\n`, "m"),
  }),
  codex: () => ({
    plugins: ".agents/skills",
    prompt: "Use $manual and $kit:plan",
    turns: [exec('text(await tools.exec_command({ cmd: "sed -n 1,99p ~/.agents/skills/notes/SKILL.md" }))')],
    // Stands for the user's approval, which a headless run cannot give.
    args: ["--dangerously-bypass-hook-trust"],
    used: { notes: [1, 0], plan: [0, 1], long: [0, 0], manual: [0, 1] },
    entry: (name) => new RegExp(`^- (kit:)?${name}: .*\\n`, "m"),
  }),
  "gemini-cli": ({ home }) => ({
    plugins: ".gemini/extensions",
    prompt: "/manual now",
    turns: [
      { name: "activate_skill", input: { name: "plan" } },
      { name: "activate_skill", input: { name: "notes" } },
      { name: "read_file", input: { file_path: `${home}/.gemini/skills/notes/SKILL.md` } },
    ],
    args: ["--yolo"],
    used: { notes: [2, 0], plan: [1, 0], long: [0, 0], manual: [0, 1] },
    entry: element,
  }),
  opencode: ({ home }) => {
    // With any plugin, opencode first tries to install a package, for over a minute if it cannot.
    write(home, ".npmrc", "offline=true\n")
    return {
      prompt: "Hello",
      turns: ["notes", "absent"].map((name) => ({ name: "skill", input: { name } })),
      used: { notes: [1, 0], plan: [0, 0], long: [0, 0], manual: [0, 0] },
      entry: element,
    }
  },
}

const usesIn = ({ skills }) => Object.fromEntries(skills.map(({ name, loads, commands }) => [name, [loads, commands]]))

describe.runIf(hasAgents())("use in a real agent", () => {
  it.each(Object.keys(agents))("is recorded alike by the hooks and the transcripts of %s, and once", async (id) => {
    const user = newUser()
    const { plugins, prompt, used, entry, ...script } = agents[id](user)
    const sources = [scratch(files), scratch(plugin)]
    await user.json(["add", sources[0], "--all", "-g", "-a", id])
    await user.json(["add", sources[1], "--all"])
    const whole = { ...plugin, "gemini-extension.json": '{"name": "kit", "version": "1.0.0"}' }
    for (const [path, text] of plugins ? Object.entries(whole) : []) write(user.home, `${plugins}/kit/${path}`, text)
    await user.json(["hook", "--setup", id, "--sync"])
    const { received } = await agentFor(user, id).ask(prompt, script)
    const startedSync = async () => (await user.json(["sync", "--status"])).background?.output
    await expect.poll(startedSync, { timeout: 20_000 }).toContain("syncs with no repository")

    const stats = await user.json(["stats"])
    expect(usesIn(stats)).toEqual({ go: [0, 0], stop: [0, 0], ...used })
    for (const { name, observed, promptChars } of stats.skills)
      expect([name, observed, promptChars[id] ?? 0]).toEqual([
        name,
        true,
        entry(name).exec(received[0])?.[0].length ?? 0,
      ])
    const digests = new Map((await user.json(["list"])).map(({ name, digest }) => [name, digest]))
    const threads = await user.json(["thread", "list"])
    expect(threads).toHaveLength(1)
    const { entries } = await user.json(["thread", "show", threads[0].id])
    expect(entries).toMatchObject(
      entries.map(({ name }) => ({ digest: name === "go" ? null : digests.get(name), agent: id, project: user.cwd })),
    )

    const scanned = await user.json(["stats", "--scan"])
    expect(scanned.scanned.find(({ agent }) => agent === id)).toMatchObject({
      transcripts: 1,
      recorded: 0,
      unknownLines: 0,
    })
    const other = ["--store", `${user.home}/other.sqlite`]
    for (const source of sources) await user.json([...other, "add", source, "--all"])
    expect(usesIn(await user.json([...other, "stats", "--scan"]))).toEqual({ go: [0, 0], stop: [0, 0], ...used })
    const fromTranscript = await user.json([...other, "thread", "show", threads[0].id])
    expect(fromTranscript.entries).toMatchObject(entries.map(() => ({ digest: null, project: user.cwd })))
  })

  it("gives Claude Code's MCP calls their thread, resets it at a compaction, and counts a fork's past once", async () => {
    const user = newUser()
    await user.json(["add", scratch(files), "--all"])
    await user.json(["link", "long", "-g", "-a", "claude-code"])
    for (const command of ["mcp", "hook"]) await user.json([command, "--setup", "claude-code"])
    const { ask } = agentFor(user, "claude-code")
    const load = { name: "mcp__skillbook__load_skill", input: { name: "notes" } }
    const [session, allow] = [crypto.randomUUID(), ["--allowedTools", "mcp__skillbook,Skill"]]
    const first = await ask("Hello", {
      turns: [load, load, { name: "Skill", input: { skill: "long" } }],
      args: ["--session-id", session, ...allow],
    })
    expect(first.received[2]).toMatch(/Body of notes.*is already loaded in this thread/s)
    await ask("Again", { args: ["--resume", session, "--fork-session"] })
    await ask("/compact", { args: ["--resume", session] })
    expect((await user.json(["load", "notes", "--thread", session])).status).toBe("loaded")
    const { entries } = await user.json(["thread", "show", session])
    expect(entries.map(({ type, name }) => `${type} ${name}`)).toEqual([
      "load notes",
      "load long",
      "reset null",
      "load notes",
    ])
    const { scanned } = await user.json(["stats", "--scan"])
    expect(scanned[0]).toMatchObject({ transcripts: 2, recorded: 0, unknownLines: 0 })
  })

  it("is not observed in Codex until its hooks are approved, and then a compaction resets the thread", async () => {
    const user = newUser()
    await user.json(["add", scratch(files), "--all", "-g", "-a", "codex"])
    await user.json(["hook", "--setup", "codex"])
    const { ask } = agentFor(user, "codex")
    await ask("Use $notes")
    expect((await user.json(["stats"])).skills).toMatchObject(Array(3).fill({ commands: 0, observed: false }))
    await ask("Use $notes", {
      turns: [exec('text("full")', { tokens: 900_000 })],
      args: ["--dangerously-bypass-hook-trust"],
    })
    expect((await user.json(["log", "--type", "ThreadReset"])).map(({ data }) => data.report)).toEqual([
      expect.any(String),
    ])
  })
})
