import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { policyFiles } from "../../adapters/filesystem/policy-files.js"
import { operations } from "../../core/app/operations.js"
import { clientOf } from "../../core/app/skillbook.js"
import { PolicyFiles } from "../../core/inspect/policy/policy-files.js"
import { Gate, openGate } from "../../core/ledger/gate.js"
import { withReview } from "../../core/review/gate.js"
import { setReviewRule } from "../../core/review/queue.js"
import { newWorld } from "../policy/world.fixture.js"
import { read, replaceIn, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"

const reason = "Sends files away"
const agents = ["claude-code"]
const pdf = () => scratch({ "SKILL.md": skillText("pdf", "Steps.") })
const kit = (more = {}) =>
  scratch({
    ".claude-plugin/plugin.json": '{"name":"kit"}',
    "skills/pdf/SKILL.md": skillText("pdf", "Steps."),
    "skills/notes/SKILL.md": skillText("notes"),
    ...more,
  })

const linked = async (source = pdf()) => {
  const world = newWorld()
  await world.must("addTo", { source, agents, global: true })
  return { ...world, skills: join(world.home, ".claude/skills") }
}

const states = async (world) => (await world.must("list")).map(({ name, enabled }) => `${name} ${enabled}`)

describe("revoke", () => {
  it("takes a skill out of the index and the user's folders, until that is undone", async () => {
    const world = await linked()
    expect(await world.must("revoke", { name: "pdf", reason })).toMatchObject({ changed: true })
    expect(await world.must("revoke", { name: "pdf", reason })).toMatchObject({ changed: false })
    expect((await world.must("index")).skills).toEqual([])
    expect(await world.call("load", { name: "pdf" })).toMatchObject({ message: `pdf is revoked: ${reason}` })
    expect(await world.must("show", { name: "pdf" })).toMatchObject({ revoked: reason, enabled: false })
    expect(existsSync(join(world.skills, "pdf"))).toBe(false)
    await world.must("undo")
    expect(await world.must("load", { name: "pdf" })).toMatchObject({ status: "loaded" })
    expect(read(world.skills, "pdf/SKILL.md")).toContain("Steps.")
    expect(await world.must("verify")).toMatchObject({ ok: true })
  })

  it("lets nothing switch it on, copy it, pin it or add it again, but lets it be fixed", async () => {
    const world = await linked()
    await world.must("revoke", { name: "pdf", reason })
    const refused = async (name, input) =>
      expect(await world.call(name, input)).toMatchObject({ code: "policy", message: expect.stringContaining(reason) })
    await refused("enable", { name: "pdf" })
    await refused("copy", { name: "pdf", to: "other" })
    await refused("link", { names: ["pdf"], agents })
    await world.must("edit", { name: "pdf", text: skillText("pdf", "Fixed.") })
    await world.must("remove", { name: "pdf" })
    await refused("add", { source: pdf() })
    await refused("add", { source: kit() })
    await world.must("liftRevocation", { name: "pdf" })
    await world.must("add", { source: pdf() })
  })

  it.each([
    ["a skill", pdf, "pdf", "pdf"],
    ["a plugin's skill", kit, "pdf", "kit/skills/pdf"],
    ["a plugin", kit, "kit", "kit/skills/pdf"],
  ])("keeps what was edited in the folder of %s, whatever the policy", async (_, source, name, folder) => {
    const world = await linked(source())
    replaceIn(world.skills, `${folder}/SKILL.md`, "Steps.", "My steps.")
    write(world.skills, `${folder}/run.sh`, "echo mine")
    world.policy("scripts: deny")
    const { warnings } = await world.must("revoke", { name, reason })
    expect(warnings.map(({ code }) => code)).toEqual(["edits-kept"])
    expect(existsSync(join(world.skills, folder, "SKILL.md"))).toBe(false)
    expect(await world.must("show", { name: "pdf-edited" })).toMatchObject({
      enabled: false,
      body: expect.stringContaining("My steps."),
      files: [{ path: "SKILL.md" }, { path: "run.sh" }],
    })
    world.policy()
    await world.must("undo")
    expect(read(world.skills, folder, "SKILL.md")).toContain("My steps.")
    expect(read(world.skills, folder, "run.sh")).toBe("echo mine")
    expect(await states(world)).not.toContain("pdf-edited false")
  })

  it.each(["on", "off"])("takes away the scripts of a plugin's skill that was %s, and no others", async (state) => {
    const world = newWorld()
    const source = kit({ "skills/pdf/run.sh": "echo pdf", "skills/notes/run.sh": "echo notes" })
    await world.must("addTo", { source, agents, global: true, scripts: "keep" })
    const has = (skill) => existsSync(join(world.home, ".claude/skills/kit/skills", skill, "run.sh"))
    if (state === "off") await world.must("disable", { name: "pdf" })
    expect(has("pdf")).toBe(true)
    await world.must("revoke", { name: "pdf", reason })
    expect([has("pdf"), has("notes")]).toEqual([false, true])
    expect((await world.must("status")).copies).toMatchObject([{ name: "kit", state: "ok" }])
    await world.must("undo")
    expect([has("pdf"), has("notes")]).toEqual([true, true])
  })

  it("names the edits in a plugin's folder that no kept skill holds", async () => {
    const world = await linked(kit())
    replaceIn(world.skills, "kit/skills/pdf/SKILL.md", "Steps.", "My steps.")
    write(world.skills, "kit/ideas.md", "Mine.")
    expect((await world.must("revoke", { name: "kit", reason })).warnings).toMatchObject([
      { code: "edits-set-aside", message: expect.stringContaining("ideas.md") },
      { code: "edits-kept" },
    ])
    await world.must("undo")
    expect(read(world.skills, "kit/ideas.md")).toBe("Mine.")
  })

  it("does not wait for review because a folder was edited", async () => {
    const world = await linked()
    replaceIn(world.skills, "pdf/SKILL.md", "Steps.", "My steps.")
    await Effect.runPromise(world.provided(setReviewRule(true)))
    const revoking = Effect.provideService(world.workOf("revoke", { name: "pdf", reason }), Gate, withReview(openGate))
    await Effect.runPromise(world.provided(revoking))
    expect([await states(world), existsSync(join(world.skills, "pdf"))]).toEqual([
      ["pdf false", "pdf-edited false"],
      false,
    ])
  })

  it("fails a project that pins it, with the reason, until it is unlinked", async () => {
    const world = newWorld()
    await world.must("addTo", { source: pdf(), agents })
    expect((await world.must("revoke", { name: "pdf", reason })).warnings).toMatchObject([{ code: "still-pinned" }])
    for (const check of ["status", "checkInstall"])
      expect(await world.call(check)).toMatchObject({ code: "policy", message: expect.stringContaining(reason) })
    await world.must("unlink", { names: ["pdf"] })
    await world.must("status")
  })
})

describe("a policy's revoked", () => {
  it.each(["name", "digest"])("hides an installed skill by its %s, for as long as it says so", async (by) => {
    const world = newWorld()
    await world.must("addTo", { source: pdf(), agents })
    const policies = policyFiles(join(world.home, ".skillbook"), () => world.project)
    const ask = (name, input = {}) =>
      Effect.flatMap(clientOf(operations), ({ call }) => call(name, input)).pipe(
        Effect.provideService(PolicyFiles, policies),
        world.provided,
        Effect.merge,
        Effect.runPromise,
      )
    const { files } = await world.must("show", { name: "pdf" })
    world.policy(`revoked: [{ ${by}: "${by === "name" ? "pdf" : files[0].digest}", reason: ${reason} }]`, "user")
    expect((await ask("index")).skills).toEqual([])
    expect(await ask("search", { query: "pdf" })).toEqual([])
    expect(await ask("load", { name: "pdf" })).toMatchObject({ message: expect.stringContaining(reason) })
    expect(await ask("command", { line: "/pdf" })).toMatchObject({ code: "disabled" })
    expect(await world.call("status")).toMatchObject({ code: "policy", message: expect.stringContaining(reason) })
    world.policy(undefined, "user")
    expect(await ask("load", { name: "pdf" })).toMatchObject({ status: "loaded" })
  })
})

describe("where", () => {
  it("gives a plugin's skill its own version, and no folder that it has left", async () => {
    const world = await linked(kit())
    await world.must("link", { names: ["kit"], agents })
    const { digest } = await world.must("show", { name: "pdf" })
    const places = async () => (await world.must("where", { name: "pdf" })).places
    expect(await places()).toMatchObject([
      { scope: "user", digest },
      { scope: "project", digest },
    ])
    await world.must("revoke", { name: "pdf", reason })
    expect(await places()).toMatchObject([{ scope: "project", digest }])
  })

  it("gives the version in each folder and project, also once the library has moved on", async () => {
    const world = await linked()
    await world.must("link", { names: ["pdf"], agents })
    const first = (await world.must("show", { name: "pdf" })).digest
    const { digest } = await world.must("edit", { name: "pdf", text: skillText("pdf", "Newer.") })
    const pinned = { scope: "project", folder: join(world.project, ".claude/skills"), digest: first, current: false }
    expect((await world.must("where", { name: "pdf" })).places).toMatchObject([
      { scope: "user", folder: world.skills, digest, current: true, state: "ok" },
      { ...pinned, state: "ok" },
    ])
    await world.must("remove", { name: "pdf" })
    expect((await world.must("where", { name: "pdf" })).places).toMatchObject([pinned])
    rmSync(world.project, { recursive: true })
    expect(await world.call("where", { name: "pdf" })).toMatchObject({ code: "not-found" })
  })
})
