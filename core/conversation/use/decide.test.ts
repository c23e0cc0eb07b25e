import { expect, it } from "vitest"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"
import { skills } from "../../catalog/skill/tables.js"
import { given } from "../../ledger/given.fixture.js"
import { decideReports } from "./decide.js"

const library = [
  { id: "1", name: "pdf", asked: "pdf", kind: "skill" },
  { id: "2", name: "plan-2", asked: "plan", kind: "skill", plugin: { id: "kit" } },
].map((skill) => skills.put(skill.id, skill))

const at = (minute) => new Date(minute * 60_000).toISOString()
const report =
  (seenBy) =>
  (id, minute, more = {}) => ({
    kind: "load",
    id,
    agent: "codex",
    thread: "t",
    time: at(minute),
    seenBy,
    name: "pdf",
    ...more,
  })
const [hook, transcript] = [report("hook"), report("transcript")]
const used = ({ id, time, seenBy, call }) => ({
  type: "SkillUsedInAgent",
  data: { id: "1", report: id, usedAt: time, seenBy, ...(call && { call }) },
})
const reporting =
  (reports, { version = 1, resets = [] } = {}) =>
  (rows) =>
    decideReports(rows.after(library), { id: "t", version, rows }, reports, resets)

it("records a use once, however often it is reported", () => {
  given()
    .when(reporting([hook("a", 1), hook("a", 1)]))
    .emits(used(hook("a", 1)))
  given(used(hook("a", 1)))
    .when(reporting([hook("a", 1), hook("b", 1)]))
    .emits(used(hook("b", 1)))
})

it("finds a plugin's skill by each of its names, and takes no other plugin's for it", () => {
  const names = ["kit:plan", "kit:plan-2", "plan-2", "other:pdf", "other:plan-2", "gone"]
  given()
    .when(reporting(names.map((name) => hook(name, 1, { name }))))
    .emits(...names.slice(0, 3).map((report) => ({ data: { id: "2", name: "plan-2", digest: null, report } })))
})

it("takes a hook's use for the nearest in a transcript, at every scan", () => {
  const scanned = [transcript("x", 1), transcript("y", 50)]
  given(used(hook("a", 51)))
    .when(reporting(scanned))
    .emits(used(scanned[0]))
  given(used(hook("a", 51)), used(scanned[0]))
    .when(reporting(scanned))
    .emits()
})

it("goes by the agent's own id where both have one", () =>
  given(used(hook("a", 1, { call: "c1" })))
    .when(reporting([transcript("x", 1, { call: "c2" }), transcript("y", 90, { call: "c1" })]))
    .emits({ data: { report: "x" } }))

it("passes over a hook that a scan has just overtaken, but not a later one", () => {
  given(used(transcript("x", 1)))
    .when(reporting([hook("a", 1.05)]))
    .emits()
  given(used(transcript("x", 1)))
    .when(reporting([hook("a", 2)]))
    .emits(used(hook("a", 2)))
})

it("resets a thread once for a compaction, and starts none", () => {
  const compaction = [{ kind: "compaction", id: "c" }]
  given()
    .when(reporting(compaction))
    .emits({ type: "ThreadReset", data: { report: "c" } })
  given()
    .when(reporting(compaction, { resets: ["c"] }))
    .emits()
  given()
    .when(reporting(compaction, { version: 0 }))
    .emits()
})

it("ranks a skill that agents use from folders first, and still gives its text", async () => {
  const book = await openLibrary()
  for (const name of ["aaa", "bbb", "pdf"])
    await book.create({ text: skillText(name).replace(/description: .*/, `description: ${"x".repeat(200)}`) })
  const listed = async () => (await book.index({ budget: 320 })).skills
  expect(await listed()).toEqual([{ name: "aaa" }])
  expect(await book.recordUse({ reports: [hook("a", 1)] })).toEqual({ recorded: 1 })
  expect(await listed()).toEqual([{ name: "pdf" }])
  expect((await book.load({ name: "pdf", thread: "t" })).status).toBe("loaded")
  expect((await book.verify()).ok).toBe(true)
})
