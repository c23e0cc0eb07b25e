import * as JSONSchema from "effect/JSONSchema"
import { afterAll, beforeAll, expect, it } from "vitest"
import { accessOperations } from "../core/access/operations.js"
import { folderOperations } from "../core/app/folder-operations.js"
import { operations } from "../core/app/operations.js"
import { oversized } from "../core/kernel/input-limits.js"
import { runnableOperations } from "../core/runnable/operations.js"
import { newUser } from "./support/cli.js"
import { skillText } from "./support/scratch.js"
import { startServer } from "./support/server.js"

const served = { ...operations, ...runnableOperations, ...accessOperations }
const words = (count) => "a b ".repeat(count / 2)
const fieldsOf = ({ input }) => Object.keys(JSONSchema.make(input).properties ?? {})

/** The fields that may be larger than any that this test sends to all the others. */
const content = [
  "create.text",
  "edit.text",
  "validate.text",
  "presetCopy.text",
  "presetEdit.text",
  "restoreBackup.bytes",
]
const freeForm = ["invoke.input", "chain.input"]

let server: Awaited<ReturnType<typeof startServer>>
let me: ReturnType<typeof server.as>
beforeAll(async () => {
  const user = newUser()
  server = await startServer({ ...user.env, NODE_OPTIONS: "--max-old-space-size=200" }, "--max-body", "32")
  me = server.as((await user.json(["token"])).token)
  await me.call("create", { text: skillText("notes", "Note $1, $ARGUMENTS and {{SELECTION}}.") })
  await me.call("create", { text: skillText("echo", "$ARGUMENTS ".repeat(10_000)) })
})
afterAll(() => server.stop())

const send = async (name, body) => {
  const response = await me.request(`/api/v1/${name}`, { method: "POST", body })
  return { name, status: response.status, code: (await response.json()).error?.code }
}
const refused = (name) => ({ name, status: 413, code: "too-large" })

it("bounds every field of every operation, but for those that carry content", () => {
  const large = words(2_100_000)
  const open = Object.entries({ ...served, ...folderOperations }).flatMap(([name, operation]) =>
    fieldsOf(operation).flatMap((field) => (oversized(operation.input, { [field]: large }) ? [] : `${name}.${field}`)),
  )
  expect(open.sort()).toEqual([...content, ...freeForm].sort())
})

it("refuses oversized input to every operation of a server, and stores nothing", async () => {
  const before = await me.call("log", { limit: 1 })
  const large = JSON.stringify(words(2_100_000))
  const shapes = [`[${"0,".repeat(100_000)}0]`, "[".repeat(5_000) + "]".repeat(5_000)]
  // The route of `reload` reads no body.
  for (const [name, operation] of Object.entries(served).filter(([name]) => name !== "reload")) {
    const field = fieldsOf(operation).find((one) => ![...content, ...freeForm].includes(`${name}.${one}`)) ?? "other"
    expect(await send(name, `{"${field}":${large}}`)).toEqual(refused(name))
    for (const shape of shapes) expect(await send(name, `{"other":${shape}}`)).toEqual(refused(name))
  }
  expect(await me.call("log", { limit: 1 })).toEqual(before)
}, 120_000)

it.each([
  ["a line of 7 million words", "command", () => JSON.stringify({ line: `/notes ${words(7_000_000)}`, thread: "t" })],
  [
    "a line that its command repeats",
    "command",
    () => JSON.stringify({ line: `/echo ${words(400_000)}`, thread: "t" }),
  ],
  ["10 million objects", "invoke", () => `{"input":[${"{},".repeat(10_000_000)}0]}`],
  ["10 million levels", "invoke", () => `{"input":${"[".repeat(10_000_000)}${"]".repeat(10_000_000)}}`],
])("refuses %s", async (_, name, body) => {
  expect(await send(name, body())).toEqual(refused(name))
  expect((await me.post("threadShow", { thread: "t" })).status).toBe(404)
})

it("stays within its memory on the largest input that it takes", async () => {
  const line = `/notes ${words(499_990)}`
  const { blocks } = await me.call("command", { line, variables: { SELECTION: "s".repeat(2_000_000) } })
  expect(blocks[0].text.length).toBeGreaterThan(2_999_000)
  const unknown = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`k${n}`, ""]))
  expect((await me.post("command", { line: "/notes", variables: unknown })).body.error.message.length).toBeLessThan(999)
  expect((await me.post("commandShow", { line: "é".repeat(1_000_000) })).status).toBe(404)
  expect(await me.call("search", { query: "q".repeat(1_000_000) })).toEqual([])
  expect((await me.call("index", { url: `https://a.example/${"a/".repeat(1_000_000)}` })).skills).toHaveLength(2)
  expect((await me.post("suggest", { url: `https://${"a.".repeat(1_000_000)}example` })).status).toBe(400)
})

it.each([
  ["create", { name: "long" }],
  ["edit", { name: "notes" }],
  ["validate", {}],
  ["presetEdit", { id: "none" }],
])("stays within its memory when %s is given 7 million lines", async (name, input) => {
  const text = skillText(input.name ?? "long", "a\n".repeat(7_000_000))
  expect((await me.post(name, { ...input, text })).status).toBeLessThan(500)
})
