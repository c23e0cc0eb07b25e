import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { dirname, join } from "node:path"
import { describe, expect, it } from "vitest"
import { root } from "../support/cli.js"
import { hasGit } from "../support/needs.js"
import { newKit } from "../support/plugin-kit.js"
import { scratch, skillText } from "../support/scratch.js"
import { newMachine, newRemote } from "./machines.fixture.js"

const BODY = "One.\n\nTwo.\n\nThree."
const TOKEN = ["ghp", "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ3"].join("_")
const claude = { agents: ["claude-code"], global: true }

/** Two machines in step, with the skills notes and other. */
const inStep = async () => {
  const remote = newRemote()
  const [a, b] = [newMachine(remote.url), newMachine(remote.url)]
  for (const name of ["notes", "other"]) await a.must("create", { text: skillText(name, BODY) })
  await a.must("link", { names: ["notes"], ...claude })
  await a.sync()
  await b.sync()
  return { remote, a, b }
}

const replace = async (machine, from: string, to: string, name = "notes") =>
  machine.must("edit", { name, text: (await machine.text(name)).replace(from, to) })

const namesOn = async (machine) => Object.keys(await machine.skills()).sort()

describe.runIf(hasGit())("sync", { timeout: 60_000 }, () => {
  it("gives a new machine the library, its switches and sets, and links for the agents that it has", async () => {
    const remote = newRemote()
    const [a, b] = [newMachine(remote.url, { agents: [".claude", ".codex"] }), newMachine(remote.url)]
    const source = scratch({ "on/SKILL.md": skillText("on"), "off/SKILL.md": skillText("off") })
    await a.must("add", { source, all: true })
    await a.must("disable", { name: "off" })
    await a.must("setAdd", { set: "work", names: ["on"] })
    await a.must("siteAdd", { pattern: "docs.example.org", prompt: "Be brief." })
    await a.must("link", { names: ["on"], agents: ["claude-code", "codex"], global: true })
    await a.sync()

    expect(await b.sync()).toMatchObject({ received: 3, sent: 0, conflicts: [] })
    expect(await b.skills()).toEqual(await a.skills())
    expect(await b.must("setList")).toMatchObject([{ name: "work", members: [{ name: "on" }] }])
    expect(await b.must("siteList")).toMatchObject([{ prompt: "Be brief." }])
    expect(b.linkedText("on")).toBe(skillText("on"))
    expect(readdirSync(b.home).sort()).toEqual([".claude", ".skillbook"])
    expect(remote.read(".skillbook/skills.jsonl")).not.toContain(source)

    await replace(b, "Steps", "Stages", "on")
    await b.sync()
    await a.sync()
    expect(readFileSync(join(a.home, ".agents/skills/on/SKILL.md"), "utf8")).toContain("Stages")
  })

  it("merges an edit in an agent's folder with one from elsewhere, as a dry run says, which changes nothing", async () => {
    const { remote, a, b } = await inStep()
    await replace(a, "One.", "First.")
    await a.sync()
    writeFileSync(b.linkedFile("notes"), b.linkedText("notes").replace("Three.", "Third."))
    const before = [remote.commits(), await b.must("log")]
    const { incoming, outgoing } = await b.sync({ dryRun: true })
    expect([remote.commits(), await b.must("log")]).toEqual(before)
    expect(await b.sync()).toMatchObject({ received: 1, sent: 1, incoming, outgoing, conflicts: [] })
    await a.sync()
    for (const machine of [a, b]) expect(machine.linkedText("notes")).toContain("First.\n\nTwo.\n\nThird.")
  })

  it("does not take a folder that was there before the link for an edit, and says so each time", async () => {
    const { remote, a } = await inStep()
    const late = newMachine(remote.url)
    mkdirSync(dirname(late.linkedFile("notes")), { recursive: true })
    writeFileSync(late.linkedFile("notes"), skillText("notes", "Unrelated."))
    await late.sync()
    expect(await late.sync()).toMatchObject({ sent: 0, warnings: [{ code: "left-in-folder" }] })
    expect(await late.text("notes")).toBe(await a.text("notes"))
    expect(late.linkedText("notes")).toContain("Unrelated.")
    await late.must("adopt", { names: ["notes"], global: true })
    expect(await late.sync()).toMatchObject({ sent: 1, warnings: [] })
  })

  it("names what it leaves in a linked folder, and counts none of it as unsent", async () => {
    const { a } = await inStep()
    await a.must("add", { source: newKit(), scripts: "keep" })
    await a.must("link", { names: ["kit"], ...claude })
    await a.sync()
    const folder = dirname(a.linkedFile("notes"))
    const inPlugin = readdirSync(dirname(folder), { recursive: true }).find((path) => /brief.SKILL.md$/.test(path))
    appendFileSync(join(dirname(folder), inPlugin), "Mine.\n")
    symlinkSync("SKILL.md", join(folder, "alias.md"))
    writeFileSync(a.linkedFile("notes"), a.linkedText("notes").replaceAll("\n", "\r\n"))
    const { sent, warnings } = await a.sync()
    expect([sent, warnings.length]).toEqual([0, 2])
    for (const text of ["alias.md is not synced", "Edits to a plugin are not synced"])
      expect(warnings).toContainEqual(expect.objectContaining({ message: expect.stringContaining(text) }))
    expect(await a.syncStatus()).toMatchObject({ unsent: [], warnings: expect.arrayContaining(warnings) })
  })

  it("carries a script's new execute bit, but not one that the disk shows on every file", async () => {
    const { a, b } = await inStep()
    const script = (machine) => join(dirname(machine.linkedFile("notes")), "run.sh")
    writeFileSync(script(a), "echo hi\n")
    await a.sync()
    await b.sync()
    for (const file of [script(b), b.linkedFile("notes")]) chmodSync(file, 0o755)
    expect(await b.sync()).toMatchObject({ sent: 0, warnings: [] })
    for (const file of [script(b), b.linkedFile("notes")]) chmodSync(file, 0o644)
    chmodSync(script(a), 0o755)
    expect(await a.sync()).toMatchObject({ sent: 1, warnings: [] })
    await b.sync()
    expect(statSync(script(b)).mode & 0o100).toBe(0o100)
  })

  it("says what came that is linked for no agent of this machine", async () => {
    const { remote } = await inStep()
    const { warnings } = await newMachine(remote.url, { agents: [".gemini"] }).sync()
    expect(warnings).toMatchObject([{ code: "not-linked", message: expect.stringMatching(/^notes is linked only/) }])
  })

  it("keeps both of two edits that overlap, until one is removed", async () => {
    const { a, b } = await inStep()
    await replace(a, "Two.", "From a.")
    await replace(b, "Two.", "From b.")
    await a.sync()
    const [{ name, keptAs }] = (await b.sync()).conflicts
    await a.sync()
    expect([name, await a.text("notes"), await a.text(keptAs)]).toEqual([
      "notes",
      expect.stringContaining("From a."),
      expect.stringContaining("From b."),
    ])
    expect(await a.must("syncState")).toMatchObject({ needsSync: false, conflicts: [{ name, keptAs }] })
    await a.must("remove", { name: keptAs })
    expect(await a.must("syncState")).toMatchObject({ needsSync: true, conflicts: [] })
  })

  it("carries a removal, unless the other side edited the skill", async () => {
    const { a, b } = await inStep()
    await a.must("removeMany", { names: ["notes", "other"] })
    await a.sync()
    await replace(b, "Two.", "Kept.")
    expect((await b.sync()).conflicts).toMatchObject([{ name: "notes", reason: "removal" }])
    await a.sync()
    expect([await namesOn(a), await namesOn(b)]).toEqual([["notes"], ["notes"]])
  })

  it("leaves the other skills' records alone when one is switched off", async () => {
    const { remote, a, b } = await inStep()
    const [notes] = remote.read(".skillbook/skills.jsonl").split("\n")
    await a.must("disable", { name: "other" })
    await a.sync()
    expect(remote.read(".skillbook/skills.jsonl").split("\n")).toEqual([
      notes,
      expect.stringContaining('"enabled":false'),
      "",
    ])
    expect((await b.sync()).incoming).toMatchObject([{ name: "other", parts: ["switch"] }])
    expect(await b.skills()).toEqual(await a.skills())
  })

  it("takes back on undo what came, on this machine only, and brings it again next time", async () => {
    const { remote, a, b } = await inStep()
    await replace(a, "One.", "First.")
    await a.must("create", { text: skillText("third") })
    await a.sync()
    await replace(b, "Three.", "Mine.")
    const before = await b.skills()
    await b.sync()
    await b.must("undo")
    expect(await b.skills()).toEqual(before)
    expect(b.linkedText("notes")).toBe(before.notes.files["SKILL.md"])
    const commits = remote.commits()
    expect(await b.sync()).toMatchObject({ received: 2, sent: 0, conflicts: [] })
    expect(remote.commits()).toEqual(commits)
    expect(await b.text("notes")).toContain("First.\n\nTwo.\n\nMine.")
  })

  it("says that a rejected push is unsent, and sends it next time", async () => {
    const { remote, a } = await inStep()
    await replace(a, "One.", "First.")
    remote.beforePush("echo 'The branch is protected'; exit 1")
    expect(await a.trySync()).toMatchObject({ code: "network", message: expect.stringContaining("is protected") })
    expect(await a.syncStatus()).toMatchObject({ needsSync: true, unsent: [{ name: "notes" }] })
    remote.beforePush()
    expect((await a.sync()).sent).toBe(1)
    expect(await a.syncStatus()).toMatchObject({ needsSync: false, unsent: [] })
  })

  it("merges again when another machine's push comes first", async () => {
    const { remote, a, b } = await inStep()
    await replace(b, "Three.", "Third.")
    await b.sync()
    const [theirs, earlier] = remote.commits()
    remote.git("update-ref", "refs/heads/trunk", earlier)
    remote.beforePush(`rm "$0"; env -u GIT_QUARANTINE_PATH git update-ref refs/heads/trunk ${theirs}`)
    await replace(a, "One.", "First.")
    expect(await a.sync()).toMatchObject({ received: 1, sent: 1, conflicts: [] })
    expect(remote.read("skills/notes/SKILL.md")).toContain("First.\n\nTwo.\n\nThird.")
  })

  it("sends everything again to a repository that was emptied", async () => {
    const { remote, a, b } = await inStep()
    remote.git("update-ref", "-d", "refs/heads/trunk")
    expect(await b.sync()).toMatchObject({ received: 0, sent: 2, warnings: [{ code: "rewritten" }] })
    await a.sync()
    expect(await namesOn(a)).toEqual(["notes", "other"])
  })

  it("takes a commit made by hand, and leaves out what is unsafe, invalid or against the policy", async () => {
    const { remote, a } = await inStep()
    a.policy("scripts: deny\n", "user")
    remote.byHand({
      "README.md": "My skills\n",
      "skills/good/SKILL.md": `\ufeff${skillText("good").replaceAll("\n", "\r\n")}`,
      "skills/escape/SKILL.md": skillText("escape"),
      "skills/escape/out": { link: "../../../outside" },
      "skills/huge/SKILL.md": skillText("huge", "word ".repeat(2_000_000)),
      "skills/notes/SKILL.md": "---\nname: [\n---\n",
      "skills/other/run.sh": { script: "echo hello\n" },
    })
    const before = await a.skills()
    const { warnings } = await a.sync()
    expect(await a.skills()).toEqual({ ...before, good: expect.anything() })
    for (const name of ["escape", "huge", "notes", "other"])
      expect(warnings).toContainEqual({ code: "not-synced", message: expect.stringContaining(name) })
    expect(remote.paths()).toEqual(expect.arrayContaining(["README.md", "skills/escape/out", "skills/other/run.sh"]))

    a.policy(undefined, "user")
    await a.sync()
    expect((await a.skills()).other.files).toHaveProperty(["run.sh"])
  })

  it("leaves a plugin's hooks and a runnable skill's trust to each machine", async () => {
    const remote = newRemote()
    const [a, b] = [newMachine(remote.url), newMachine(remote.url)]
    await a.must("addTo", { source: newKit(), whole: true, scripts: "keep", ...claude })
    await a.must("add", { source: join(root, "docs/examples/bar-chart") })
    const hasHooks = ({ home }) => existsSync(join(home, ".claude/skills/kit/hooks/hooks.json"))
    await a.run("trust", { id: "demo/bar-chart" })
    await a.sync()
    expect((await b.sync()).warnings).toMatchObject([{ code: "wiring-left-out" }])
    expect([hasHooks(a), hasHooks(b)]).toEqual([true, false])
    expect(await a.run("runnables")).not.toMatchObject([{ status: "untrusted" }])
    expect(await b.run("runnables")).toMatchObject([{ status: "untrusted" }])
    await b.must("link", { names: ["kit"], whole: true, ...claude })
    expect(hasHooks(b)).toBe(true)
    expect(await b.sync()).toMatchObject({ received: 0, sent: 0 })
  })

  it("stops at a secret without quoting it, and only once if it is allowed", async () => {
    const remote = newRemote()
    const a = newMachine(remote.url)
    await a.must("create", { text: skillText("notes", `Use ${TOKEN} here.\n\nOne.`) })
    const refusal = await a.trySync()
    expect(refusal).toMatchObject({ code: "findings", details: [{ subject: "skills/notes/SKILL.md:6" }] })
    expect(JSON.stringify(refusal)).not.toContain(TOKEN)
    expect(remote.commits()).toEqual([])
    await a.sync({ allowSecrets: true })
    await replace(a, "One.", "First.")
    expect((await a.sync()).sent).toBe(1)
    await replace(a, "First.", TOKEN.replace("aB3", "xY4"))
    expect((await a.trySync()).code).toBe("findings")
  })

  it("lets a secret be removed in the linked folder, in a dry run too", async () => {
    const remote = newRemote()
    const a = newMachine(remote.url)
    await a.must("create", { text: skillText("notes", `Use ${TOKEN} here.`) })
    await a.must("link", { names: ["notes"], ...claude })
    expect((await a.trySync({ dryRun: true })).code).toBe("findings")
    writeFileSync(a.linkedFile("notes"), skillText("notes", "Clean."))
    for (const dryRun of [true, false]) expect(await a.trySync({ dryRun })).toMatchObject({ sent: 1 })
    expect(remote.read("skills/notes/SKILL.md")).toBe(skillText("notes", "Clean."))
  })

  it("erases a purged skill on the other machine, and says that git keeps it", async () => {
    const { remote, a, b } = await inStep()
    await a.must("purge", { name: "notes" })
    const keeps = { code: "purged", message: expect.stringContaining("keeps any version") }
    expect((await a.sync()).warnings).toEqual([keeps])
    expect((await b.sync()).warnings).toContainEqual(keeps)
    expect([await namesOn(b), b.linkedText("notes")]).toEqual([["other"], undefined])
    expect((await b.call("restore", { name: "notes", to: 2 })).code).toBe("purged")
    expect(remote.paths()).not.toContain("skills/notes/SKILL.md")
    expect(await b.sync()).toMatchObject({ received: 0, sent: 0, warnings: [] })
  })
})
