import { existsSync, mkdirSync } from "node:fs"
import { dirname, join } from "node:path"
import { runInNewContext } from "node:vm"
import { describe, expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { homePath } from "../../adapters/agent-folders/places.js"
import { agentIds, agents } from "../../core/delivery/agents/agents.js"
import { newUser } from "../support/cli.js"
import { read, skillsCli, write } from "../support/folders.js"
import { needs } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"

/** The package exports nothing, so the part of it that defines its agents is run alone. */
const theirAgents = (env, exists) => {
  const source = read(dirname(skillsCli.script), "../dist/cli.mjs")
  const table = source.slice(
    source.indexOf("const home = homedir()"),
    source.indexOf("async function detectInstalledAgents"),
  )
  const globals = { homedir: () => env.HOME, xdgConfig: env.XDG_CONFIG_HOME, join, existsSync: exists }
  return runInNewContext(`${table}; agents`, { ...globals, process: { env, cwd: () => "/project" } })
}

const variables = ["XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "VIBE_HOME", "HERMES_HOME"]
const moved = Object.fromEntries(
  [...variables, "AUTOHAND_HOME", "GROK_HOME", "SARVAM_HOME"].map((name) => [name, `/${name}`]),
)

describe.runIf(needs("SKILLBOOK_TEST_PEERS and SKILLBOOK_TEST_NODE22", skillsCli))("the table of agents", () => {
  it.each([{}, moved])("has the agents, folders and traces of the skills package", async (set) => {
    const env = { HOME: "/nobody", ...set }
    const theirs = theirAgents(env, () => false)
    expect(agentIds).toEqual(Object.keys(theirs).sort())
    for (const { id, project, user, traces = [] } of agents) {
      // That package installs there too, whatever its table says.
      const expected = id === "universal" ? "/nobody/.agents/skills" : theirs[id].globalSkillsDir
      expect([id, project, user && homePath(env, user)]).toEqual([id, theirs[id].skillsDir, expected])
      for (const trace of traces) {
        const found = await theirAgents(env, (path) => path === homePath(env, trace))[id].detectInstalled()
        expect([id, found]).toEqual([id, true])
      }
    }
  })
})

const withSkill = async () => {
  const computer = newComputer()
  await computer.must("add", { source: scratch({ "SKILL.md": skillText("notes") }) })
  const folders = [".agents", ".gemini", ".claude", ".config/opencode", ".codex"]
  const holding = () => folders.filter((folder) => existsSync(join(computer.home, folder, "skills/notes/SKILL.md")))
  return { ...computer, holding }
}

describe("an agent that reads two folders", () => {
  const expected = (linked) => {
    const [codex, gemini, claude, opencode] = ["codex", "gemini-cli", "claude-code", "opencode"].map((id) =>
      linked.has(id),
    )
    return [
      codex && ".agents",
      gemini && !codex && ".gemini",
      claude && ".claude",
      opencode && !codex && !claude && ".config/opencode",
    ].filter(Boolean)
  }

  it("has a skill in one, after every step from every set of linked agents", async () => {
    const { must, holding } = await withSkill()
    const [ids, linked] = [["codex", "gemini-cli", "claude-code", "opencode"], new Set()]
    const toggle = async (id) => {
      await must(linked.delete(id) ? "unlink" : linked.add(id) && "link", {
        names: ["notes"],
        agents: [id],
        global: true,
      })
      expect([[...linked], holding()]).toEqual([[...linked], expected(linked)])
    }
    // A Gray code visits each set once.
    for (let step = 1; step < 16; step++) {
      await toggle(ids[Math.log2(step & -step)])
      for (const id of ids.flatMap((id) => [id, id])) await toggle(id)
    }
  })

  it("is told of when it still sees an unlinked skill, and gets its folder back from undo", async () => {
    const { must, holding } = await withSkill()
    await must("link", { names: ["notes"], agents: ["gemini-cli"], global: true })
    await must("link", { names: ["notes"], agents: ["codex"], global: true })
    expect((await must("status", { global: true })).copies).toMatchObject([{ agents: ["codex", "gemini-cli"] }])
    await must("undo")
    expect(holding()).toEqual([".gemini"])
    await must("link", { names: ["notes"], agents: ["codex"], global: true })
    const { warnings } = await must("unlink", { names: ["notes"], agents: ["gemini-cli"], global: true })
    expect(warnings).toMatchObject([{ message: expect.stringContaining("gemini-cli still sees notes") }])
  })

  it("does not lose an edit when its copy would move", async () => {
    const { must, call, home } = await withSkill()
    await must("link", { names: ["notes"], agents: ["gemini-cli"], global: true })
    write(home, ".gemini/skills/notes/SKILL.md", skillText("notes", "Mine."))
    expect(await call("link", { names: ["notes"], agents: ["codex"], global: true })).toMatchObject({
      code: "changed-meanwhile",
    })
    expect(read(home, ".gemini/skills/notes/SKILL.md")).toContain("Mine.")
  })
})

describe("agents' folders", () => {
  it("follow GEMINI_CLI_HOME, where Gemini CLI shares no folder with Codex", async () => {
    const { home, json } = newUser()
    const env = { GEMINI_CLI_HOME: join(home, "work") }
    const { linked } = await json(
      ["add", scratch({ "SKILL.md": skillText("notes") }), "-g", "-a", "gemini-cli", "codex"],
      { env },
    )
    expect(linked[0].folders.toSorted()).toEqual([join(home, ".agents/skills"), join(home, "work/.gemini/skills")])
  })

  it("include ~/.codex/skills, but not the skills that come with Codex", async () => {
    const { must, home } = newComputer()
    write(home, ".codex/skills/mine/SKILL.md", skillText("mine"))
    write(home, ".codex/skills/.system/theirs/SKILL.md", skillText("theirs"))
    expect((await must("status", { global: true })).copies).toMatchObject([{ name: "mine", agents: ["codex"] }])
    expect((await must("adopt", { global: true })).adopted).toMatchObject([{ name: "mine" }])
    await must("unlink", { names: ["mine"], agents: ["codex"], global: true })
    expect(existsSync(join(home, ".codex/skills/mine"))).toBe(false)
  })

  it("include a project's skills folder only if OpenClaw, which reads it, is there", async () => {
    const { must, home, project } = newComputer()
    write(project, "skills/mine/SKILL.md", skillText("mine"))
    expect((await must("status")).copies).toEqual([])
    mkdirSync(join(home, ".openclaw"))
    expect((await must("status")).copies).toMatchObject([{ name: "mine", agents: ["openclaw"] }])
  })
})
