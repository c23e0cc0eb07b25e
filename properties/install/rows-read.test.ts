// An operation on one skill, plugin, preset or site reads no row of any other skill.
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { sqliteStore } from "../../adapters/sqlite/store.js"
import { Store } from "../../core/ledger/store/port.js"
import { openLibrary } from "../support/library.js"
import { scratch, skillText } from "../support/scratch.js"
import { declared, json, kitFiles, preset, skillsNamed, zipOf } from "./samples.fixture.js"

const paste = (body: string) => ({ upload: { name: "stdin", bytes: Buffer.from(skillText("notes", body)) } })
const kit = (version: string) => ({ upload: { name: "kit.zip", bytes: zipOf(declared(kitFiles, { version })) } })

const steps: ReadonlyArray<readonly [operation: string, input: object]> = [
  ["add", paste("First.")],
  ["add", { ...paste("Second."), dryRun: true }],
  ["add", { ...paste("Second."), onConflict: "rename" }],
  ["add", { ...paste("Third."), onConflict: "overwrite" }],
  ["add", kit("1")],
  ["add", { ...kit("2"), upgrade: true }],
  ["create", { text: skillText("mine") }],
  ["edit", { name: "mine", text: skillText("ours") }],
  ["copy", { name: "triage", to: "copied" }],
  ["show", { name: "ours" }],
  ["showFile", { name: "ours", path: "SKILL.md" }],
  ["export", { name: "desk-kit:triage" }],
  ["remove", { name: "ours" }],
  ["pluginList", {}],
  ["pluginShow", { id: "desk-kit" }],
  ["pluginDisable", { id: "desk-kit" }],
  ["pluginEnable", { id: "desk-kit" }],
  ["presetCopy", { id: "desk-kit:review" }],
  ["presetEdit", { id: "review", text: json({ ...preset, name: "Mine" }) }],
  ["presetShow", { id: "review" }],
  ["presetList", {}],
  ["presetRemove", { id: "review" }],
  ["siteAdd", { pattern: "shop.test", prompt: "Ask first." }],
  ["siteCopy", { id: "*.tracker.test" }],
  ["siteList", {}],
  ["siteRemove", { id: "shop.test" }],
  ["pluginRemove", { id: "desk-kit" }],
]

it("reads only its own rows", async () => {
  const file = join(scratch(), "library.db")
  const source = scratch(skillsNamed("unrelated-a", "unrelated-b"))
  const first = await openLibrary({ store: sqliteStore(file) })
  await first.add({ source, all: true })
  await first.show({ name: "unrelated-a" })

  const read: Array<string> = []
  const watched = Effect.map(Store, (port) => ({
    ...port,
    read: (streams, ranges) =>
      Effect.tap(port.read(streams, ranges), ({ rows }) => read.push(...rows.map(({ key, value }) => key + value))),
  }))
  const library = await openLibrary({ store: Layer.provide(Layer.effect(Store, watched), sqliteStore(file)) })
  const unrelated = () => read.filter((row) => row.includes("unrelated"))
  for (const [operation, input] of steps) {
    await library[operation](input)
    expect(unrelated(), operation).toEqual([])
  }
  await library.list()
  expect(unrelated()).not.toEqual([])
})
