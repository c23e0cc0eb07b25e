import * as Either from "effect/Either"
import { merge } from "node-diff3"
import { expect, it } from "vitest"
import { formatLock, parseLock } from "./lock.js"
import { parseSkillsCliLock } from "./skills-cli-lock.js"

const digest = `sha256:${"a".repeat(64)}`
const pin = (name, fields = {}) => ({
  name,
  kind: "skill",
  agents: ["claude-code"],
  files: [{ path: "SKILL.md", digest }],
  ...fields,
})
const encode = (text) => new TextEncoder().encode(text)
const parse = (text) => parseLock(encode(text), "skillbook.lock")
const refusal = (text) => Either.getOrThrow(Either.flip(parse(text)))

it("reads what it wrote, however git or an editor saved it", () => {
  const pins = [pin("__proto__", { local: [{ path: "a [", lines: ["<<<<<<< mine\r", "        }", ""] }] }), pin("b")]
  const text = formatLock(pins)
  for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) expect(parse(saved)).toEqual(Either.right(pins))
})

it("writes one text whatever the order, with a line to a file", () => {
  const text = formatLock([pin("b", { agents: ["zed", "amp"] }), pin("a")])
  expect(text).toBe(formatLock([pin("a"), pin("b", { agents: ["amp", "zed"] })]))
  expect(text).toContain(`\n        { "path": "SKILL.md", "digest": "${digest}" }\n`)
})

it("merges two branches that changed neighbouring pins", () => {
  const lines = (...pins) => formatLock(pins).split("\n")
  const [a, b] = ["a", "b"].map((name) => pin(name, { agents: ["zed"] }))
  const merged = merge(lines(a, pin("b")), lines(pin("a"), pin("b")), lines(pin("a"), b, pin("c")))
  expect(merged).toEqual({ conflict: false, result: lines(a, b, pin("c")) })
})

it("names the line of a merge marker", () =>
  expect(refusal('{\r\n  "version": 1,\r\n<<<<<<< HEAD\r\n').message).toMatch(/^skillbook.lock:3: .*merge conflict/))

it("names the line of broken JSON and of a wrong field", () => {
  expect(refusal('{\n"version": 1\n"pins": []}').message).toMatch(/:3: .*comma expected/)
  expect(refusal(formatLock([pin("a", { kind: "other" })])).message).toMatch(/:6: pins.0.kind/)
})

it.each(["..", "../x", "/etc/x", "C:/x", "a\\..\\b", ".git/hooks", "a/.GIT./x", "GIT~1/x", ""])(
  "refuses the path %j wherever it stands",
  (path) => {
    const uses = [{ name: path }, { dirs: [path] }, { files: [{ path, digest }] }, { local: [{ path }] }]
    for (const fields of [...uses, { skills: [{ name: path, path: "a" }] }]) {
      expect(refusal(formatLock([pin("a", fields)])).code).toBe("unsafe-path")
    }
  },
)

it("refuses a name that a merge left twice, and a newer format", () => {
  expect(refusal(formatLock([pin("a"), pin("a")])).message).toContain("pinned twice")
  expect(refusal('{"version": 3}').code).toBe("newer-data")
})

it("takes sources from the skills CLI's lock, without credentials", () => {
  const skills = {
    "My Notes": { source: "o/r", sourceType: "github", ref: "v1", skillPath: "skills/notes/SKILL.md" },
    b: { source: "x", sourceUrl: "https://me:secret@git.example/r.git", sourceType: "git", skillPath: "SKILL.md" },
  }
  const read = Either.getOrThrow(parseSkillsCliLock(encode(JSON.stringify({ version: 3, skills })), "lock"))
  expect(read.get("my-notes").origin).toEqual({ kind: "github", location: "o/r", ref: "v1", path: "skills/notes" })
  expect(read.get("b")).toMatchObject({ origin: { kind: "git", location: "https://git.example/r.git" }, exact: true })
})
