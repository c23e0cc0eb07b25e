import { bin, newUser } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"

const ROUNDS = 7
const LIMIT = 1.25

/** A user with this many skills in the library, and all or one of them linked into their own folder. */
const userWith = (size: number, linkAll: boolean) => {
  const { cwd, env } = newUser()
  const run = (...words: ReadonlyArray<string>) => timeProcess(process.execPath, [bin, ...words], { cwd, env })
  for (let first = 0; first < size; first += 1000) {
    const names = Array.from({ length: Math.min(1000, size - first) }, (_, n) => `skill-${first + n}`)
    run("add", scratch(Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)]))), "--all")
  }
  run("link", linkAll ? "--all" : "skill-0", "-g", "-a", "claude-code")
  return run
}

const pairs = {
  "`link -g` and `unlink -g`": ["link skill-1 -g -a cursor", "unlink skill-1 -g -a cursor"],
  "`link` and `unlink` in a project": ["link skill-1 -a cursor", "unlink skill-1"],
  "`disable` and `enable` of a linked skill": ["disable skill-0", "enable skill-0"],
}

const benchmark: Benchmark = async () => {
  const small = userWith(10, false)
  const large = { "20,000 skills": userWith(20_000, false), "1,000 linked": userWith(1000, true) }
  return Object.entries(large).flatMap(([size, user]) =>
    Object.entries(pairs).map(([work, lines]) => {
      const on = (run: typeof user) => () => lines.reduce((time, line) => time + run(...line.split(" ")), 0)
      const { few, many } = race(ROUNDS, { few: on(small), many: on(user) })
      return {
        work: `${work}, with ${size}`,
        measured: `${ms(many)}, ${(many / few).toFixed(2)} of their time with 10 skills`,
        target: `at most ${LIMIT}`,
        met: many / few <= LIMIT,
      }
    }),
  )
}

export default benchmark
