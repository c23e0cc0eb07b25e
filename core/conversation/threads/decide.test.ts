import { it } from "vitest"
import { given } from "../../ledger/given.fixture.js"
import { decideFork, decideLoad, decideReset } from "./decide.js"

const skill = { id: "1", name: "pdf", digest: "sha256:a" }
const text = "sha256:t"
const loaded = (more = {}) => ({
  type: "SkillLoadedInThread",
  data: { thread: "a", ...skill, text, reload: false, ...more },
})
const ran = { type: "CommandRunInThread", data: { thread: "a", command: "/pdf", skill, text } }
const reset = { type: "ThreadReset", data: { thread: "a" } }

const thread = (rows, id = "a", version = 1) => ({ id, version, rows })
const load =
  (reload = false, more = {}) =>
  (rows) =>
    decideLoad(thread(rows), { skill: { ...skill, ...more }, text, reload })

it("loads a skill that the thread lacks", () => given().when(load()).emits(loaded()))
it("does not load it twice", () => given(loaded()).when(load()).emits())
it("counts a command as a load", () => given(ran).when(load()).emits())
it("loads it again when asked", () =>
  given(loaded())
    .when(load(true))
    .emits(loaded({ reload: true })))
it("loads it again after a reset", () => given(loaded(), reset).when(load()).emits(loaded()))
it("loads another version", () =>
  given(loaded())
    .when(load(false, { digest: "sha256:b" }))
    .emits(loaded({ digest: "sha256:b" })))

it("forks with what is loaded", () =>
  given(loaded())
    .when((rows) => decideFork(thread(rows), thread(rows, "b", 0)))
    .emits({ type: "ThreadForked", data: { thread: "b", from: "a", version: 1, loaded: [skill] } }))
it("does not fork onto a thread that exists", () =>
  given(loaded())
    .when((rows) => decideFork(thread(rows), thread(rows, "b")))
    .refuses("name-taken"))
it("does not fork a thread that never began", () =>
  given()
    .when((rows) => decideFork(thread(rows, "a", 0), thread(rows, "b", 0)))
    .refuses("not-found"))

it("resets a thread", () =>
  given(loaded())
    .when((rows) => decideReset(thread(rows)))
    .emits(reset))
it("does not reset a thread that never began", () =>
  given()
    .when((rows) => decideReset(thread(rows, "a", 0)))
    .refuses("not-found"))

const loadIn = (window) => (rows) => decideLoad(thread(rows), { skill, text, reload: false, window, lastWindow: "a:0" })

it("does not load it twice in one window", () =>
  given(loaded({ window: "a:0" }))
    .when(loadIn("a:0"))
    .emits())
it("resets the thread first when its window has changed", () =>
  given(loaded({ window: "a:0" }))
    .when(loadIn("a:1"))
    .emits(reset, loaded({ window: "a:1" })))
