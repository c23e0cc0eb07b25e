import { readdirSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { expect, it } from "vitest"
import { Sandbox } from "../../core/runnable/call/sandbox.js"
import { scratch } from "../../properties/support/scratch.js"
import { sandboxLayer } from "./layer.js"
import { processesWith } from "./sandbox.fixture.js"

const bytes = Buffer.from("exports.handle = () => new Promise((done) => setTimeout(done, 600000))")
const job = {
  files: Effect.succeed([{ path: "index.js", executable: false, bytes }]),
  entry: "index.js",
  programs: [],
  grant: { network: false, unconfined: true, scopes: [], timeoutSeconds: 600 },
  traceId: "trace-1",
  input: {},
  context: {},
}

it.each(["caller", "host"])("ends a running call with its %s", async (which) => {
  const temp = scratch()
  const runtime = ManagedRuntime.make(sandboxLayer(scratch(), { ...process.env, TMPDIR: temp }))
  const call = Effect.runFork((await runtime.runPromise(Sandbox)).run(job))
  await expect.poll(() => processesWith(temp), { timeout: 40_000 }).not.toEqual([])
  await (which === "host" ? runtime.dispose() : Effect.runPromise(Fiber.interrupt(call)))
  expect([...readdirSync(temp), ...processesWith(temp)]).toEqual([])
})
