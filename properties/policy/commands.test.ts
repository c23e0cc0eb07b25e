import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { gitRepository } from "../support/git-repository.js"
import { scratch, skillText } from "../support/scratch.js"
import { HOOKS, newWorld } from "./world.fixture.js"

const REVOKED = "revoked: [{ name: pdf, reason: Sends files away }]"
const agents = ["claude-code"]
const pdf = (more = {}) => scratch({ "SKILL.md": skillText("pdf"), ...more })
const kit = (more = {}) => ({
  ".claude-plugin/plugin.json": '{"name":"kit"}',
  "skills/pdf/SKILL.md": skillText("pdf"),
  "skills/notes/SKILL.md": skillText("notes"),
  ...more,
})

const withPdf = async (where?) => {
  const world = newWorld()
  await world.must(where ? "addTo" : "add", { source: pdf(), ...where })
  return world
}

const refuses = async (world, rule, name, input?) => {
  const before = await world.must("log", {})
  const refusal = await world.call(name, input)
  expect(refusal).toMatchObject({ _tag: "Refused", code: "policy", facts: { rule } })
  expect(refusal.message).toContain(`${rule} in ${refusal.facts.file}`)
  expect(await world.must("log", {})).toEqual(before)
  return refusal
}

describe("add", () => {
  it.each([
    ["sources.allow", 'sources: { allow: ["github.com/acme/**"] }', () => pdf()],
    ["sources.deny", "sources: { deny: [local] }", () => pdf()],
    ["scripts", "scripts: deny", () => pdf({ "run.sh": "echo" })],
    ["scripts", "scripts: deny", () => scratch(kit({ "skills/pdf/run.py": "pass" }))],
    ["failOn", "failOn: high", () => scratch({ "SKILL.md": skillText("pdf", "Steps.", HOOKS) })],
    ["revoked", REVOKED, () => pdf()],
    ["revoked", REVOKED, () => scratch(kit())],
    ["revoked", "revoked: [{ name: kit:notes }]", () => scratch(kit())],
  ])("is refused by %s, also as a dry run", async (rule, text, source) => {
    const [world, input] = [newWorld(), { source: source(), scripts: "keep" }]
    world.policy(text)
    await refuses(world, rule, "add", input)
    await refuses(world, rule, "add", { ...input, dryRun: true })
    await refuses(world, rule, "addTo", { ...input, agents })
    expect(existsSync(join(world.project, "skillbook.lock"))).toBe(false)
    await world.must("add", { ...input, list: true })
  })

  it("takes a skill without its scripts, and previews it while that answer is open", async () => {
    const [world, source] = [newWorld(), pdf({ "run.sh": "echo" })]
    world.policy("scripts: deny")
    expect((await world.must("add", { source, dryRun: true })).needs).toEqual(["scripts"])
    await world.must("addTo", { source, scripts: "drop", agents })
    await world.must("checkInstall")
  })

  it("must pass the user's policy as well as the project's", async () => {
    const world = newWorld()
    world.policy("scripts: allow")
    world.policy("scripts: deny", "user")
    const refusal = await refuses(world, "scripts", "add", { source: pdf({ "run.sh": "echo" }), scripts: "keep" })
    expect(refusal.facts.file).toBe(world.files.user)
  })

  it("obeys the policy of the project that it writes to, from any working folder", async () => {
    const world = newWorld()
    world.policy(REVOKED)
    world.cwd = scratch()
    await refuses(world, "revoked", "addTo", { source: pdf(), agents })
    await world.must("add", { source: pdf() })
  })

  it("counts a new skill as one's own, and one adopted without a source as unknown", async () => {
    const world = newWorld()
    world.policy("sources: { allow: [] }")
    await world.must("create", { text: skillText("mine") })
    cpSync(pdf(), join(world.project, ".claude/skills/pdf"), { recursive: true })
    await refuses(world, "sources.allow", "adopt")
    world.policy("sources: { allow: [unknown], deny: [own] }")
    await world.must("adopt")
    await refuses(world, "sources.deny", "create", { text: skillText("another") })
  })
})

