import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { memoryStore } from "../adapters/memory/store.js"
import { Store } from "../core/ledger/store/port.js"
import { openSkillbook } from "../hosts/embed/node.js"
import { openLibrary } from "./support/library.js"
import { seed } from "./support/needs.js"
import { scratch, skillText } from "./support/scratch.js"
import { stores } from "./support/stores.js"
import { auditThreads, eventsIn } from "./support/thread-audit.js"

const plugin = scratch({
  ".claude-plugin/plugin.json": '{"name": "kit"}',
  "skills/packed/SKILL.md": skillText("packed"),
})
const name = fc.constantFrom("own", "packed")
const thread = fc.constantFrom("a", "b")
const call = (method, input, weight = 1) => ({ weight, arbitrary: fc.tuple(fc.constant(method), fc.record(input)) })

const calls = fc.oneof(
  call("load", { name, thread }, 8),
  call("load", { name, thread, reload: fc.constant(true) }),
  call("index", { thread }, 2),
  call("command", { line: name, thread }),
  call("threadReset", { thread }),
  call("threadFork", { thread, to: thread }),
  call("disable", { name }, 2),
  call("enable", { name }, 2),
  call("pluginDisable", { id: fc.constant("kit") }),
  call("pluginEnable", { id: fc.constant("kit") }),
  call("edit", {
    name: fc.constant("own"),
    text: fc.constantFrom("One.", "Two.").map((body) => skillText("own", body)),
  }),
)

/** Only a refusal that the race can explain is an answer. */
const attempt = (book, [method, input]) =>
  book[method](input).catch((error) => {
    if (!["disabled", "not-found", "name-taken"].includes(error.code)) throw error
  })

/** The same store, but each read and commit waits its turn, in an order that the property chooses and shrinks. */
const scheduled = (store, turn) =>
  Layer.effect(
    Store,
    Effect.map(Store, (real) => ({
      ...real,
      read: (...args) => Effect.zipRight(Effect.promise(turn), real.read(...args)),
      commit: (commit) => Effect.zipRight(Effect.promise(turn), real.commit(commit)),
    })),
  ).pipe(Layer.provide(store))

const stocked = async (store) => {
  const book = await openSkillbook({ store })
  await book.create({ text: skillText("own") })
  await book.add({ source: plugin })
  return book
}

describe("a thread gets each version once, and nothing that is disabled", () => {
  it("in any interleaving of racing calls", async () => {
    const property = fc.asyncProperty(
      fc.scheduler(),
      fc.array(calls, { minLength: 6, maxLength: 14 }),
      async (order, racing) => {
        const store = memoryStore()
        const book = await stocked(store)
        const turns = scheduled(store, () => order.schedule(Promise.resolve()))
        const rivals = [await openSkillbook({ store: turns }), await openSkillbook({ store: turns })]
        const answers = await order.waitFor(Promise.all(racing.map((one, n) => attempt(rivals[n % 2], one))))
        const { loads, faults } = await auditThreads(await eventsIn(store), book)
        expect(faults).toEqual([])
        expect(answers.filter((answer) => answer?.status === "loaded")).toHaveLength(loads)
        await Promise.all([book, ...rivals].map((one) => one.close()))
      },
    )
    await fc.assert(property, { seed, numRuns: 60 })
  })

  it.each(stores)("on $name, from two connections", async ({ make }) => {
    const store = await make()
    await (await stocked(store)).close()
    const rivals = [await openLibrary({ store }), await openLibrary({ store })]
    const first = await Promise.all(
      Array.from({ length: 12 }, (_, n) => rivals[n % 2].load({ name: "own", thread: "a" })),
    )
    expect(first.filter(({ status }) => status === "loaded")).toHaveLength(1)
    for (const racing of fc.sample(fc.array(calls, { minLength: 8, maxLength: 8 }), { seed, numRuns: 10 }))
      await Promise.all(racing.map((one, n) => attempt(rivals[n % 2], one)))
    expect((await auditThreads(await eventsIn(store), rivals[0])).faults).toEqual([])
  })
})

it("replays exactly what was served, whatever changes afterwards", async () => {
  const removal = fc.constantFrom(["remove", { name: "own" }], ["pluginRemove", { id: "kit" }])
  const later = fc.oneof(
    { weight: 10, arbitrary: calls },
    { weight: 1, arbitrary: removal },
    call("threadFork", { thread, to: fc.constant("c") }, 2),
  )
  let replayed = 0
  const property = fc.asyncProperty(fc.array(later, { minLength: 10, maxLength: 30 }), async (steps) => {
    const book = await stocked(memoryStore())
    const served = new Map([
      ["a", []],
      ["b", []],
    ])
    for (const [method, input] of steps) {
      const answer = await attempt(book, [method, input])
      if (!answer || !input.thread || answer.status === "already-loaded") continue
      if (method === "threadFork") served.set(input.to, [...served.get(input.thread), ""])
      else served.get(input.thread).push(answer.text ?? answer.blocks?.[0].text ?? "")
    }
    for (const [id, texts] of served) {
      const replay = await attempt(book, ["threadShow", { thread: id }])
      replayed += texts.length
      expect(replay?.entries.map(({ text }) => text) ?? []).toEqual(texts)
    }
    await book.close()
  })
  await fc.assert(property, { seed, numRuns: 40 })
  expect(replayed).toBeGreaterThan(40)
})
