// Under review, no operation of a server adds to what the library gives out, until someone else approves.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { servedOperations } from "../../core/app/served-operations.js"
import { root } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import { newTeam, upload } from "./team.fixture.js"

const CHART = "demo/bar-chart"
const preset = (name) => JSON.stringify({ id: "deep", name, base: { connectionId: "c", modelId: "m" } })
const server = (name) => ({ name, connection: { transport: "http", headers: {}, url: "http://127.0.0.1:9/mcp" } })
const assets = { "skills/notes/SKILL.md": "skill", "presets/a.json": "preset", "sites/a.json": "site-instruction" }

const seeded = async () => {
  const team = newTeam()
  const { must } = team.operator
  const kit = scratch({
    ".codex-plugin/plugin.json": JSON.stringify({
      id: "kit",
      name: "Kit",
      version: "1.0",
      assets: Object.entries(assets).map(([path, kind]) => ({ path, kind })),
    }),
    "skills/notes/SKILL.md": skillText("notes"),
    "presets/a.json": preset("Deep"),
    "sites/a.json": JSON.stringify({ "*.example.com": "Cite the page." }),
  })
  for (const name of ["on", "off", "gone"]) await must("create", { text: skillText(name) })
  await must("edit", { name: "on", text: skillText("on", "Second.") })
  await must("disable", { name: "off" })
  await must("remove", { name: "gone" })
  await must("add", { source: kit })
  writeFileSync(join(kit, "skills/notes/SKILL.md"), skillText("notes", "Newer."))
  await must("add", { source: join(root, "docs/examples/bar-chart") })
  await must("setAdd", { set: "team", names: ["on"] })
  await must("siteAdd", { pattern: "docs.example.org", prompt: "Be brief." })
  await must("presetCopy", { id: "kit:deep", to: "deep" })
  await must("promptServerAdd", server("first"))
  await must("createToken", { name: "ci" })
  return team
}

/** All that the library gives out or lets run, as read through its own operations. */
const given = async ({ must }) => [
  ...(await must("list")).flatMap(({ name, digest, enabled }) => [`${name} ${digest}`, ...(enabled ? [name] : [])]),
  ...(await must("setList")).flatMap(({ name, members }) => members.map((member) => `@${name} ${member.name}`)),
  ...(await must("siteList")).map(({ pattern, prompt }) => `${pattern} ${prompt}`),
  ...(await must("presetList")).map(({ id, name }) => `preset ${id} ${name}`),
  ...(await must("promptServerList")).map(({ name }) => `server ${name}`),
  ...(await must("runnables")).flatMap(({ id, status }) => (status === "untrusted" ? [] : [`trusted ${id}`])),
  ...(await must("log", { type: "NamespaceKeyPinned" })).map(({ summary }) => summary),
]

const siteOf = async ({ must }, plugin) => (await must("siteList")).find((site) => site.plugin === plugin).id
const first = (name, input, then) => async (operator) => {
  const { changeId } = await operator.must(name, input)
  return then ?? { change: changeId }
}

/** An input, or a function that prepares one before review is required. */
const held = [
  ["add", upload(skillText("new"))],
  ["add", { ...upload(skillText("on", "Other.")), onConflict: "overwrite" }],
  ["add", first("remove", { name: CHART }, { source: join(root, "docs/examples/bar-chart") })],
  ["create", { text: skillText("new") }],
  ["edit", { name: "on", text: skillText("on", "Third.") }],
  ["edit", { name: "on", path: "run.sh", text: "echo hello" }],
  ["copy", { name: "notes", to: "mine" }],
  ["enable", { name: "off" }],
  ["enableMany", { names: ["off"] }],
  ["restore", { name: "on", to: 1 }],
  ["restore", { name: "gone", to: 3 }],
  ["undo", first("edit", { name: "on", text: skillText("on", "Third.") })],
  ["undo", first("disable", { name: "on" })],
  ["undo", first("remove", { name: "on" })],
  ["undo", first("pluginRemove", { id: "kit" })],
  ["undo", first("setRemove", { set: "team" })],
  ["pluginUpgrade", { id: "kit" }],
  ["pluginEnable", first("pluginDisable", { id: "kit" }, { id: "kit" })],
  ["setAdd", { set: "team", names: ["off"] }],
  ["siteAdd", { pattern: "docs.example.org", prompt: "Be long." }],
  ["siteCopy", async (operator) => ({ id: await siteOf(operator, "kit"), pattern: "example.net" })],
  ["presetCopy", { id: "kit:deep", to: "deeper" }],
  ["presetEdit", { id: "deep", text: preset("Deeper") }],
  ["promptServerAdd", server("second")],
  ["trust", { id: CHART }],
  ["pinKey", { namespace: "demo", publicKey: `${"A".repeat(43)}=` }],
]

