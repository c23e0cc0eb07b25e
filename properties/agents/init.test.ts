import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { newUser } from "../support/cli.js"
import { read, snapshot, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import { agentFor, hasAgents } from "./clients.js"

const folders = [".agents", ".claude", ".codex", ".gemini", ".config/opencode"]

const install = (home) => {
  for (const folder of folders.slice(1)) mkdirSync(join(home, folder), { recursive: true })
}
const put = (home, folder, name, body = "Original.") =>
  write(home, `${folder}/skills/${name}/SKILL.md`, skillText(name, body))
const textIn = (home, folder, name) => read(home, folder, "skills", name, "SKILL.md")
const holding = (home, name) => folders.filter((folder) => existsSync(join(home, folder, "skills", name, "SKILL.md")))

const withAgents = () => {
  const computer = newComputer()
  install(computer.home)
  return computer
}

describe("init", () => {
  it("loses no copy, does what it planned, changes nothing twice, and is undone at once", () => {
    const copy = fc.constantFrom("none", "none", "Original.", "Original.", "Edited.", "symlink", "broken")
    const skill = fc.array(copy, { minLength: folders.length, maxLength: folders.length })
    return fc.assert(
      fc.asyncProperty(fc.tuple(skill, skill), fc.option(fc.nat(), { freq: 2 }), async (skills, pick) => {
        const { home, must } = withAgents()
        for (const [n, copies] of skills.entries()) {
          const [name, real] = [`skill-${n}`, folders[copies.findIndex((kind) => kind.endsWith("."))]]
          for (const [at, kind] of copies.entries()) {
            const place = join(folders[at], "skills", name)
            mkdirSync(join(home, place, ".."), { recursive: true })
            if (kind === "broken") write(home, `${place}/SKILL.md`, "---\nname: [\n---\n")
            else if (kind === "symlink" && real) symlinkSync(join(home, real, "skills", name), join(home, place))
            else if (kind.endsWith(".")) {
              put(home, folders[at], name, kind)
              write(home, `${place}/${kind}md`, kind)
            }
          }
        }
        const before = snapshot(home)
        const { differing } = await must("init", { dryRun: true })
        const keep = pick === null ? [] : differing.map(({ versions }) => versions[pick % versions.length].id)
        const plan = await must("init", { dryRun: true, keep })
        expect(snapshot(home)).toEqual(before)

        expect(await must("init", { keep, fingerprint: plan.fingerprint })).toEqual(plan)
        const after = snapshot(home)
        const texts = (files) => new Set(Object.values(files).filter((text) => !text.startsWith("->")))
        if (pick === null) expect(texts(after)).toEqual(texts(before))
        for (const { name, folders, removed } of plan.skills) {
          const { raw } = await must("show", { name })
          for (const folder of folders) expect(read(folder, name, "SKILL.md")).toBe(raw)
          for (const path of removed) expect(readdirSync(join(path, ".."))).not.toContain(name)
        }
        const { copies } = await must("status", { global: true })
        expect(copies.filter(({ state }) => state !== "ok" && state !== "unmanaged")).toEqual([])

        const log = await must("log", { limit: 0 })
        expect((await must("init")).skills).toEqual([])
        expect([snapshot(home), await must("log", { limit: 0 })]).toEqual([after, log])
        if (plan.skills.length > 0) await must("undo")
        expect([snapshot(home), await must("list")]).toEqual([before, []])
      }),
      { numRuns: 30 },
    )
  })

  it.each(["init", "adopt"])("%s takes the edited copy, and leaves the other", async (operation) => {
    const { home, must } = withAgents()
    for (const name of ["odd", "late"]) {
      put(home, ".agents", name)
      put(home, ".claude", name, "Edited.")
    }
    put(home, ".cursor", "odd")
    utimesSync(join(home, ".claude/skills/odd/SKILL.md"), 1, 1)
    utimesSync(join(home, ".agents/skills/late/SKILL.md"), 1, 1)
    await must(operation, operation === "adopt" ? { global: true } : {})
    for (const name of ["odd", "late"]) {
      expect((await must("show", { name })).body).toContain("Edited.")
      expect(textIn(home, ".agents", name)).toContain("Original.")
    }
  })

  it("lets a later choice replace the library's version, or the copy that was left", async () => {
    const { home, must, call } = withAgents()
    put(home, ".claude", "notes")
    await must("init")
    put(home, ".cursor", "notes", "Edited.")
    const before = snapshot(home)
    const { differing, skills } = await must("init")
    expect([skills, differing[0].versions[1].patch]).toEqual([[], expect.stringContaining("-Edited.")])
    expect(await call("init", { keep: [join(home, "nothing")] })).toMatchObject({ code: "not-found" })
    for (const [keep, text] of [
      [join(home, ".cursor/skills/notes"), "Edited."],
      ["library:notes", "Original."],
    ]) {
      await must("init", { keep: [keep] })
      for (const folder of [".agents", ".claude", ".cursor"]) expect(textIn(home, folder, "notes")).toContain(text)
      await must("undo")
      expect(snapshot(home)).toEqual(before)
    }
  })

  it("does nothing if a folder has changed since the plan", async () => {
    const { home, must, call } = withAgents()
    put(home, ".claude", "notes")
    const { fingerprint } = await must("init", { dryRun: true })
    put(home, ".claude", "notes", "Edited.")
    expect(await call("init", { fingerprint })).toMatchObject({ code: "changed-meanwhile" })
  })

  it("leaves a skill with scripts where it is until they are agreed to", async () => {
    const { home, must } = withAgents()
    put(home, ".codex", "deploy")
    write(home, ".codex/skills/deploy/run.sh", "#!/bin/sh\n")
    const before = snapshot(home)
    for (const scripts of [undefined, "drop"])
      expect((await must("init", { scripts })).scripted).toEqual([{ name: "deploy", scripts: ["run.sh"] }])
    expect(snapshot(home)).toEqual(before)
    await must("init", { scripts: "keep" })
    expect(holding(home, "deploy")).toEqual([".claude", ".codex", ".gemini"])
    expect(read(home, ".gemini/skills/deploy/run.sh")).toBe("#!/bin/sh\n")
  })
})

describe("the command line", () => {
  it("shows the plan first, and undo and hook --remove take init back", async () => {
    const { home, run, json } = newUser()
    mkdirSync(join(home, ".gemini"))
    put(home, ".claude", "notes")
    const before = snapshot(home)
    expect((await run(["init", "--dry-run"])).stdout).toContain("Take in notes, linked for claude-code, gemini-cli.")
    expect(existsSync(join(home, ".skillbook"))).toBe(false)
    expect(await run(["init"])).toMatchObject({ status: 3, stdout: expect.stringContaining("Plan") })
    expect(snapshot(home)).toEqual(before)

    expect((await run(["init", "-y"])).stdout).toMatch(/Plan[\s\S]*Done[\s\S]*Used \(0\)[\s\S]*notes/)
    expect(read(home, ".claude/settings.json")).toContain("hook claude-code")
    expect((await run(["status"])).stdout).toMatch(/notes +ok +claude-code, gemini-cli/)
    expect(await json(["init"])).toMatchObject({ skills: [], hooks: [] })
    await json(["undo"])
    for (const agent of ["claude-code", "gemini-cli"]) await json(["hook", "--remove", agent])
    expect(snapshot(home)).toEqual(before)
  })

  it("says after add that no agent has the skill yet", async () => {
    const { run } = newUser()
    const add = ["add", scratch({ "SKILL.md": skillText("notes") })]
    expect((await run(add)).stderr).toContain('No agent has it yet. "skillbook link notes --global"')
    expect((await run(add)).stderr).toBe("")
    const runnable = await run(["add", join(import.meta.dirname, "../../docs/examples/bar-chart"), "--scripts", "keep"])
    expect([runnable.status, runnable.stderr.includes("skillbook link")]).toEqual([0, false])
  })
})

describe.runIf(hasAgents())("after init", () => {
  const places = {
    claude: [".claude"],
    codex: [".codex"],
    opencode: [".config/opencode"],
    twice: [".agents", ".gemini"],
  }
  const untidy = () => {
    const user = newUser()
    install(user.home)
    for (const [name, some] of Object.entries(places)) {
      for (const folder of some) put(user.home, folder, `from-${name}`)
    }
    return user
  }

  it.each(["claude-code", "codex", "gemini-cli", "opencode"])("%s offers each skill once", async (id) => {
    const user = untidy()
    const agent = agentFor(user, id)
    if (id === "gemini-cli") expect((await agent.ask("Hello.")).stderr).toMatch(/conflict/i)
    await user.json(["init", "-y", "--no-hooks"])
    const { received, stdout, stderr } = await agent.ask("Hello.")
    for (const name of Object.keys(places))
      expect([name, received[0].split(new RegExp(`- from-${name}:|<name>from-${name}<`)).length - 1]).toEqual([name, 1])
    expect(stdout + stderr).not.toMatch(/conflict/i)
  })
})
