import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { read, replaceIn, snapshot, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import { newTeam } from "./team.fixture.js"

const reason = "Sends files away"
const agents = ["claude-code"]
const kit = (more = {}) =>
  scratch({
    ".claude-plugin/plugin.json": '{"name":"kit"}',
    "skills/draw/SKILL.md": skillText("draw"),
    "skills/paint/SKILL.md": skillText("paint"),
    ...more,
  })
const withScript = () => scratch({ "SKILL.md": skillText("tool"), "run.sh": "echo hello" })

const create = (world, name, body = "Steps.") => world.must("create", { text: skillText(name, body) })
const edit = (world, name, body) => world.must("edit", { name, text: skillText(name, body) })
const indexed = async (world) => (await world.must("index")).skills.map(({ name }) => name)
const changes = ({ changes }) => changes.map(({ change, name }) => `${change} ${name}`).sort()
const events = async (world) => (await world.must("log", { limit: 0 })).length
const folders = ({ skills }) => (existsSync(skills) ? readdirSync(skills).sort() : [])

const following = async (kind, ...names) => {
  const team = newTeam(kind)
  for (const name of names) await create(team.lead, name)
  expect(await team.follow()).toMatchObject({ heldBack: [] })
  return team
}

it("does not call a followed skill an upload when updates are looked for", async () => {
  const { me } = await following("server", "pdf")
  expect((await me.must("outdated")).unchecked).toMatchObject([{ name: "pdf", reason: "followed" }])
})

describe.each(["server", "git"])("following a %s", (kind) => {
  it("brings what the lead adds, edits, disables and removes, as one change that undo takes back", async () => {
    const team = await following(kind, "gone", "notes", "off", "pdf")
    const { lead, me } = team
    const before = snapshot(team.skills)
    expect(folders(team)).toEqual(["gone", "notes", "off", "pdf"])
    await edit(lead, "pdf", "Newer.")
    await lead.must("disable", { name: "off" })
    await lead.must("remove", { name: "gone" })
    await lead.must("add", { source: kit() })
    await lead.must("disable", { name: "paint" })
    const expected = ["added kit", "disabled off", "removed gone", "updated pdf"]
    expect([changes(await team.refresh({ dryRun: true })), snapshot(team.skills)]).toEqual([expected, before])
    expect(changes(await team.refresh())).toEqual(expected)
    expect(folders(team)).toEqual(["kit", "notes", "pdf"])
    expect(read(team.skills, "pdf/SKILL.md")).toContain("Newer.")
    expect(await indexed(me)).toEqual(["draw", "notes", "pdf"])
    for (const name of ["off", "paint"]) expect(await me.call("enable", { name })).toMatchObject({ code: "policy" })

    const settled = [await events(me), await events(lead)]
    expect(changes(await team.refresh())).toEqual([])
    expect([await events(me), await events(lead)]).toEqual(settled)

    await me.must("undo")
    expect(snapshot(team.skills)).toEqual(before)
    await lead.must("enable", { name: "off" })
    await team.refresh()
    expect(folders(team)).toEqual(["kit", "notes", "off", "pdf"])
    expect(await me.must("verify")).toMatchObject({ ok: true })
  })

  it("takes a revoked skill away with its edits kept, and fails the project that pins it", async () => {
    const team = await following(kind, "pdf")
    const { lead, me } = team
    await me.must("link", { names: ["pdf"], agents })
    replaceIn(team.skills, "pdf/SKILL.md", "Steps.", "My steps.")
    await lead.must("revoke", { name: "pdf", reason })
    expect((await team.refresh()).changes).toMatchObject([{ name: "pdf", change: "revoked", reason }])
    expect([folders(team), await indexed(me)]).toEqual([[], []])
    expect((await me.must("show", { name: "pdf-edited" })).body).toContain("My steps.")
    for (const [name, input] of [["load", { name: "pdf" }], ["enable", { name: "pdf" }], ["status"], ["checkInstall"]])
      expect((await me.call(name, input)).message).toContain(reason)
    expect(await me.call("liftRevocation", { name: "pdf" })).toMatchObject({ code: "not-found" })
    expect((await team.ownSnapshot()).records.revoked).toEqual([])

    await lead.must("undo")
    await team.refresh()
    expect(folders(team)).toEqual(["pdf"])
    await me.must("checkInstall")
  })

  it("applies the team's policy until the team is left", async () => {
    const team = await following(kind, "notes", "pdf")
    const { lead, me } = team
    await create(me, "risky")
    lead.policy("scripts: deny\r\nsources: { allow: [] }\r\nrevoked: [{ name: pdf }, { name: risky }]", "user")
    await create(lead, "more")
    const refreshed = await team.refresh()
    expect(changes(refreshed)).toEqual(["added more", "disabled pdf", "disabled risky"])
    expect(refreshed.changes.find(({ name }) => name === "pdf").reason).toBe("by the team's policy, pdf is revoked")
    expect(folders(team)).toEqual(["more", "notes"])
    team.offline = true
    const add = () => me.call("add", { source: withScript(), scripts: "keep" })
    expect(await add()).toMatchObject({ code: "policy", facts: { file: `${team.url}/policy.yaml` } })
    await team.unfollow()
    expect([folders(team), await indexed(me)]).toEqual([[], ["risky"]])
    expect(await add()).toMatchObject({ skills: [{ name: "tool" }] })
  })
})

describe("a follower", () => {
  it("cannot change what it follows, but can copy it, and keeps it out of its own snapshot", async () => {
    const team = newTeam("server")
    const { lead, me } = team
    await create(lead, "pdf")
    await lead.must("add", { source: kit() })
    await team.follow()
    expect(await me.must("show", { name: "pdf" })).toMatchObject({ sourceRef: `${team.url}/skills/pdf` })
    expect(await me.call("edit", { name: "pdf", text: skillText("pdf") })).toMatchObject({ code: "read-only" })
    expect(await me.call("remove", { name: "pdf" })).toMatchObject({ code: "read-only" })
    expect(await me.call("pluginRemove", { id: "kit" })).toMatchObject({ facts: { rule: "read-only" } })
    replaceIn(team.skills, "pdf/SKILL.md", "Steps.", "My steps.")
    expect(await me.must("adopt", { global: true })).toMatchObject({ adopted: [], skipped: [{ path: "pdf" }] })
    await me.must("outdated")
    expect(await me.call("update", { names: ["pdf"] })).toMatchObject({ facts: { team: team.url } })
    await me.must("copy", { name: "pdf", to: "mine" })
    await edit(me, "mine", "Mine.")
    expect(await team.ownSnapshot()).toMatchObject({ skills: [{ name: "mine" }], plugins: [] })
  })

  it("loses nothing of its own that has a team's name, even when the team revokes that", async () => {
    const team = newTeam("server")
    const { lead, me } = team
    for (const name of ["pdf", "loose"]) await create(lead, name)
    for (const world of [lead, me]) await world.must("add", { source: kit() })
    await create(me, "pdf", "Mine.")
    await me.must("link", { names: ["pdf"], agents, global: true })
    write(team.skills, "loose/SKILL.md", skillText("loose", "Unmanaged."))
    const own = snapshot(team.skills)
    expect(changes(await team.follow())).toEqual(["added kit-2", "added loose", "added pdf-2"])
    expect(read(team.skills, "pdf-2/SKILL.md")).toContain("name: pdf-2")
    for (const name of ["pdf", "loose", "kit"]) await lead.must("revoke", { name, reason })
    await team.refresh()
    expect([snapshot(team.skills), await indexed(me)]).toEqual([own, ["draw", "paint", "pdf"]])
    await team.unfollow()
    expect(snapshot(team.skills)).toEqual(own)
  })

  it("keeps its edits when a skill is updated and when it leaves, and its own switches and links", async () => {
    const team = await following("server", "off", "pdf", "unlinked")
    const { lead, me } = team
    await me.must("disable", { name: "off" })
    await me.must("unlink", { names: ["unlinked"], global: true })
    replaceIn(team.skills, "pdf/SKILL.md", "Steps.", "First edit.")
    for (const name of ["off", "pdf", "unlinked"]) await edit(lead, name, "Newer.")
    await team.refresh()
    expect(folders(team)).toEqual(["pdf"])
    replaceIn(team.skills, "pdf/SKILL.md", "Newer.", "Second edit.")
    await team.unfollow()
    expect(folders(team)).toEqual([])
    const bodies = await Promise.all((await me.must("list")).map(({ name }) => me.must("show", { name })))
    expect(bodies.map(({ body }) => body.trim())).toEqual(["First edit.", "Second edit."])
    await me.must("undo")
    expect(read(team.skills, "pdf/SKILL.md")).toContain("Second edit.")
  })

  it("holds back what its own policy or consent does not cover, and still takes the rest", async () => {
    const team = await following("server", "pdf")
    const { lead, me } = team
    await lead.must("add", { source: withScript(), scripts: "keep" })
    await create(lead, "banned")
    await lead.must("revoke", { name: "pdf", reason })
    me.policy("revoked: [{ name: banned }]", "user")
    const refreshed = await team.refresh()
    expect([changes(refreshed), refreshed.heldBack.map(({ name }) => name)]).toEqual([
      ["revoked pdf"],
      ["tool", "banned"],
    ])
    expect(await team.follow()).toMatchObject({ code: "needs-script-consent" })
    await team.follow({ scripts: "drop" })
    expect(Object.keys(snapshot(team.skills))).toEqual(["tool/SKILL.md"])
    await team.follow({ scripts: "keep" })
    me.policy("scripts: maybe", "user")
    await lead.must("disable", { name: "tool" })
    expect(changes(await team.refresh())).toEqual(["disabled tool"])
    me.policy(undefined, "user")
    await lead.must("enable", { name: "tool" })
    await team.refresh()
    expect(Object.keys(snapshot(team.skills))).toEqual(["banned/SKILL.md", "tool/SKILL.md", "tool/run.sh"])
  })

  it("links a plugin without hooks that it has not agreed to", async () => {
    const team = newTeam("server")
    const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "echo done" }] }] } })
    await team.lead.must("add", { source: kit({ "hooks/hooks.json": hooks }), whole: true })
    expect((await team.follow({ scripts: "keep" })).warnings.map(({ code }) => code)).toContain("wiring-left-out")
    expect(existsSync(join(team.skills, "kit/hooks"))).toBe(false)
    await team.me.must("link", { names: ["kit"], agents, global: true, whole: true })
    expect(existsSync(join(team.skills, "kit/hooks"))).toBe(true)
  })

  it("takes nothing new under a team's policy that does not parse, and is not locked out by it", async () => {
    const team = await following("server", "pdf")
    await create(team.lead, "more")
    await team.lead.must("revoke", { name: "pdf", reason })
    team.lead.policy("scrips: deny", "user")
    expect(await team.refresh()).toMatchObject({
      changes: [{ change: "revoked" }],
      heldBack: [{ reason: expect.stringContaining("policy.yaml:1") }],
    })
    await create(team.me, "mine")
  })

  it("moves its links when it follows again for other agents", async () => {
    const team = await following("server", "pdf")
    await team.follow({ agents: ["cursor"] })
    expect((await team.me.must("status", { global: true })).copies).toMatchObject([{ agents: ["cursor"], state: "ok" }])
  })

  it("asks only for the files that it lacks, and reports only what has changed", async () => {
    const team = newTeam("server")
    const { lead, me } = team
    await lead.must("add", { source: scratch({ "SKILL.md": skillText("pdf"), "big.txt": "x".repeat(9999) }) })
    await create(lead, "draft")
    await lead.must("disable", { name: "draft" })
    await team.follow()
    const first = (await lead.must("show", { name: "pdf" })).digest
    const asked = async () => {
      team.requests.length = 0
      await team.refresh()
      return team.requests.map(([name, { files }]) => (files ? `${files.length} file` : name))
    }
    await lead.must("setAdd", { set: "any", names: ["pdf"] })
    await edit(lead, "draft", "Not ready.")
    expect(await asked()).toEqual(["teamHead"])
    const { digest } = await edit(lead, "pdf", "Newer.")
    const followers = async () => (await lead.must("where", { name: "pdf" })).followers
    expect(await followers()).toMatchObject([{ computer: "laptop", digest: first, enabled: true }])
    expect(await asked()).toEqual(["teamHead", "teamSnapshot", "teamContent", "1 file", "teamReport"])
    await me.must("disable", { name: "pdf" })
    expect(await asked()).toEqual(["teamHead", "teamReport"])
    expect(await followers()).toMatchObject([{ digest, enabled: false }])
    await team.unfollow()
    expect(await followers()).toEqual([])
  })

  it("says so when the team does not answer or sends other bytes, and keeps what it has", async () => {
    const team = await following("server", "pdf")
    await edit(team.lead, "pdf", "Newer.")
    team.tamper = (name, json) => (name === "teamContent" ? [btoa("[]")] : json)
    expect(await team.refresh()).toMatchObject({ error: { code: "busy" } })
    team.offline = true
    expect(await team.refresh()).toMatchObject({ error: { code: "network" } })
    expect((await team.me.must("load", { name: "pdf" })).text).toContain("Steps.")
  })

  it("keeps its version of a skill that a commit by hand broke", async () => {
    const team = await following("git", "pdf")
    team.repository.commit({
      "skills/pdf/out": { link: "/etc/hostname" },
      "skills/by-hand/SKILL.md": skillText("by-hand"),
    })
    expect(await team.refresh()).toMatchObject({ changes: [{ name: "by-hand" }], heldBack: [{ name: "pdf" }] })
    expect(Object.keys(snapshot(team.skills))).toEqual(["by-hand/SKILL.md", "pdf/SKILL.md"])
  })
})

it("takes what the user's own policy revokes out of their folders at a refresh", async () => {
  const team = newTeam("server")
  await team.me.must("addTo", { source: scratch({ "SKILL.md": skillText("pdf") }), agents, global: true })
  team.me.policy("revoked: [{ name: pdf }]", "user")
  expect(await team.refreshAll()).toMatchObject({ followed: [], warnings: [{ code: "revoked" }] })
  expect(folders(team)).toEqual([])
})
