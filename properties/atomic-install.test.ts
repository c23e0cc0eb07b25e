// A refused, failed or killed install leaves events, blobs and rows exactly as they were.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { statSync } from "node:fs"
import { join } from "node:path"
import { setImmediate } from "node:timers/promises"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { sqliteStore } from "../adapters/sqlite/store.js"
import { Failed } from "../core/kernel/errors.js"
import { Store } from "../core/ledger/store/port.js"
import { openSkillbook } from "../hosts/embed/node.js"
import { declared, ecosystem, type Files, kitFiles, skillsNamed, under, zipOf } from "./install/samples.fixture.js"
import { bin, newUser } from "./support/cli.js"
import { seed } from "./support/needs.js"
import { scratch, skillText } from "./support/scratch.js"
import { stores } from "./support/stores.js"

const everything = { limit: 100_000 }
const contentOf = (store: Layer.Layer<Store, unknown>) =>
  Effect.runPromise(
    Effect.provide(
      Effect.flatMap(Store, (port) =>
        Effect.all({ events: port.events(everything), rows: port.rows(everything), blobs: port.blobSizes(everything) }),
      ),
      store,
    ),
  )

/** Sound skills and plugins, all of which come before the faulty part in path order. */
const sound = fc
  .uniqueArray(fc.tuple(fc.constantFrom("a", "b", "c", "d", "e"), fc.boolean(), fc.nat()), {
    selector: ([name]) => name,
    minLength: 1,
  })
  .map((parts) =>
    parts.map(([name, isPlugin, body]) => {
      const skill = { [`skills/${name}/SKILL.md`]: skillText(name, `Step ${body}.`) }
      return under(name, isPlugin ? ecosystem(`plugin-${name}`, skill) : skill)
    }),
  )
  .map((parts): Files => Object.assign({}, ...parts))

const faults: ReadonlyArray<{ code: string; files: Files; input?: object; cut?: number; failing?: boolean }> = [
  { code: "name-taken", files: skillsNamed("held") },
  { code: "name-taken", files: ecosystem("late", skillsNamed("triage")), input: { onConflict: "overwrite" } },
  { code: "name-taken", files: declared(kitFiles, { version: "2" }) },
  { code: "needs-script-consent", files: { ...skillsNamed("late"), "skills/late/run.sh": "" } },
  { code: "needs-selection", files: skillsNamed("late"), input: { all: false } },
  { code: "invalid-skill", files: { "late/SKILL.md": "No frontmatter" }, input: { skills: ["late"] } },
  {
    code: "invalid-plugin",
    files: { ...declared(kitFiles, { id: "late" }), "stray.md": "" },
    input: { plugins: ["late"] },
  },
  { code: "invalid-archive", files: skillsNamed("late"), cut: 30 },
  { code: "store-full", files: skillsNamed("late"), failing: true },
]

describe.each(stores)("on $name", ({ make }) => {
  it("an install that does not go through changes nothing", async () => {
    const store = await make()
    const full = new Failed({ code: "store-full", message: "The disk is full." })
    const failing = Layer.provide(
      Layer.effect(
        Store,
        Effect.map(Store, (port) => ({ ...port, commit: () => Effect.fail(full) })),
      ),
      store,
    )
    const [library, failingLibrary] = [await openSkillbook({ store }), await openSkillbook({ store: failing })]
    await library.add({ source: scratch({ ...under("kit", declared()), ...skillsNamed("held") }), all: true })
    const before = await contentOf(store)
    expect(before.events).toHaveLength(2)

    const refused = fc.asyncProperty(sound, fc.constantFrom(...faults), async (files, fault) => {
      const bytes = zipOf(under("top", { ...files, ...under("z", fault.files) }))
      const upload = { name: "new.zip", bytes: bytes.subarray(0, bytes.length - (fault.cut ?? 0)) }
      const adding = (fault.failing ? failingLibrary : library).add({ upload, all: true, ...fault.input })
      await expect(adding).rejects.toMatchObject({ code: fault.code })
      expect(await contentOf(store)).toEqual(before)
    })
    await fc
      .assert(refused, { seed, numRuns: 40 })
      .finally(() => Promise.all([library.close(), failingLibrary.close()]))
  })
})

it("an install killed while it writes is stored whole or not at all", async () => {
  const names = Array.from({ length: 60 }, (_, n) => `skill-${n}`)
  const source = scratch(
    Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name, name.repeat(40_000))])),
  )
  const user = newUser()
  const outcomes = []
  for (const written of fc.sample(fc.integer({ min: 2 ** 16, max: 2 ** 21 }), { seed, numRuns: 3 })) {
    const file = join(scratch(), "library.db")
    const library = await openSkillbook({ store: sqliteStore(file) })
    await library.add({ source: scratch(declared()) })
    await library.close()
    const before = await contentOf(sqliteStore(file))

    const child = spawn(process.execPath, [bin, "--store", file, "add", source, "--all"], {
      env: user.env,
      stdio: "ignore",
    })
    const ended = once(child, "exit")
    const logSize = () => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0
    while (child.exitCode === null && logSize() < written) await setImmediate()
    child.kill("SIGKILL")
    await ended

    const after = await contentOf(sqliteStore(file))
    if (after.events.length === before.events.length) expect(after).toEqual(before)
    else expect(after.events).toHaveLength(before.events.length + names.length)
    expect(await user.json(["--store", file, "verify"])).toMatchObject({ ok: true })
    outcomes.push(child.signalCode)
  }
  expect(outcomes).toContain("SIGKILL")
})
