import { createHash } from "node:crypto"
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Logger from "effect/Logger"
import fc from "fast-check"
import { expect, it, vi } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { Store } from "../../core/ledger/store/port.js"
import { read, replaceIn, snapshot, write } from "../support/folders.js"
import { seed } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"

/** How many more writes succeed. After the last, none does, tidying up included, as when a process is killed. */
const life = vi.hoisted(() => ({ left: Number.POSITIVE_INFINITY }))

vi.mock("node:fs", async (original) => {
  const fs = await original()
  const mortal =
    (name) =>
    (...args) => {
      if (life.left-- <= 0) throw new Error("killed")
      return fs[name](...args)
    }
  const writes = ["mkdirSync", "renameSync", "rmSync", "rmdirSync", "symlinkSync", "unlinkSync", "writeFileSync"]
  return { ...fs, ...Object.fromEntries(writes.map((name) => [name, mortal(name)])) }
})

const body = "one\n\ntwo\n\nthree"

const newWorld = async () => {
  const computer = newComputer()
  const source = scratch({
    "notes/SKILL.md": skillText("notes", body),
    "notes/refs/a.md": body,
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/SHARED.md": body,
    "kit/skills/brief/SKILL.md": skillText("brief", `See [this](../../SHARED.md).\n\n${body}`),
    "kit/skills/brief/refs/a.md": body,
  })
  await computer.must("add", { source, all: true })
  const quiet = Logger.remove(Logger.defaultLogger)
  /** Gives whether it ran to its end. */
  const run = async (name, input, writes = Number.POSITIVE_INFINITY) => {
    life.left = writes
    try {
      await Effect.runPromise(Effect.either(Effect.provide(computer.provided(computer.workOf(name, input)), quiet)))
      return life.left >= 0
    } finally {
      life.left = Number.POSITIVE_INFINITY
    }
  }
  const inLedger = (text) => {
    const digest = `sha256:${createHash("sha256").update(text).digest("hex")}`
    return Effect.runPromise(computer.provided(Effect.flatMap(Store, (store) => store.blobs([digest])))).then(
      (found) => found.size > 0,
    )
  }
  return { ...computer, source, run, inLedger, outside: scratch({ "SKILL.md": "not ours", "a.md": "not ours" }) }
}

const name = fc.constantFrom("notes", "brief")
const agents = fc.subarray(["claude-code", "codex", "cursor"], { minLength: 1 })
const [global, force] = [fc.boolean(), fc.boolean()]
const names = fc.constantFrom(["notes"], ["brief"], ["kit:brief"])
const command = (op, input = {}) =>
  fc.record({
    op: fc.constant(op),
    input: fc.record(input),
    writes: fc.option(fc.nat(30), { nil: undefined, freq: 2 }),
  })
const hand = (act, paths, places = ["notes", "brief"]) =>
  fc.record({
    act: fc.constant(act),
    root: fc.constantFrom("project", "home"),
    folder: fc.constantFrom(".claude", ".agents"),
    name: fc.constantFrom(...places),
    path: fc.constantFrom(...paths),
  })

const step = fc.oneof(
  { weight: 3, arbitrary: command("link", { names, agents, global, force, flat: fc.boolean() }) },
  { weight: 2, arbitrary: command("unlink", { names, agents, global, force }) },
  {
    weight: 2,
    arbitrary: command("update", { yes: fc.constant(true), resolve: fc.constantFrom(undefined, "mine", "theirs") }),
  },
  { weight: 3, arbitrary: command("undo") },
  command("install", { force }),
  command("adopt", { global }),
  fc.constantFrom("disable", "enable", "remove").chain((op) => command(op, { name })),
  command("edit", { name: fc.constant("notes"), text: fc.nat(9).map((n) => skillText("notes", `${body} ${n}`)) }),
  { weight: 6, arbitrary: hand("write", ["SKILL.md", "refs/a.md", "new.md"]) },
  // In a plugin's own folder, and in the files that are generated or moved for an agent.
  {
    weight: 4,
    arbitrary: hand("write", ["skills/brief/SKILL.md", ".claude-plugin/plugin.json", "SHARED.md"], ["kit"]),
  },
  { weight: 2, arbitrary: hand("write", ["plugin-files/SHARED.md", ".codex-plugin/plugin.json"], ["brief"]) },
  hand("delete", ["", "refs/a.md"]),
  { weight: 2, arbitrary: hand("symlink", ["", "refs", "SKILL.md"]) },
  { weight: 2, arbitrary: hand("publish", ["SKILL.md", "refs/a.md", "new.md"]) },
  hand("conflict", [""]),
)

