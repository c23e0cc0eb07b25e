import { existsSync } from "node:fs"
import { join } from "node:path"
import fc from "fast-check"
import { expect, it } from "vitest"
import { read, write } from "../support/folders.js"
import { seed } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { holds, newMachine, publish, skillFiles } from "./machine.js"

const NAMES = ["alpha", "beta"]
const name = fc.constantFrom(...NAMES)
const flag = fc.boolean()
const step = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields })
const killAt = fc
  .option(fc.integer({ min: 1, max: 7 }), { nil: undefined, freq: 3 })
  .map((at) => (at % 2 ? at : undefined))

const steps = fc.array(
  fc.oneof(
    { weight: 2, arbitrary: step("link", { name, global: flag, force: flag, killAt }) },
    step("unlink", { name, global: flag, force: flag, killAt }),
    { weight: 3, arbitrary: step("update", { name, killAt }) },
    { weight: 2, arbitrary: step("undo", { killAt }) },
    step("install", { force: flag }),
    step("adopt", { global: flag }),
    fc.constantFrom("disable", "enable", "remove").chain((kind) => step(kind, { name, killAt })),
    {
      weight: 3,
      arbitrary: step("edit by hand", { name, global: flag, path: fc.constantFrom("SKILL.md", "a.md", "new.md") }),
    },
    step("backup"),
    { weight: 2, arbitrary: step("restore", { which: fc.nat() }) },
    step("trial copy", { which: fc.nat(), name }),
    { weight: 2, arbitrary: step("status") },
  ),
  { minLength: 14, maxLength: 18, size: "max" },
)

const inputOf = ({ kind, name, global, force }) =>
  ({
    link: { names: [name], agents: ["claude-code"], global, force },
    unlink: { names: [name], global, force },
    update: { yes: true },
    install: { force },
    adopt: { global },
    undo: {},
  })[kind] ?? { name }

const wordsOf = ({ kind, name, global, force }) => [
  kind,
  ...(kind === "update" ? ["-y"] : name ? [name] : []),
  ...(kind === "link" ? ["-a", "claude-code"] : []),
  ...(global ? ["-g"] : []),
  ...(force ? ["--force"] : []),
]

const run = async (sequence) => {
  const machine = newMachine()
  const source = scratch()
  for (const name of NAMES) publish(source, name, 0)
  await machine.must("add", { source, all: true })
  const backups = [await machine.must("backup")]
  for (const global of [false, true]) await machine.must("link", { names: NAMES, agents: ["claude-code"], global })
  backups.push(await machine.must("backup"))

  /** What may make a folder differ from the library: a hand edit, another library's work, or an unfinished write. */
  const model = { edited: new Set(), diverged: false, unfinished: false }
  const copyOf = (global, name) => `${global ? "user" : "project"} ${name}`

  for (const [n, one] of sequence.entries()) {
    const { kind, name, global } = one
    const folder = name && join(global ? machine.home : machine.project, ".claude/skills", name)
    const before = machine.folders()
    let library = machine

    if (kind === "edit by hand") {
      const old = existsSync(join(folder, one.path)) ? read(folder, one.path) : skillText(name, "start")
      write(folder, one.path, old.replace("start", `start ${n}`))
      model.edited.add(copyOf(global, name))
      continue
    }
    if (kind === "backup") backups.push(await machine.must("backup"))
    else if (kind === "restore") {
      await machine.restore(backups[one.which % backups.length])
      model.diverged = true
      await machine.must("status")
      if (!model.unfinished) expect(machine.folders(), "a restore wrote to folders").toEqual(before)
    } else if (kind === "trial copy") {
      library = await machine.trialCopy(backups[one.which % backups.length])
      await library.must("status")
      if (!model.unfinished) expect(machine.folders(), "status in a copy wrote to folders").toEqual(before)
      await library.call("remove", { name })
      model.diverged = true
    } else if (kind === "status") {
      const { copies } = await machine.must("status")
      if (!model.unfinished) expect(machine.folders(), "status wrote to folders").toEqual(before)
      const untouched = copies.filter(({ scope, name }) => !model.diverged && !model.edited.has(`${scope} ${name}`))
      for (const { state } of untouched) expect(["ok", "disabled", "still-pinned"]).toContain(state)
      model.unfinished = copies.some(({ state }) => state === "pending")
    } else {
      if (kind === "update") publish(source, name, n + 1)
      // Adopting moves an edit into the library, from where undo and link can take it to the other copy.
      if (kind === "adopt" && model.edited.size > 0) model.diverged = true
      if (one.killAt) model.unfinished = (await machine.kill(wordsOf(one), one.killAt)) || model.unfinished
      else {
        const result = await machine.call(kind, inputOf(one))
        const isPinned = () => (machine.folders().project["skillbook.lock"] ?? "").includes(`"name": "${name}"`)
        if (result.linked && !result.warnings.some(({ code }) => code === "disabled"))
          expect([existsSync(join(folder, "SKILL.md")), global || isPinned()], "link wrote nothing").toEqual([
            true,
            true,
          ])
        if (result.unlinked && !global) expect(isPinned(), "unlink wrote nothing").toBe(false)
      }
    }

    const after = new Map(skillFiles(machine.folders()))
    for (const [path, text] of skillFiles(before)) {
      if (after.get(path) !== text) expect(await holds(library, text), `${kind} lost ${path}`).toBe(true)
    }
  }
  expect((await machine.must("verify")).ok).toBe(true)
}

it("keeps every byte of agents' folders through commands, edits, kills and restores in any order", () =>
  fc.assert(fc.asyncProperty(steps, run), {
    seed,
    numRuns: Number(process.env.SKILLBOOK_RUNS ?? 8),
    endOnFailure: true,
  }))
