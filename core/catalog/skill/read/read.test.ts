import * as Either from "effect/Either"
import { describe, expect, it } from "vitest"
import { bodyOf } from "./body.js"
import { lintSkill } from "./lint.js"
import { readSkill } from "./read.js"

const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content)
const file = (path, content) => ({ path, executable: false, bytes: bytesOf(content) })
const md = (fields, body = "Steps.\n") => `---\n${fields}\n---\n${body}`
const named = "name: notes\ndescription: Writes notes."
const attempt = (content, options = {}, others = []) =>
  readSkill([file("SKILL.md", content), ...others], { fallbackName: "folder", where: "skills/folder", ...options })
const read = (...args) => Either.getOrThrowWith(attempt(...args), (error) => error)
const refusal = (...args) => Either.getOrThrow(Either.flip(attempt(...args)))
const codes = (draft) => draft.warnings.map((warning) => warning.code)
const lint = (content, profile, folder = "notes") =>
  lintSkill(bytesOf(content), { path: "SKILL.md", folder, profile }).map((p) => `${p.line} ${p.severity} ${p.code}`)

describe("a file as people save it", () => {
  const clean = md(`${named}\nmetadata:\n  tags: [a, b]`, "# Title\n\n---\n\nText\n")
  it.each([
    ["a byte order mark", `\ufeff${clean}`],
    ["Windows line ends", clean.replaceAll("\n", "\r\n")],
    ["classic Mac line ends", clean.replaceAll("\n", "\r")],
    ["spaces after the fences", clean.replace("---\n", "--- \n").replace("\n---\n", "\n---\t\n")],
    ["blank lines first", `\n \n${clean}`],
    ["spaces after a value", clean.replace("notes\n", "notes  \n")],
  ])("reads the same with %s", (_, text) => {
    expect(read(text)).toMatchObject({ name: "notes", card: read(clean).card, warnings: [] })
    expect(bodyOf(text)).toBe("# Title\n\n---\n\nText\n")
  })

  it("finds the entry in any letter case, and only at the root", () => {
    const options = { fallbackName: "x", where: "x" }
    expect(Either.getOrThrow(readSkill([file("Skill.MD", md(named))], options)).card.entry).toBe("Skill.MD")
    expect(Either.isLeft(readSkill([file("a/SKILL.md", md(named))], options))).toBe(true)
  })

  it.each([
    ["UTF-16", Buffer.from(`\ufeff${md(named)}`, "utf16le"), "invalid-skill", /SKILL.md:1: .*UTF-8/],
    ["UTF-16 without a mark", Buffer.from(md(named), "utf16le"), "invalid-skill", /UTF-8/],
    ["Latin-1", Buffer.from(md(named, "café"), "latin1"), "invalid-skill", /SKILL.md:5: .*UTF-8/],
    ["no frontmatter", "# Notes", "invalid-skill", /no frontmatter/],
    ["open frontmatter", `---\n${named}\n`, "invalid-skill", /never closed/],
    ["no description", md("name: notes"), "invalid-skill", /^skills\/folder\/SKILL.md:1: .*description/],
    ["a description that is all comment", md("description: #1 tool"), "invalid-skill", /takes #1/],
    ["a stray indent", md("name: a\n description: d"), "invalid-skill", /no description.*name is not valid YAML/s],
    ["over 1 MiB", md(named, "x".repeat(1 << 20)), "too-large", /1 MiB/],
    ["frontmatter over 32 KiB", md(`${named}\nx: ${"é".repeat(17_000)}`), "too-large", /32 KiB/],
  ])("refuses %s", (_, content, code, message) => {
    expect(refusal(content)).toMatchObject({ code, message: expect.stringMatching(message) })
  })
})

describe("names", () => {
  it.each([
    ["name: 007", "007", []],
    ["name: 1e3", "1e3", []],
    ["name: null", "null", []],
    ["name: 写作", "写作", []],
    ["name:", "folder", []],
    ["other: x", "folder", []],
    ["name: My PDF_Tool!", "my-pdf-tool", ["name-changed"]],
    ["name: '???'", "folder", ["name-changed"]],
    [`name: ${"a".repeat(63)}-b`, "a".repeat(63), ["name-changed"]],
  ])("%s", (line, name, warnings) => {
    const draft = read(md(`${line}\ndescription: d`))
    expect([draft.name, codes(draft)]).toEqual([name, warnings])
  })

  it("keeps the written name as text", () => {
    expect(read(md("name: 12\ndescription: d")).card.frontmatter.name).toBe("12")
  })
})

describe("frontmatter that is not YAML", () => {
  it.each([
    ["Use when: asked", "Use when: asked"],
    ["*Only* here", "*Only* here"],
    ["*.ts", "*.ts"],
    ["[a] [b]", "[a] [b]"],
    ["&more to come", "&more to come"],
    ["!important things", "!important things"],
    ["`code` first", "`code` first"],
    ['"Quoted" start', '"Quoted" start'],
    ['"never closed', '"never closed'],
    ["Wraps: over\n  two lines", "Wraps: over two lines"],
    ["Wraps\nwithout indent", "Wraps without indent"],
  ])("takes %j as text and loses no other field", (written, description) => {
    const draft = read(md(`name: notes\ndescription: ${written}\nmetadata:\n  level: 2\nlicense: MIT`))
    expect(draft.card.frontmatter).toEqual({ name: "notes", description, metadata: { level: 2 }, license: "MIT" })
    expect(codes(draft)).toEqual(["invalid-yaml"])
  })

  it("warns of a comment that looks like text, and of no other", () => {
    expect(lint(md("name: notes # fine\ndescription: Closes #12 too"))).toEqual(["3 warning cut-by-comment"])
  })

  it("says so when no-break spaces take a field out of its block", () => {
    const { warnings } = read(md(`${named}\npanelot:\n\u00a0\u00a0sites: [example.com]`))
    expect(warnings.map(({ message }) => message).join()).toMatch(/:5: .*no-break/)
  })

  it("refuses hundreds of broken fields rather than reading each", () => {
    expect(refusal(md(`${named}\n${"a: [\n".repeat(300)}`)).message).toMatch(/not valid YAML/)
  })

  it("keeps the first of a repeated field", () => {
    const draft = read(md(`${named}\nname: other`))
    expect([draft.name, codes(draft)]).toEqual(["notes", ["repeated-field"]])
  })

  it("builds no cycle, and no depth that could not be stored", () => {
    const { card } = read(md(`${named}\na: &x [*x]\nb: ${"[".repeat(5000)}${"]".repeat(5000)}`))
    expect([card.frontmatter.a, typeof card.frontmatter.b]).toEqual(["&x [*x]", "string"])
  })

  it("keeps __proto__ as a field", () => {
    const { frontmatter } = read(md(`${named}\n__proto__: { a: 1 }`)).card
    expect(Object.keys(frontmatter)).toContain("__proto__")
    expect(frontmatter.a).toBeUndefined()
  })
})

describe("profiles", () => {
  const long = (length) => md(`name: notes\ndescription: ${"😀".repeat(length)}`)
  it.each([
    [long(500), [], [], []],
    [long(501), [], [], ["3 error long-description"]],
    [long(1025), ["3 warning long-description"], ["3 error long-description"], ["3 error long-description"]],
    [md("description: d"), [], ["1 error missing-name"], ["1 error missing-name"]],
    [md("name: other\ndescription: d"), [], ["2 error name-unlike-folder"], []],
    [md("name: Notes\ndescription: d"), ["2 warning name-changed"], ["2 error invalid-name"], ["2 error invalid-name"]],
    [
      md("name: a--b\ndescription: d"),
      ["2 warning name-changed"],
      ["2 error invalid-name"],
      ["2 warning name-changed"],
    ],
    [
      md("name: notes\ndescription: a: b"),
      ["3 warning invalid-yaml"],
      ["3 error invalid-yaml"],
      ["3 error invalid-yaml"],
    ],
  ])("case %#", (text, ...expected) => {
    expect(["default", "spec", "panelot"].map((profile) => lint(text, profile))).toEqual(expected)
  })
})

describe("other fields", () => {
  it.each([
    "Read, Bash(git add:*)",
    "Read Bash(git add:*)",
    '[Read, "Bash(git add:*)"]',
    "\n  - Read\n  - Bash(git add:*)",
  ])("reads allowed-tools: %j", (tools) =>
    expect(read(md(`${named}\nallowed-tools: ${tools}`)).card.allowedTools).toEqual(["Read", "Bash(git add:*)"]),
  )

  it("reads hints as they were written", () => {
    const { card } = read(md(`${named}\nargument-hint: [from, to]\narguments: from to\nwhen_to_use: On release`))
    expect(card).toMatchObject({ argumentHint: "[from, to]", arguments: ["from", "to"], whenToUse: "On release" })
  })

  it("honours who may invoke the skill", () => {
    const policy = file(
      "agents/openai.yaml",
      "\ufeffinterface:\r\n  a: b: c\r\npolicy:\r\n  allow_implicit_invocation: false",
    )
    expect(read(md(named))).toMatchObject({ command: undefined, card: { modelInvocable: true } })
    expect(read(md(`${named}\ndisable-model-invocation: "true"`)).card.modelInvocable).toBe(false)
    expect(read(md(named), {}, [policy]).card.modelInvocable).toBe(false)
    expect(read(md(`${named}\nuser-invocable: false\npanelot: { command: /n }`)).command).toBeNull()
  })

  it("reads the panelot block", () => {
    const block = `panelot:
  sites: ['*.example.com']
  auto_suggest: true
  command: /post
  variables:
    - { key: level, type: select, options: [1.0, 2], default: 1.0, required: true }`
    const level = {
      key: "level",
      label: "level",
      type: "select",
      options: ["1.0", "2"],
      default: "1.0",
      required: true,
    }
    expect(read(md(`${named}\n${block}`))).toMatchObject({
      command: "/post",
      card: { sites: ["*.example.com"], autoSuggest: true, variables: [level] },
    })
  })

  it("puts each fault of the panelot block on its line", () => {
    const block = `panelot:
  sites:
    - example.com
    - example.com/(a+)+
  command: Post
  variables:
    - { key: a, type: number }
    - { key: b, type: select }
    - { key: c, type: select, options: [x], default: y }
    - { key: d }
    - { key: d }`
    const variables = [10, 11, 12, 14].map((line) => `${line} error invalid-variable`)
    expect(lint(md(`${named}\n${block}`))).toEqual(["7 error invalid-pattern", "8 error invalid-command", ...variables])
  })
})

it("gives the lines of invisible characters", () => {
  expect(lint(md(named, "a\u202eb\u202e\nplain\n\u{e0041}"))).toEqual([
    "5 warning hidden-text",
    "7 warning hidden-text",
  ])
})

it("names the companions that a lone file lacks", () => {
  const text = md(
    named,
    "Run ./scripts/a.py. 见references/说明.md。 Not https://example.com/scripts/b.js or transcripts/c.md",
  )
  expect(read(text, { lone: true }).warnings[0].message).toContain(": scripts/a.py, references/说明.md. ")
  expect(read(text).warnings).toEqual([])
})

it("names a command by its file, and describes it by its first line", () => {
  const command = { kind: "command", fallbackName: "Review_PR" }
  expect(read("\n# Review a change\n\nSteps", command)).toMatchObject({
    name: "review-pr",
    card: { description: "Review a change", modelInvocable: false },
    warnings: [],
  })
  expect(read(md(named), command)).toMatchObject({ name: "review-pr", card: { description: "Writes notes." } })
  expect(refusal(" \n", command).message).toMatch(/empty/)
})

it("warns of two files that some systems take for one", () => {
  expect(codes(read(md(named), {}, [file("a.md", ""), file("b.md", "")]))).toEqual([])
  expect(read(md(named), {}, [file("A.md", ""), file("a.md", "")]).warnings).toEqual([
    { code: "clashing-paths", message: expect.stringContaining("A.md and a.md") },
  ])
})
