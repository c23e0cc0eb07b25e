import { join } from "node:path"
import { bin } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark, Result } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"

const SIZES = { small: 1000, large: 20_000 }
const PER_SOURCE = 1000
const ROUNDS = 9

const run = (store: string, ...words: ReadonlyArray<string>) =>
  timeProcess(process.execPath, [bin, "--store", store, ...words])

/** Skills of two files each. The first few have a second version. */
const libraryOf = (size: number) => {
  const store = join(scratch(), "library.sqlite")
  for (let first = 0; first < size; first += PER_SOURCE) {
    const files = Array.from({ length: PER_SOURCE }, (_, n) => `skill-${first + n}`).flatMap((name) => [
      [`skills/${name}/SKILL.md`, skillText(name)],
      [`skills/${name}/notes.md`, `Notes on ${name}.`],
    ])
    run(store, "add", scratch(Object.fromEntries(files)), "--all")
  }
  for (let n = 0; n < ROUNDS; n++) {
    const source = scratch({ "SKILL.md": skillText(`skill-${n}`, "Edited.") })
    run(store, "add", source, "--on-conflict", "overwrite")
  }
  return store
}

const benchmark: Benchmark = async () => {
  const stores = { small: libraryOf(SIZES.small), large: libraryOf(SIZES.large) }
  const compare = (work: string, words: (name: string) => ReadonlyArray<string>): Result => {
    const on = (store: string) => {
      let round = 0
      return () => run(store, ...words(`skill-${round++}`))
    }
    const { small, large } = race(ROUNDS, { small: on(stores.small), large: on(stores.large) })
    return {
      work: `\`${work}\` among 20,000 skills`,
      measured: `${ms(large)}, ${(large / small).toFixed(2)} of its time among 1,000`,
      target: "at most 1.25",
      met: large / small <= 1.25,
    }
  }
  return [
    compare("log NAME", (name) => ["log", name]),
    compare("diff NAME", (name) => ["diff", name]),
    compare("restore NAME", (name) => ["restore", name, "--to", "1000"]),
    compare("undo", () => ["undo"]),
    compare("purge NAME --dry-run", (name) => ["purge", name, "--dry-run"]),
    compare("purge NAME", (name) => ["purge", name, "--yes"]),
  ]
}

export default benchmark
