import { join } from "node:path"
import { openSkillbook } from "../../hosts/embed/node.js"
import { bin } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"

const SIZES = [1000, 20_000, 100_000]
const IN_A_SOURCE = 10_000
const ROUNDS = 15

const libraryOf = async (size: number) => {
  const store = join(scratch(), "library.db")
  const book = await openSkillbook({ store })
  for (let from = 0; from < size; from += IN_A_SOURCE) {
    const names = Array.from({ length: Math.min(IN_A_SOURCE, size) }, (_, n) => `skill-${from + n}`)
    await book.add({
      source: scratch(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillText(name)]))),
      all: true,
    })
  }
  await book.close()
  return store
}

const benchmark: Benchmark = async () => {
  const stores: Array<string> = []
  for (const size of SIZES) stores.push(await libraryOf(size))
  let n = 0
  const commands = {
    load: () => ["load", `skill-${n++}`, "--thread", "t"],
    show: () => ["show", `skill-${n++}`],
    disable: () => ["disable", `skill-${n++}`],
    undo: () => ["undo"],
  }
  return Object.entries(commands).map(([work, words]) => {
    const on = (store: string) => () => timeProcess(process.execPath, [bin, "--store", store, ...words()])
    const times = race(ROUNDS, Object.fromEntries(stores.map((store, at) => [SIZES[at], on(store)])))
    const [small, ...large] = SIZES.map((size) => times[size])
    return {
      work: `\`${work}\` among 20,000 and 100,000 skills`,
      measured: `${large.map((time) => (time / small).toFixed(2)).join(" and ")} of its ${ms(small)} among 1,000`,
      target: "at most 1.25",
      met: large.every((time) => time / small <= 1.25),
    }
  })
}

export default benchmark
