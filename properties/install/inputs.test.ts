// The kinds of input that trip skill tools, as files that people hand to `add`.
import { join } from "node:path"
import { zipSync } from "fflate"
import { expect, it } from "vitest"
import { openLibrary } from "../support/library.js"
import { scratch } from "../support/scratch.js"
import { type Files, pathsOf, under, zipOf } from "./samples.fixture.js"

const description = "Sorts the inbox."
const text = (fields = `name: inbox\ndescription: ${description}`, body = "Oldest first.") =>
  `---\n${fields}\n---\n\n${body}\n`
const described = (value: string) => text(`name: inbox\ndescription: ${value}`)
const named = (value: string) => text(`name: ${value}\ndescription: ${description}`)

const add = async (path: string, files: Files, options = {}) => {
  const library = await openLibrary()
  const { skills, warnings } = await library.add({ source: join(scratch(files), path), ...options })
  const shown = await library.show({ name: skills[0].name })
  return { name: shown.name, description: shown.description, files: pathsOf(shown.files), warns: warnings.length > 0 }
}

it.each<[string, string, object?]>([
  ["a clean file", text()],
  ["a byte order mark and CRLF", `\ufeff${text().replaceAll("\n", "\r\n")}`],
  ["loose fences", `\n${text().replaceAll("---", "--- ")}`],
  ["a rule in the body", text(undefined, "One\n\n---\nname: other\n---\n")],
  ["a block scalar", described("|\n  Sorts.\n  Files."), { description: "Sorts.\nFiles." }],
  ["an unquoted colon", described("Use for: mail"), { description: "Use for: mail", warns: true }],
  ["a leading star", described("*All* mail"), { description: "*All* mail", warns: true }],
  ["two bracketed hints", described(`${description}\nargument-hint: [box] [age]`), { warns: true }],
  ["a hash that starts a comment", described("Answers mail #7"), { description: "Answers mail", warns: true }],
  ["a number as the name", named("0042"), { name: "0042" }],
  ["a title as the name", named("Inbox Zero Coach"), { name: "inbox-zero-coach", warns: true }],
  ["no name", text(`description: ${description}`), { name: "folder" }],
  ["hidden text", text(undefined, "Oldest \u202efirst."), { warns: true }],
  ["a site scope", described("整理收件箱。\npanelot:\n  sites: ['*.mail.test']"), { description: "整理收件箱。" }],
])("takes %s", async (_, content, expected) => {
  expect(await add("folder", { "folder/SKILL.md": content })).toEqual({
    name: "inbox",
    description,
    files: ["SKILL.md"],
    warns: false,
    ...expected,
  })
})

it("takes a lower-case file name", async () => {
  expect(await add("", { "skill.md": text() })).toMatchObject({ name: "inbox", files: ["skill.md"] })
})

it("warns of the companions that a lone file lacks", async () => {
  expect(await add("inbox.md", { "inbox.md": text(undefined, "Run scripts/sort.py") })).toMatchObject({ warns: true })
})

const skill = { "SKILL.md": text() }
const scripted = zipOf({ ...skill, "bin/__init__.py": "", "bin/sort": "#!/bin/sh\n" })
const bytes = (content: string) => Buffer.from(content)

it.each<[string, Uint8Array, string[], object?]>([
  [
    "finder.zip",
    zipOf({ ...under("inbox", { ...skill, ".DS_Store": "", "规则.md": "" }), "__MACOSX/inbox/._SKILL.md": "" }),
    ["规则.md"],
  ],
  [
    "windows.zip",
    zipSync({ "inbox\\": bytes(""), "inbox\\SKILL.md": bytes(text()), "inbox\\more\\a.md": bytes("A") }),
    ["more/a.md"],
  ],
  ["executable.zip", zipOf({ ...skill, "rules.json": "{}" }, () => true), ["rules.json"]],
  ["nested.skill", zipOf({ ...skill, "reply.docx": zipOf({ "word/document.xml": "<w/>" }) }), ["reply.docx"]],
  ["kept.zip", scripted, ["bin/__init__.py", "bin/sort"], { scripts: "keep" }],
  ["dropped.zip", scripted, [], { scripts: "drop" }],
])("takes %s", async (name, archive, files, options) => {
  expect(await add(name, { [name]: archive }, options)).toEqual({
    name: "inbox",
    description,
    files: ["SKILL.md", ...files],
    warns: false,
  })
})

it.each<[string, string | Uint8Array, string]>([
  ["undescribed.md", text("name: inbox"), "description"],
  ["wide.md", Buffer.from(`\ufeff${text()}`, "utf16le"), "UTF-8"],
  ["scripted.zip", scripted, "carries scripts"],
  ["login-page.zip", "<!doctype html><title>Sign in</title>", "ZIP"],
])("refuses %s", async (name, content, words) => {
  await expect(add(name, { [name]: content })).rejects.toMatchObject({
    _tag: "Refused",
    message: expect.stringContaining(words),
  })
})
