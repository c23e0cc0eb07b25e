import { mkdirSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished, vi } from "vitest"
import { machineFileIn, stateIn } from "../../adapters/agent-folders/state-paths.js"
import { packageFiles } from "../../core/runnable/runtime.fixture.js"
import { openLibrary } from "../../properties/support/library.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { Misused, NotFound, openSkillbook, Runnables, skillbookLayer } from "./node.js"

it("serves a host's builtins without storing them, and remembers their switches", async () => {
  const options = { store: join(scratch(), "library.sqlite"), builtins: [skillText("help", "Ask me.")] }
  const book = await openLibrary(options)
  expect(await book.list()).toMatchObject([{ name: "help", source: "builtin", enabled: true }])
  expect((await book.load({ name: "help", thread: "t" })).text).toContain("Ask me.")
  await expect(book.remove({ name: "help" })).rejects.toMatchObject({ code: "read-only" })
  await expect(book.create({ text: skillText("help") })).rejects.toMatchObject({ code: "name-taken" })
  await book.disable({ name: "help" })
  expect(await (await openLibrary(options)).list()).toMatchObject([{ enabled: false }])
  const without = await openLibrary({ store: options.store })
  expect([await without.list(), (await without.verify()).ok]).toEqual([[], true])
})

it("rejects with its own errors", async () => {
  const book = await openLibrary()
  await expect(book.show({ name: "none" })).rejects.toBeInstanceOf(NotFound)
  await expect(book.show({ nmae: "none" })).rejects.toBeInstanceOf(Misused)
  await expect(openSkillbook({ store: join(scratch({ file: "text, not a library" }), "file") })).rejects.toMatchObject({
    _tag: "Failed",
  })
})

it("words an error's remedies as calls, and keeps them as data", async () => {
  const error = await (await openLibrary()).show({ name: "none" }).catch((cause) => cause)
  expect(error).toBeInstanceOf(NotFound)
  expect(error).toMatchObject({ message: expect.stringContaining("call list()."), remedies: [{ operation: "list" }] })
})

it("tells of trouble with agents' folders in a process warning, not on standard output", async () => {
  const home = scratch()
  mkdirSync(machineFileIn(stateIn(home)), { recursive: true })
  vi.stubEnv("SKILLBOOK_HOME", home)
  const [warned, printed] = [vi.spyOn(process, "emitWarning").mockReturnValue(), vi.spyOn(console, "log")]
  onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks())
  await (await openLibrary()).create({ text: skillText("pdf") })
  expect(warned.mock.calls).toEqual([[expect.stringContaining("Make it a plain file"), "SkillbookWarning"]])
  expect(printed).not.toHaveBeenCalled()
})

it("hears of a change made through another connection", async () => {
  const store = join(scratch(), "library.sqlite")
  const [book, other] = [await openLibrary({ store }), await openLibrary({ store })]
  const heard = vi.fn()
  book.subscribe(heard)
  await book.list()
  await other.create({ text: skillText("pdf") })
  await vi.waitFor(() => expect(heard).toHaveBeenCalledWith({ position: 1, catalogChanged: true }), { timeout: 20_000 })
})

it("calls a runnable skill once it is trusted, by promise and by Effect", async () => {
  const store = join(scratch(), "library.sqlite")
  const book = await openLibrary({ store })
  const call = { skill: "acme/double", input: 2 }
  await book.add({ source: scratch(packageFiles("acme/double", {}, "(n) => n * 2")) })
  expect(await book.invoke(call)).toMatchObject({ success: false, error: { code: "untrusted" } })
  await book.trust({ id: "acme/double" })
  expect(await book.invoke(call)).toMatchObject({ success: true, data: 4 })
  const twice = Effect.flatMap(Runnables, ({ chain }) => chain({ skills: [call.skill, call.skill], input: 2 }))
  expect(await Effect.runPromise(Effect.provide(twice, skillbookLayer({ store })))).toMatchObject({ data: 8 })
})
