import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { promptServerScript } from "../../../adapters/mcp-client/prompt-server.fixture.js"
import { openLibrary } from "../../../properties/support/library.js"
import { skillText } from "../../../properties/support/scratch.js"
import { Caller } from "../../kernel/caller.js"
import { perform } from "../../kernel/operation.js"
import { promptServerAdd } from "../prompt-servers/operations.js"

const post = skillText(
  "post-writer",
  "Be {{tone}} about {{PAGE_TITLE}}: $ARGUMENTS",
  "panelot:\n  command: /post\n  variables:\n    - { key: tone, label: Tone, type: select, options: [lively, formal], default: lively }\n",
)
const node = (...args) => ({ transport: "stdio", command: process.execPath, args, env: {} })

describe("a skill's command", () => {
  it("attaches the filled body, and the skill then counts as loaded", async () => {
    const book = await openLibrary()
    await book.create({ text: post })
    expect(await book.command({ line: " /post two\nlines ", variables: { PAGE_TITLE: "Cats" }, thread: "a" })).toEqual({
      blocks: [{ kind: "skill", label: "/post", trust: "trusted", text: "Be lively about Cats: two\nlines\n" }],
    })
    expect((await book.load({ name: "post-writer", thread: "a" })).status).toBe("already-loaded")
  })

  it("says what is wrong, and records nothing", async () => {
    const book = await openLibrary()
    await book.create({ text: post })
    const run = (line, variables = {}) => expect(book.command({ line, variables, thread: "a" })).rejects
    await run("/post", { tone: "rude" }).toMatchObject({ code: "invalid-variable" })
    await run("/pots").toThrow('Did you mean "/post"')
    await run("/post-writer").toThrow("has the command /post")
    await book.disable({ name: "post-writer" })
    await run("/post").toMatchObject({ code: "disabled" })
    expect([await book.threadList(), (await book.commands()).commands]).toEqual([[], []])
  })

  it("follows who may invoke the skill", async () => {
    const book = await openLibrary()
    await book.create({ text: skillText("model-only", "A", "user-invocable: false\n") })
    await book.create({ text: skillText("user-only", "B", "disable-model-invocation: true\nargument-hint: FILE\n") })
    expect((await book.commands()).commands).toMatchObject([{ command: "/user-only", argumentHint: "FILE" }])
    expect((await book.index()).skills).toEqual([{ name: "model-only" }])
    expect((await book.command({ line: "/user-only" })).blocks[0].text).toBe("B\n")
    await expect(book.command({ line: "/model-only" })).rejects.toMatchObject({ code: "not-found" })
  })
})

describe("a prompt server", () => {
  const withDocs = async () => {
    const book = await openLibrary()
    await book.promptServerAdd({ name: "docs", connection: node(promptServerScript(), "stdio"), timeoutMs: 20_000 })
    return book
  }

  it("gives fenced text, which cannot close its own fence, and replays without the server", async () => {
    const book = await withDocs()
    const [first] = (await book.command({ line: "/docs:greet dear reader", thread: "a" })).blocks
    expect(first).toMatchObject({ kind: "mcp-prompt", label: "/docs:greet", trust: "untrusted" })
    expect(first.text).toMatch(/\n<(untrusted-\w{32})>\nHello dear reader\n<\/\1>$/)
    const [second] = (await book.command({ line: "/docs:greet", variables: { who: first.text } })).blocks
    expect(second.text.split(second.text.split("\n").at(-1))).toHaveLength(2)
    await expect(book.command({ line: "/docs:greet" })).rejects.toThrow('"who" that is required')
    await book.promptServerRemove({ name: "docs" })
    expect((await book.threadShow({ thread: "a" })).entries).toMatchObject([{ name: "/docs:greet", text: first.text }])
  })

  it("that is dead or silent costs only its own commands", async () => {
    const book = await withDocs()
    await book.create({ text: post })
    await book.promptServerAdd({ name: "dead", connection: node("-e", "process.exit(1)"), timeoutMs: 20_000 })
    await book.promptServerAdd({
      name: "a-silent",
      connection: node("-e", "setTimeout(() => {}, 3e4)"),
      timeoutMs: 300,
    })
    expect(await book.commands()).toMatchObject({
      commands: [
        { command: "/post" },
        { command: "/docs:greet", origin: "docs", variables: [{ key: "who", required: true }] },
      ],
      warnings: [
        { code: "timeout", message: expect.stringContaining("a-silent") },
        { message: expect.stringContaining("dead") },
      ],
    })
    expect(await book.commands({ remote: false })).toMatchObject({ commands: [{ command: "/post" }], warnings: [] })
  })

  it("is refused with a secret, which the refusal does not repeat", async () => {
    const book = await openLibrary()
    const connection = { ...node("server.js"), env: { API_KEY: "hunter2" } }
    const { message } = await book.promptServerAdd({ name: "docs", connection }).catch((error) => error)
    expect([message.includes("API_KEY"), message.includes("hunter2"), await book.promptServerList()]).toEqual([
      true,
      false,
      [],
    ])
  })

  it("is added only by an admin", async () => {
    const writer = { actor: { who: "writer", host: "test" }, scopes: ["read", "write", "invoke"] }
    const adding = Effect.provideService(perform(promptServerAdd, { name: "docs", connection: node() }), Caller, writer)
    expect(await Effect.runPromise(Effect.flip(adding))).toMatchObject({ code: "forbidden" })
  })
})
