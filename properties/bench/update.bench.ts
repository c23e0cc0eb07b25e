import { appendFileSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { bin, newUser } from "../support/cli.js"
import type { Benchmark } from "./benchmark.js"
import { ms, profileNode, race, timeProcess } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const [FEW, MANY] = [1000, 10_000]

const libraryOf = async (size: number) => {
  const [source, { cwd, env, json }] = [skillsFolder(size), newUser()]
  await json(["add", source, "--all"])
  const names = readdirSync(join(source, "skills"))
  const change = (name: string) => appendFileSync(join(source, "skills", name, "SKILL.md"), "\nOne more line.\n")
  const update = (...args: ReadonlyArray<string>) => [bin, "update", ...args, "--yes", "--json"]

  names.forEach(change)
  const all = profileNode(update(), { cwd, env })
  const { current } = await json(["outdated"])
  if (current.length !== size) throw new Error(`update brought ${current.length} of ${size} skills up to date`)
  const one = () => {
    change(names[0])
    return timeProcess(process.execPath, update(names[0]), { cwd, env })
  }
  return { all, one }
}

const benchmark: Benchmark = async () => {
  const [small, large] = [await libraryOf(FEW), await libraryOf(MANY)]
  const growth = large.all.time / small.all.time
  const { few, many } = race(5, { few: small.one, many: large.one })
  return [
    {
      work: "update 10,000 skills that have all changed",
      measured: `${ms(large.all.time)} and ${large.all.megabytes.toFixed(0)} MB, against ${ms(small.all.time)} for 1,000: ${growth.toFixed(1)}`,
      target: "at most 12 times as long as 1,000",
      met: growth <= 12,
    },
    {
      work: "update one skill of 10,000",
      measured: `${ms(many)} against ${ms(few)} for one of 1,000: ${(many / few).toFixed(2)}`,
      target: "at most 1.25 times",
      met: many <= few * 1.25,
    },
  ]
}

export default benchmark
