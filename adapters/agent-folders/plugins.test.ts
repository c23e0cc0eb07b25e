import { cpSync, existsSync, readlinkSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { noAnswers, Questions } from "../../core/install/questions.js"
import { read, replaceIn, snapshot, write } from "../../properties/support/folders.js"
import { newKit, ROOT } from "../../properties/support/plugin-kit.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { newComputer } from "./computer.fixture.js"

const agents = ["claude-code", "codex", "gemini-cli", "windsurf"]
const KIT = ".claude/skills/kit"

const withKit = async (input = {}) => {
  const [computer, source] = [newComputer(), newKit()]
  const added = await computer.must("addTo", { source, agents, ...input })
  return { ...computer, source, added, root: input.global ? computer.home : computer.project }
}

const cloneOf = (project) => {
  const clone = newComputer()
  write(clone.project, "skillbook.lock", read(project, "skillbook.lock"))
  return clone
}

const folders = (root) => Object.entries(snapshot(root)).filter(([path]) => !/^\.?skillbook/.test(path))
const isWired = (root) => /SessionStart|mcpServers|savanna/.test(JSON.stringify(folders(root)))
const states = async ({ must }) => [...new Set((await must("status")).copies.map(({ state }) => state))]

describe.each([false, true])("a plugin in agents' own forms (global: %s)", (global) => {
  it("has no symlink and no wiring, says what an agent cannot take, and is undone", async () => {
    const kit = await withKit({ global })
    expect(JSON.parse(read(kit.root, `${KIT}/.claude-plugin/plugin.json`))).toEqual({ name: "kit" })
    expect(JSON.stringify(folders(kit.root))).not.toContain(".plugins")
    expect(isWired(kit.root)).toBe(false)
    expect(kit.added.warnings.find(({ code }) => code === "not-taken").message).toContain("1 command")
    expect(await states(kit)).toEqual(["ok"])
    await kit.must("undo")
    expect(folders(kit.root)).toEqual([])
  })

  it("goes from flat to those forms when linked again, and back", async () => {
    const kit = await withKit({ global, flat: true })
    const flat = folders(kit.root)
    expect(readlinkSync(join(kit.root, ".claude/skills/brief"))).toBe(".plugins/kit/skills/brief")
    if (!global) expect(JSON.parse(read(kit.root, "skillbook.lock")).version).toBe(1)
    await kit.must("link", { names: ["kit"], agents, global })
    expect(folders(kit.root).map(([path]) => path)).toEqual(
      folders((await withKit({ global })).root).map(([path]) => path),
    )
    if (!global) expect(JSON.parse(read(kit.root, "skillbook.lock")).version).toBe(2)
    await kit.must("link", { names: ["kit"], agents, global, flat: true })
    expect(folders(kit.root)).toEqual(flat)
    expect(await states(kit)).toEqual(["ok"])
  })

  it.each([false, true])("is linked and unlinked in part (flat: %s)", async (flat) => {
    const kit = await withKit({ global, flat })
    const all = folders(kit.root)
    const has = (text) => JSON.stringify(folders(kit.root)).includes(text)
    await kit.must("unlink", { names: ["kit:recap"], global })
    expect([has("zebra"), has("okapi"), await states(kit)]).toEqual([true, false, ["ok"]])
    for (const { only } of (await kit.must("status")).copies)
      expect(only.filter((path) => path.startsWith("skills/"))).toEqual(["skills/brief"])
    await kit.must("link", { names: ["kit:recap"], agents, global, flat })
    expect(folders(kit.root)).toEqual(all)
    await kit.must("unlink", { names: ["kit"], agents, global })
    await kit.must("link", { names: ["kit:recap"], agents, global, flat })
    expect([has("zebra"), has("okapi")]).toEqual([false, true])
    await kit.must("unlink", { names: ["kit:recap"], global })
    expect(folders(kit.root)).toEqual([])
  })

  it("asks again when an update changes what its wiring runs, and only then", async () => {
    const kit = await withKit({ global, whole: true })
    expect(isWired(kit.root)).toBe(true)
    replaceIn(kit.source, "skills/recap/SKILL.md", "okapi", "tapir")
    replaceIn(kit.source, ".claude-plugin/plugin.json", "1.0.0", "1.0.1")
    await kit.must("update", { yes: true })
    replaceIn(kit.source, "hooks/start.cjs", "ran", "changed")
    const refusal = await kit.call("update", { yes: true, scripts: "keep" })
    expect(refusal.details).toContainEqual({
      subject: "kit",
      note: `hook SessionStart: node "${ROOT}/hooks/start.cjs"`,
    })
    expect((await kit.call("pluginUpgrade", { id: "kit", scripts: "keep" })).code).toBe("needs-confirmation")
    expect(read(kit.root, `${KIT}/hooks/start.cjs`)).toContain("ran")
    await kit.must("update", { yes: true, whole: true })
    expect(read(kit.root, `${KIT}/hooks/start.cjs`)).toContain("changed")
    expect(await states(kit)).toEqual(["ok"])
  })

  it("merges an edit to a rewritten file with an update, and keeps one to a generated file", async () => {
    const kit = await withKit({ global })
    const skill = `${global ? ".codeium/windsurf" : ".windsurf"}/skills/brief/SKILL.md`
    replaceIn(kit.root, skill, "zebra", "quagga")
    write(kit.root, `${KIT}/.claude-plugin/plugin.json`, '{"name": "mine"}')
    replaceIn(kit.source, "skills/brief/SKILL.md", "The end.", "Fin.")
    await kit.must("update", { yes: true })
    expect(read(kit.root, skill)).toMatch(/quagga[\s\S]*plugin-files\/CONNECTORS[\s\S]*Fin\./)
    await kit.call("adopt", { global })
    expect((await kit.call("unlink", { names: ["kit"], global })).code).toBe("changed-meanwhile")
    expect(read(kit.root, `${KIT}/.claude-plugin/plugin.json`)).toContain("mine")
  })
})

it("takes wiring for a yes to a question that shows each command", async () => {
  const { provided, workOf, project } = newComputer()
  const shown = []
  const whole = (wired) => Effect.map(wired, ([{ lines }]) => shown.push(...lines) > 0)
  const work = workOf("addTo", { source: newKit(), agents, scripts: "keep" })
  await Effect.runPromise(provided(Effect.provideService(work, Questions, { ...noAnswers, whole })))
  expect(shown).toEqual([
    `hook SessionStart: node "${ROOT}/hooks/start.cjs"`,
    `MCP server herds: node ${ROOT}/server.cjs`,
    "subagent: agents/scout.md",
  ])
  expect(isWired(project)).toBe(true)
})

it("asks before it installs the wiring of someone else's lock", async () => {
  const { project } = await withKit({ whole: true })
  const clone = cloneOf(project)
  expect((await clone.call("install", { scripts: "keep" })).code).toBe("needs-confirmation")
  await clone.must("install", { scripts: "keep", whole: false })
  expect([existsSync(join(clone.project, KIT, "skills")), isWired(clone.project)]).toEqual([true, false])
  await clone.must("install", { whole: true })
  expect(snapshot(clone.project)).toEqual(snapshot(project))
  await clone.must("checkInstall")
})

it("writes no wiring from a lock that lists it without saying so", async () => {
  const clone = cloneOf((await withKit({ whole: true })).project)
  replaceIn(clone.project, "skillbook.lock", '"whole": true,', "")
  await clone.must("install", { scripts: "keep" })
  expect(isWired(clone.project)).toBe(false)
})

it("keeps wiring that came into the library elsewhere out of the folders until it is agreed to", async () => {
  const { must, home } = newComputer()
  await must("add", { source: newKit(), whole: true })
  const { warnings } = await must("link", { names: ["kit"], agents, global: true })
  expect([warnings[0].code, isWired(home)]).toEqual(["wiring-left-out", false])
  await must("link", { names: ["kit"], agents, global: true, whole: true })
  expect(isWired(home)).toBe(true)
  await must("pluginDisable", { id: "kit" })
  expect(folders(home)).toEqual([])
})

it("adopts edits to rewritten and moved files into every form", async () => {
  const kit = await withKit()
  replaceIn(kit.root, ".windsurf/skills/brief/SKILL.md", "zebra", "quagga")
  replaceIn(kit.root, ".windsurf/skills/brief/plugin-files/CONNECTORS.md", "pigeon", "raven")
  await kit.must("adopt")
  expect(read(kit.root, `${KIT}/skills/brief/SKILL.md`)).toMatch(/quagga[\s\S]*\.\.\/\.\.\/CONNECTORS/)
  expect(read(kit.root, `${KIT}/CONNECTORS.md`)).toContain("raven")
  const clone = cloneOf(kit.root)
  await clone.must("install")
  expect(snapshot(clone.project)).toEqual(snapshot(kit.root))
})

it("gives a shared folder the form of the agents that stay", async () => {
  const kit = await withKit()
  await kit.must("unlink", { names: ["kit"], agents: ["gemini-cli", "windsurf"] })
  expect(snapshot(kit.root)).toMatchObject({ ".agents/skills/kit/CONNECTORS.md": expect.any(String) })
  expect(await states(kit)).toEqual(["ok"])
})

it.each([false, true])("does not mix a plugin's folder with a skill of its name (global: %s)", async (global) => {
  const kit = await withKit({ global })
  const source = scratch({ "SKILL.md": skillText("kit") })
  expect((await kit.call("addTo", { source, agents: ["claude-code"], global }))._tag).toBe("Refused")
  expect(existsSync(join(kit.root, KIT, "SKILL.md"))).toBe(false)
})

it("repairs a clone in which git wrote the symlinks as text", async () => {
  const { project } = await withKit({ flat: true })
  const clone = newComputer()
  cpSync(project, clone.project, { recursive: true, verbatimSymlinks: true })
  rmSync(join(clone.project, ".claude/skills/brief"))
  write(clone.project, ".claude/skills/brief", ".plugins/kit/skills/brief")
  expect((await clone.must("status")).copies.filter(({ state }) => state !== "ok")).toMatchObject([
    { state: "missing", differences: [{ path: "brief", isText: true }] },
  ])
  await clone.must("install")
  expect(snapshot(clone.project)).toEqual(snapshot(project))
})

it("takes both plugins that hold an equal skill, and the skill once, also after an update", async () => {
  const { must, project } = newComputer()
  const plugin = (name) => ({
    [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name }),
    [`${name}/skills/shared/SKILL.md`]: skillText("shared"),
  })
  const source = scratch({ ...plugin("aa"), ...plugin("bb"), "bb/agents/scout.md": "Scout." })
  await must("addTo", { source, all: true, whole: true, agents: ["claude-code"] })
  expect(read(project, ".claude/skills/bb/agents/scout.md")).toBe("Scout.")
  write(source, "bb/commands/go.md", "Go.")
  expect((await must("update", { yes: true })).updated).toHaveLength(2)
  expect(JSON.stringify(await must("list")) + read(project, "skillbook.lock")).not.toContain("bb-shared")
})

it("takes the rest of an installed plugin when it is added again whole, unless its skills have changed", async () => {
  const kit = await withKit({ global: true })
  await kit.must("addTo", { source: kit.source, agents, global: true, whole: true })
  expect(isWired(kit.root)).toBe(true)
  await kit.must("undo")
  expect(isWired(kit.root)).toBe(false)

  const path = Object.keys(snapshot(kit.source)).find((one) => one.endsWith("SKILL.md"))
  write(kit.source, path, `${read(kit.source, path)}\nMore.\n`)
  await expect(kit.must("add", { source: kit.source, whole: true })).rejects.toThrow("is installed from")
})

it("lists a changed hook once when the library and a project both take the update", async () => {
  const kit = await withKit({ whole: true })
  replaceIn(kit.source, "hooks/hooks.json", "start.cjs", "other.cjs")
  const { details } = await kit.call("update", { yes: true })
  expect(details.filter(({ note }) => note.includes("other.cjs"))).toHaveLength(1)
})
