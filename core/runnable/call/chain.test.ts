import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it, vi } from "vitest"
import { scratch } from "../../../properties/support/scratch.js"
import { openRuntime } from "../runtime.fixture.js"

const waitsToBeLetGo = `async ({ started, go }) => {
  const fs = require("node:fs")
  fs.writeFileSync(started, "")
  while (!fs.existsSync(go)) await new Promise((done) => setTimeout(done, 20))
}`

it("stops at a step whose trust was withdrawn while an earlier one ran", async () => {
  const [library, folder] = [openRuntime(), scratch()]
  const input = { started: join(folder, "started"), go: join(folder, "go") }
  await library.put("acme/first", {}, waitsToBeLetGo)
  await library.trust({ id: "acme/first", unconfined: true })
  await library.ready("acme/second")
  const result = library.chain({ skills: ["acme/first", "acme/second"], input })
  await vi.waitFor(() => expect(existsSync(input.started)).toBe(true), { timeout: 20_000 })
  await library.untrust({ id: "acme/second" })
  writeFileSync(input.go, "")
  expect(await result).toMatchObject({ success: false, step: 2, error: { code: "untrusted" } })
})

it.each([
  ["withdrawn", (library) => library.untrust({ id: "acme/second" })],
  ["narrowed", (library) => library.trust({ id: "acme/second" })],
])("refuses a call whose trust was %s while it waited in the queue", async (_, takeBack) => {
  const [library, folder] = [openRuntime({ SKILLBOOK_CALL_CONCURRENCY: "1", SKILLBOOK_CALL_QUEUE: "1" }), scratch()]
  const input = { started: join(folder, "started"), go: join(folder, "go") }
  await library.put("acme/first", {}, waitsToBeLetGo)
  await library.put("acme/second")
  for (const id of ["acme/first", "acme/second"]) await library.trust({ id, unconfined: true })
  const running = library.invoke({ skill: "acme/first", input })
  await vi.waitFor(() => expect(existsSync(input.started)).toBe(true), { timeout: 20_000 })
  const calls = [1, 2].map(() => library.invoke({ skill: "acme/second" }))
  // One is turned away only once the other holds the place in the queue.
  expect(await Promise.race(calls)).toMatchObject({ error: { code: "rate-limited" } })
  await takeBack(library)
  writeFileSync(input.go, "")
  await running
  expect((await Promise.all(calls)).map(({ error }) => error?.code).sort()).toEqual(["rate-limited", "untrusted"])
})
