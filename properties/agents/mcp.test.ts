import { describe, expect, it } from "vitest"
import { newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import { agentFor, hasAgents } from "./clients.js"

const fillers = Array.from({ length: 190 }, (_, n) => `filler-skill-${100 + n}`)
const lines = Array.from({ length: 1_400 }, (_, n) => `Rule ${1_000 + n} of the atlas: keep the café tidy.`)
const long = lines.join("\n")
const NOTES = "Mind the zebra."
const ALREADY = "is already loaded in this thread"

/** For each agent, a folder that it reads although nothing is linked there for it. */
const otherFolders = {
  "claude-code": [],
  codex: ["~/.codex/skills"],
  "gemini-cli": ["~/.agents/skills", ".gemini/skills"],
  opencode: ["~/.agents/skills", "~/.claude/skills", ".claude/skills", ".opencode/skills"],
}

/** A large library, served by the real set-up. The skills named `a-own-*` are also in the agent's folders. */
const setUp = async (id) => {
  const user = newUser()
  const others = otherFolders[id].map((folder, n) => [folder, `a-own-other-${n}`])
  const own = ["a-own-linked", "a-own-pinned", ...others.map(([, name]) => name)]
  const filler = (name) =>
    `---\nname: ${name}\ndescription: ${"Use this for one kind of work. ".repeat(8)}\n---\nSteps.\n`
  const files = Object.fromEntries([
    ...fillers.map((name) => [`${name}/SKILL.md`, filler(name)]),
    ...own.map((name) => [`${name}/SKILL.md`, skillText(name, `Steps of ${name}.`)]),
    ["atlas/SKILL.md", skillText("atlas", long)],
    ["field-notes/SKILL.md", skillText("field-notes", NOTES)],
  ])
  await user.json(["add", scratch(files), "--all"])
  await user.json(["link", "a-own-linked", "-g", "-a", id])
  await user.json(["link", "a-own-pinned", "-a", id])
  for (const [folder, name] of others) {
    const root = folder.startsWith("~") ? user.home : user.cwd
    write(root, `${folder.replace("~/", "")}/${name}/SKILL.md`, files[`${name}/SKILL.md`])
  }
  await user.json(["mcp", "--setup", id])

  /** The agent shows each of its own skills. They would come before `atlas` in the server's index. */
  const expectOfferedOnce = (first) => {
    for (const name of own) expect(first).toContain(name)
    expect(first).toContain("the instructions it returns.\n- atlas: Does atlas work.\n- field-notes:")
    expect(first).not.toMatch(/Other skills: .*a-own/)
  }
  return { agent: agentFor(user, id), expectOfferedOnce }
}

const times = (text, part) => text.split(part).length - 1
const missing = (text) => lines.filter((line) => !text.includes(line))

/** At least so many skills are described and named, and the model is told how many are neither. */
const expectIndex = (first, least) => {
  const named = fillers.filter((name) => first.includes(name))
  expect(fillers.filter((name) => first.includes(`- ${name}: Use`)).length).toBeGreaterThanOrEqual(least.described)
  expect(named.length).toBeGreaterThanOrEqual(least.named)
  expect(first).toContain(` and ${fillers.length - named.length} more`)
  expect(first).not.toContain(NOTES)
}

const longSkillCalls = (tool) => [
  tool("load_skill", { name: "atlas" }),
  ...[1, 2, 3].map((part) => tool("read_skill_file", { name: "atlas", path: "SKILL.md", part })),
]

/** For the requests that follow `longSkillCalls`: the agent cuts the skill, and its parts then bring the rest. */
const expectWholeInParts = ([, loaded, , , read]) => {
  expect(missing(loaded).length).toBeGreaterThan(100)
  expect(loaded).toMatch(/call read_skill_file with .*atlas.*SKILL\.md.*part/)
  const parts = read.split(/Part \d of 3:\n/).slice(1)
  expect(parts).toHaveLength(3)
  expect(missing(parts.join(""))).toEqual([])
}

describe.runIf(hasAgents())("skillbook mcp, as set up for an agent", () => {
  it("shows Claude Code the index in three places, and gives it a 61 KB skill whole", async () => {
    const { agent, expectOfferedOnce } = await setUp("claude-code")
    const load = (name) => ({ name: "mcp__skillbook__load_skill", input: { name } })
    const { received } = await agent.ask("Hello.", {
      turns: [load("atlas"), load("a-own-linked")],
      args: ["--allowedTools", "mcp__skillbook"],
    })
    const [first] = received
    expectIndex(first, { described: 40, named: 140 })
    expect(fillers.filter((name) => times(first, name) > 1)).toEqual([])
    expect(first).not.toContain("… [truncated]")
    expectOfferedOnce(first)

    expect(Buffer.byteLength(long)).toBeGreaterThan(61_000)
    expect(received[1]).toContain(long)
    expect(received[2]).toContain("Steps of a-own-linked.")
  })

  it("shows Codex the index, gives it a 61 KB skill in parts, and a skill again after a compaction", async () => {
    const { agent, expectOfferedOnce } = await setUp("codex")
    const tool = (name, input) => ({
      name: "exec",
      input: `text((await tools.mcp__skillbook__${name}(${JSON.stringify(input)})).content[0].text)`,
    })
    const notes = tool("load_skill", { name: "field-notes" })
    // Using so many tokens makes Codex compact the thread.
    const compaction = [{ ...notes, tokens: 900_000 }, { text: "A summary." }]
    const { received } = await agent.ask("Hello.", {
      turns: [...longSkillCalls(tool), notes, ...compaction, notes, notes],
    })
    expectIndex(received[0], { described: 12, named: 110 })
    expectOfferedOnce(received[0])
    expectWholeInParts(received)
    const counts = received.slice(5).map((text) => `${times(text, NOTES)} text, ${times(text, ALREADY)} notice`)
    expect(counts).toEqual([
      "1 text, 0 notice",
      "1 text, 1 notice",
      "0 text, 0 notice",
      "1 text, 0 notice",
      "1 text, 1 notice",
    ])

    const deferred = await agent.ask("Hello.", { args: ["-c", "mcp_servers.skillbook.omit_tools_from=[]"] })
    expect(deferred.received[0]).toMatch(
      /mcp__skillbook: Before any task, call search_skills.* 192 skills.*it\. field-notes, atlas, .* and 184 more\n/,
    )
    expect(deferred.received[0]).not.toContain("Does field-notes work.")
  })

  it("shows Codex the index of a server that is slow to start, if it is told to wait", async () => {
    const { agent, expectOfferedOnce } = await setUp("codex")
    const slow = ['command="sh"', 'args=["-c", "sleep 3; exec skillbook mcp"]']
    const args = slow.flatMap((setting) => ["-c", `mcp_servers.skillbook.${setting}`])
    const { received } = await agent.ask("Hello.", { args })
    expectOfferedOnce(received[0])
  })

  it.each([
    ["gemini-cli", "mcp_skillbook_", ["--yolo"], /<untrusted_context>[^<]*Mind the zebra/],
    ["opencode", "skillbook_", [], /Mind the zebra/],
  ])("shows %s the index, and gives it a 61 KB skill in parts", async (id, prefix, args, loaded) => {
    const { agent, expectOfferedOnce } = await setUp(id)
    const tool = (name, input) => ({ name: prefix + name, input })
    const turns = [...longSkillCalls(tool), tool("load_skill", { name: "field-notes" })]
    const { received } = await agent.ask("Hello.", { turns, args })
    expectIndex(received[0], { described: 12, named: 110 })
    expectOfferedOnce(received[0])
    expectWholeInParts(received)
    expect(received.at(-1)).toMatch(loaded)
  })
})
