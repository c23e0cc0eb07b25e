import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { memoryStore } from "../../adapters/memory/store.js"
import { Store } from "../../core/ledger/store/port.js"
import { scratch, skillText } from "../support/scratch.js"

/** How many rows, events and blobs each command reads, with this many skills linked for the user. */
const readsWith = async (size) => {
  let reads = 0
  const counted =
    (work, sizeOf) =>
    (...args) =>
      Effect.tap(work(...args), (found) => {
        reads += sizeOf(found)
      })
  const store = Layer.map(memoryStore(), (context) => {
    const port = Context.get(context, Store)
    return Context.make(Store, {
      ...port,
      read: counted(port.read, ({ rows }) => rows.length),
      events: counted(port.events, ({ length }) => length),
      eventsByStream: counted(port.eventsByStream, ({ length }) => length),
      blobs: counted(port.blobs, ({ size }) => size),
    })
  })
  const { must } = newComputer(store)
  const names = Array.from({ length: size }, (_, n) => `skill-${n}-x`)
  const source = scratch(Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)])))
  await must("addTo", { source, all: true, agents: ["claude-code"], global: true })
  const one = { names: [names[0]], agents: ["cursor"] }
  const counts = []
  for (const [operation, input] of [
    ["link", { ...one, global: true }],
    ["link", one],
    ["disable", { name: names[0] }],
    ["unlink", one],
    ["unlink", { ...one, global: true }],
  ]) {
    reads = 0
    await must(operation, input)
    counts.push(reads)
  }
  return counts
}

it("reads as much to link, disable and unlink one skill among 200 linked as among 5", async () => {
  const few = await readsWith(5)
  expect(Math.min(...few)).toBeGreaterThan(0)
  expect(await readsWith(200)).toEqual(few)
})