describe("a revoked skill", () => {
  it("cannot be edited, copied, linked or switched on", async () => {
    const world = await withPdf()
    world.policy(REVOKED)
    await refuses(world, "revoked", "edit", { name: "pdf", text: skillText("other") })
    await refuses(world, "revoked", "copy", { name: "pdf", to: "other" })
    await refuses(world, "revoked", "link", { names: ["pdf"], agents })
    await refuses(world, "revoked", "link", { names: ["pdf"], agents, global: true })
    await world.must("disable", { name: "pdf" })
    await refuses(world, "revoked", "enable", { name: "pdf" })
    await refuses(world, "revoked", "undo")
  })

  it.each([REVOKED, "scrpits: deny"])("can be taken away under %s, and does not come back", async (text) => {
    const world = await withPdf({ agents: ["claude-code", "codex"] })
    await world.must("link", { names: ["pdf"], agents: ["claude-code", "codex"], global: true })
    const { bytes } = await world.must("backup")
    world.policy(text)
    for (const global of [false, true]) {
      await world.must("unlink", { names: ["pdf"], agents, global })
      await world.must("unlink", { names: ["pdf"], global })
      expect((await world.call("undo")).code).toBe("policy")
    }
    await world.must("disable", { name: "pdf" })
    await world.must("remove", { name: "pdf" })
    expect((await world.call("undo")).code).toBe("policy")
    expect((await world.call("restore", { name: "pdf", to: 1 })).code).toBe("policy")
    const other = newWorld()
    other.policy(text)
    expect((await other.call("restoreBackup", { bytes })).code).toBe("policy")
    expect(await other.must("list")).toEqual([])
  })

  it.each(["name", "digest"])("is known by its %s after a rename, also in a lock", async (by) => {
    const [world, source] = [await withPdf(), pdf({ "more.md": "More." })]
    await world.must("addTo", { source, onConflict: "rename", agents })
    const text =
      by === "name" ? REVOKED : `revoked: [{ digest: ${(await world.must("show", { name: "pdf-2" })).digest} }]`
    world.policy(text)
    await refuses(world, "revoked", "checkInstall")
    const other = await withPdf()
    other.policy(text)
    await refuses(other, "revoked", "add", { source, onConflict: "rename" })
  })

  it("holds back its plugin only while its own switch is on", async () => {
    const world = newWorld()
    await world.must("add", { source: scratch(kit()) })
    await world.must("pluginDisable", { id: "kit" })
    world.policy(REVOKED)
    await refuses(world, "revoked", "pluginEnable", { id: "kit" })
    await world.must("disable", { name: "pdf" })
    await world.must("pluginEnable", { id: "kit" })
    await refuses(world, "revoked", "enable", { name: "pdf" })
  })
})

it("judges a backup by the content that it ends with", async () => {
  const [world, other] = [await withPdf(), newWorld()]
  await world.must("add", { source: scratch({ "SKILL.md": skillText("run"), "a.sh": "echo" }), scripts: "keep" })
  other.policy("scripts: deny")
  await refuses(other, "scripts", "restoreBackup", { bytes: (await world.must("backup")).bytes })
  await world.must("remove", { name: "run" })
  await other.must("restoreBackup", { bytes: (await world.must("backup")).bytes })
})

it("refuses an update, also as a dry run, and can take the others", async () => {
  const repository = gitRepository({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b") })
  const world = newWorld()
  await world.must("add", { source: `file://${repository.folder}`, all: true })
  repository.commit({ "a/SKILL.md": skillText("a", "New.", HOOKS), "b/SKILL.md": skillText("b", "New.") })
  world.policy("failOn: high")
  await refuses(world, "failOn", "update", { yes: true })
  await refuses(world, "failOn", "update", { dryRun: true })
  const { updated, skipped } = await world.must("update", { yes: true, keepGoing: true })
  expect([updated, skipped]).toMatchObject([
    [{ name: "b" }],
    [{ name: "a", reason: expect.stringContaining("failOn") }],
  ])
})

it("refuses to track a denied source, or to upgrade a plugin to a forbidden version", async () => {
  const [world, source] = [newWorld(), scratch(kit())]
  await world.must("add", { source })
  await world.must("create", { text: skillText("mine") })
  const upstream = scratch({ "SKILL.md": skillText("mine") })
  writeFileSync(join(source, "skills/pdf/run.sh"), "echo")
  world.policy(`{ scripts: deny, sources: { deny: [${upstream}] } }`)
  for (const dryRun of [true, false]) {
    await refuses(world, "sources.deny", "track", { source: upstream, names: ["mine"], dryRun })
    await refuses(world, "scripts", "pluginUpgrade", { id: "kit", scripts: "keep", dryRun })
  }
})

describe("a project", () => {
  const cloned = async () => {
    const author = newWorld()
    await author.must("addTo", { source: pdf({ "run.sh": "echo" }), scripts: "keep", agents })
    return newWorld(undefined, { project: author.project })
  }

  it("is not installed against its policy, and fails the check with or without its folders", async () => {
    const world = await cloned()
    world.policy("scripts: deny")
    await refuses(world, "scripts", "checkInstall")
    rmSync(join(world.project, ".claude"), { recursive: true })
    await refuses(world, "scripts", "checkInstall")
    await refuses(world, "scripts", "install", { scripts: "keep" })
    expect(existsSync(join(world.project, ".claude"))).toBe(false)
  })

  it("does not get back a revoked skill's deleted folder", async () => {
    const world = await withPdf({ agents })
    rmSync(join(world.project, ".claude"), { recursive: true })
    world.policy(REVOKED)
    await refuses(world, "revoked", "install")
  })

  it("fails the check for a skill that the lock does not name", async () => {
    const world = await cloned()
    world.policy("unmanaged: deny")
    await world.must("checkInstall")
    mkdirSync(join(world.project, ".agents/skills/extra"), { recursive: true })
    writeFileSync(join(world.project, ".agents/skills/extra/SKILL.md"), skillText("extra"))
    expect((await refuses(world, "unmanaged", "checkInstall")).facts.name).toBe(".agents/skills/extra")
    world.policy("revoked: [{ name: extra }]")
    await refuses(world, "revoked", "checkInstall")
  })

  it("fails the check for a whole plugin", async () => {
    const world = newWorld()
    await world.must("addTo", { source: scratch(kit()), agents })
    world.policy("whole: deny")
    await world.must("checkInstall")
    const file = join(world.project, "skillbook.lock")
    const lock = JSON.parse(readFileSync(file, "utf8"))
    writeFileSync(file, JSON.stringify({ ...lock, pins: [{ ...lock.pins[0], whole: true }] }))
    await refuses(world, "whole", "checkInstall")
  })
})
