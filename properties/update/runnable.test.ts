import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { generateKey } from "../../adapters/registry/keys.js"
import { publishPackage } from "../../adapters/registry/publish.js"
import { serveFolder } from "../../adapters/registry/registry.fixture.js"
import { sandboxLayer } from "../../adapters/sandbox/layer.js"
import { perform } from "../../core/kernel/operation.js"
import { runnableOperations } from "../../core/runnable/operations.js"
import { packageFiles } from "../../core/runnable/runtime.fixture.js"
import { write } from "../support/folders.js"
import { scratch } from "../support/scratch.js"

const withRunnables = () => {
  const computer = newComputer()
  const run = (name, input = {}) => Effect.runPromise(computer.provided(perform(runnableOperations[name], input)))
  const state = async () =>
    (await run("runnables")).map(({ manifest, grant, signed }) => [manifest.version, !!grant, signed])
  return { ...computer, run, state }
}

it("updates a runnable skill from its folder, untrusted until undone", async () => {
  const source = scratch(packageFiles("acme/a"))
  const { must, run, state } = withRunnables()
  await must("add", { source })
  await run("trust", { id: "acme/a" })
  expect((await must("outdated")).current).toMatchObject([{ name: "acme/a", kind: "runnable" }])
  for (const [path, text] of Object.entries(packageFiles("acme/a", { version: "1.1.0" }))) write(source, path, text)
  expect(await must("update", { names: ["acme/a"], yes: true })).toMatchObject({
    updated: [{ kind: "runnable", version: "1.1.0" }],
    warnings: [{ code: "untrusted" }],
  })
  expect(await state()).toEqual([["1.1.0", false, false]])
  await must("undo")
  expect(await state()).toEqual([["1.0.0", true, false]])
})

it("takes a registry's newest release in the range, and none under another key", async () => {
  const out = scratch()
  const newKey = () => Effect.runPromise(generateKey(join(scratch(), "home", "key.pem")))
  const publish = (version, { path }) => {
    const folder = scratch(packageFiles("acme/a", { version }))
    return Effect.runPromise(Effect.provide(publishPackage({ folder, out, key: path }), sandboxLayer(scratch())))
  }
  const [key, server, { must, state }] = [await newKey(), await serveFolder(out), withRunnables()]
  await publish("1.0.0", key)
  await must("add", { source: "acme/a@^1", registry: server.url })
  for (const version of ["1.2.0", "2.0.0"]) await publish(version, key)
  await must("update", { yes: true })
  expect(await state()).toEqual([["1.2.0", false, true]])

  rmSync(out, { recursive: true })
  await publish("1.3.0", await newKey())
  expect((await must("update", { yes: true })).unreachable).toMatchObject([{ reason: expect.stringMatching(/key/) }])
  expect(await state()).toEqual([["1.2.0", false, true]])
})
