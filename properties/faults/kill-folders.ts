import assert from "node:assert/strict"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { holds, newMachine, publish, skillFiles } from "../folders/machine.js"
import { read, write } from "../support/folders.js"
import { scratch } from "../support/scratch.js"
import { chance } from "./chance.js"

const NAMES = ["alpha", "beta"]

/** Each machine is checked and then left, so that a round costs the same however long the run is. */
const KILLS_ON_A_MACHINE = 20

/** Each command, with about how many writes to files it makes. */
const commands: ReadonlyArray<readonly [line: string, writes: number]> = [
  ["update -y", 30],
  ["update -y", 30],
  ["link alpha beta -a claude-code codex --force", 14],
  ["link alpha beta -a claude-code -g --force", 8],
  ["unlink alpha --force", 6],
  ["disable beta", 4],
  ["enable beta", 4],
  ["undo", 8],
]

const killOn = async (number: number, kills: number, figures: Record<string, number>) => {
  const [machine, source] = [newMachine(), scratch()]
  for (const name of NAMES) publish(source, name, 0)
  await machine.must("add", { source, all: true })
  for (const global of [false, true]) await machine.must("link", { names: NAMES, agents: ["claude-code"], global })
  // On half of the machines nobody edits, so `status` must finish every write there, and take none for an edit.
  const isEdited = number % 2 === 0

  const losingNothing = async <A>(what: string, work: () => Promise<A>) => {
    const before = skillFiles(machine.folders())
    const result = await work()
    const after = new Map(skillFiles(machine.folders()))
    for (const [path, text] of before) {
      assert(after.get(path) === text || (await holds(machine, text)), `${what} lost ${path} on machine ${number}`)
    }
    return result
  }

  for (let round = 1, goal = figures.kills + kills; figures.kills < goal; round++) {
    const draw = (limit: number, what: string) => chance(limit, "folders", number, round, what)
    const folder = join(draw(2, "scope") ? machine.home : machine.project, ".claude/skills", NAMES[draw(2, "name")])
    if (isEdited && existsSync(join(folder, "a.md"))) {
      write(folder, "a.md", read(folder, "a.md").replace("start", `start ${round}`))
      figures.edits++
    }
    const [line, writes] = commands[draw(commands.length, "command")]
    if (line.startsWith("update")) for (const name of NAMES) publish(source, name, round)
    if (await losingNothing(line, () => machine.kill(line.split(" "), 1 + draw(writes, "moment")))) figures.kills++
    if (draw(2, "status")) continue
    const { copies } = await losingNothing(`status after ${line}`, () => machine.must("status"))
    const wrong = copies.filter(({ state }) => !isEdited && ["pending", "edited", "missing"].includes(state))
    assert.deepEqual(wrong, [], `status after ${line}, in round ${round} on machine ${number}`)
  }
  const { ok, events } = await machine.must("verify")
  assert(ok, `verify failed on machine ${number}`)
  figures.events += events
}

/** Commands that write agents' folders are killed before any of their writes, with edits by hand in between. */
export const killFolderWrites = async (size: number) => {
  const figures = { kills: 0, edits: 0, events: 0 }
  for (let number = 0; figures.kills < size; number++) {
    await killOn(number, Math.min(KILLS_ON_A_MACHINE, size - figures.kills), figures)
  }
  return figures
}