/** What a person does by hand. Each text that they write is new, so that only saving it puts it in the ledger. */
const act = (world, { act, root, folder, name, path }, n) => {
  const edit = (base, file) =>
    write(base, file, `${existsSync(join(base, file)) ? read(base, file) : skillText(name)}${act} ${n}\n`)
  const [base, file] = [world[root], join(folder, "skills", name, path)]
  const full = join(base, file)
  const parts = file.split("/").map((_, depth, all) => join(base, ...all.slice(0, depth + 1)))
  const leadsAway = (part) =>
    lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink() &&
    (!existsSync(part) || realpathSync(part).startsWith(world.outside))
  if (act === "publish") return edit(join(world.source, name === "notes" ? "notes" : "kit/skills/brief"), path)
  if (act === "conflict") {
    if (!existsSync(join(world.project, "skillbook.lock"))) return
    const marked = read(world.project, "skillbook.lock").startsWith("<")
    return replaceIn(world.project, "skillbook.lock", marked ? "<<<<<<< HEAD\n" : "", marked ? "" : "<<<<<<< HEAD\n")
  }
  if (parts.some(leadsAway)) return
  if (act === "write") return edit(base, file)
  rmSync(full, { recursive: true, force: true })
  mkdirSync(dirname(full), { recursive: true })
  if (act === "symlink") symlinkSync(join(world.outside, path === "SKILL.md" ? path : ""), full)
}

it("never loses an edit, writes outside, or touches a lock in conflict", () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 24, size: "max" }), async (steps) => {
      const world = await newWorld()
      const outside = snapshot(world.outside)
      for (const global of [false, true])
        await world.run("link", { names: ["notes", "kit"], agents: ["claude-code"], global })
      await world.run("link", { names: ["kit"], agents: ["codex", "cursor"] })
      for (const [n, step] of steps.entries()) {
        if ("act" in step) {
          act(world, step, n)
          if (step.act !== "symlink") continue
          // By chance alone, the next write would seldom be aimed at it.
          const agents = [step.folder === ".claude" ? "claude-code" : "codex"]
          await world.run("link", { names: [step.name], agents, global: step.root === "home", force: n % 2 === 0 })
          expect(snapshot(world.outside)).toEqual(outside)
          continue
        }
        const before = [world.project, world.home].map((root) => [root, snapshot(root)])
        await world.run(step.op, { ...step.input }, step.writes)
        for (const [root, files] of before) {
          const after = snapshot(root)
          for (const [path, text] of Object.entries(files)) {
            if (path === "skillbook.lock" && text.startsWith("<")) expect(after[path]).toBe(text)
            if (after[path] === text || !/^write \d/m.test(text)) continue
            expect(await world.inLedger(text), `${step.op} lost ${path}`).toBe(true)
          }
        }
        expect(snapshot(world.outside)).toEqual(outside)
      }
    }),
    { seed, numRuns: 25 },
  ))

const both = { names: ["notes", "kit"], agents: ["claude-code"] }

const editAndPublish = async (world, global) => {
  await world.must("link", { ...both, global })
  replaceIn(global ? world.home : world.project, ".claude/skills/notes/SKILL.md", "one", "mine")
  replaceIn(world.source, "notes/SKILL.md", "three", "theirs")
  rmSync(join(world.source, "notes/refs"), { recursive: true })
  write(world.source, "notes/refs", "now a file")
  write(world.source, "kit/skills/fresh/SKILL.md", skillText("fresh"))
}

it.each([
  ["link", both, async () => {}],
  ["link", { ...both, global: true }, async () => {}],
  ["update", { yes: true }, (world) => editAndPublish(world, false)],
  ["update", { yes: true, global: true }, (world) => editAndPublish(world, true)],
  ["disable", { name: "brief" }, (world) => world.must("link", { ...both, global: true })],
  ["undo", {}, (world) => world.must("link", both)],
])("completes or rolls back %s %j, when it is killed part way", async (op, input, prepare) => {
  const folders = ({ project, home, source }) =>
    JSON.stringify([snapshot(project), snapshot(home)]).replaceAll(source, "")
  const whole = await newWorld()
  await prepare(whole)
  const before = folders(whole)
  await whole.must(op, input)
  const after = folders(whole)
  expect(after).not.toBe(before)

  // Three seeds in a row cover every write between them.
  for (let writes = seed % 3, finished = false; !finished; writes += 3) {
    const world = await newWorld()
    await prepare(world)
    const { length } = await world.must("log", { limit: 0 })
    finished = await world.run(op, input, writes)
    const committed = (await world.must("log", { limit: 0 })).length > length
    expect((await world.must("status")).warnings, `after ${writes} writes`).toEqual([])
    expect(folders(world), `after ${writes} writes`).toBe(committed ? after : before)
  }
})