const takingAway = [
  ["disable", { name: "on" }],
  ["disableMany", { names: ["on", "notes"] }],
  ["remove", { name: "on" }],
  ["removeMany", { names: ["on", "off"] }],
  ["revoke", { name: "on", reason: "Unsafe" }],
  ["purge", { name: "on" }],
  ["pluginDisable", { id: "kit" }],
  ["pluginRemove", { id: "kit" }],
  ["setRemove", { set: "team" }],
  ["siteRemove", async (operator) => ({ id: await siteOf(operator, null) })],
  ["presetRemove", { id: "deep" }],
  ["promptServerRemove", { name: "first" }],
  ["untrust", first("trust", { id: CHART }, { id: CHART })],
  ["undo", first("create", { text: skillText("new") })],
]

const neutral = [
  ["verify", {}],
  ["rebuild", {}],
  ["backup", {}],
  ["reload", {}],
  ["invocable", {}],
  ["invoke", { skill: CHART, input: {} }],
  ["chain", { skills: [CHART], input: {} }],
  ["createToken", { name: "more" }],
  ["listTokens", {}],
  ["revokeToken", { token: "ci" }],
  ["promptServerList", {}],
  ["reviewList", {}],
  ["where", { name: "on" }],
  ["teamReport", { follower: "one", computer: "laptop", held: [] }],
  ["revoke", { name: "off", reason: "Unsafe" }],
  ["liftRevocation", { name: "off" }],
  ["sourceAdd", { source: join(root, "docs/examples") }],
  ["sourceRefresh", {}],
  ["sourceRemove", { source: join(root, "docs/examples") }],
]

const underReview = async (input) => {
  const team = await seeded()
  const prepared = typeof input === "function" ? await input(team.operator) : input
  await team.requireReview()
  return { ...team, input: prepared, before: await given(team.operator) }
}

it("covers every operation that takes more than reading", () => {
  const tried = [...held, ...takingAway, ...neutral].map(([name]) => name)
  const elsewhere = ["restoreBackup", "reviewShow", "reviewApprove", "reviewReject"]
  const writing = Object.entries(servedOperations).flatMap(([name, { access }]) => (access === "read" ? [] : [name]))
  expect(writing.filter((name) => ![...tried, ...elsewhere].includes(name))).toEqual([])
})

it.each(held)("%s waits, even for the local token, until someone else approves (%#)", async (name, asked) => {
  const { operator, person, input, before } = await underReview(asked)
  const id = await operator.propose(name, input)
  expect(await given(operator)).toEqual(before)
  expect(await operator.call("reviewApprove", { id })).toMatchObject({ code: "own-proposal" })

  const lead = person("lead", ["admin"])
  expect(await lead.must("reviewShow", { id })).toMatchObject({ state: "open", mayApprove: true })
  await lead.must("reviewApprove", { id })
  expect((await given(operator)).filter((one) => !before.includes(one))).not.toEqual([])
  expect(await operator.must("verify")).toMatchObject({ ok: true })
})

it.each(takingAway)("%s goes through at once, and only takes away (%#)", async (name, asked) => {
  const { operator, input, before } = await underReview(asked)
  await operator.must(name, input)
  const after = await given(operator)
  expect(before).toEqual(expect.arrayContaining(after))
  expect(after.length).toBeLessThan(before.length)
})

it("is changed by none of the other operations", async () => {
  const { operator, before } = await underReview({})
  for (const [name, input] of neutral) await operator.must(name, input)
  expect(await given(operator)).toEqual(before)
})

it("refuses a backup that goes on from its history with changes made elsewhere", async () => {
  const [{ operator, before }, copy] = [await underReview({}), newTeam()]
  await copy.operator.must("restoreBackup", { bytes: (await operator.must("backup")).bytes })
  await copy.requireReview(false)
  await copy.operator.must("create", { text: skillText("new") })
  const { bytes } = await copy.operator.must("backup")
  expect(await operator.call("restoreBackup", { bytes })).toMatchObject({ code: "policy" })
  expect(await given(operator)).toEqual(before)
})
