import { bin, newUser } from "../support/cli.js"
import type { Benchmark } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const benchmark: Benchmark = async () => {
  const source = skillsFolder(1000)
  const time = (...args: ReadonlyArray<string>) => {
    const { cwd, env } = newUser()
    return timeProcess(process.execPath, [bin, ...args], { cwd, env })
  }
  const { inspect, add } = race(3, { inspect: () => time("inspect", source), add: () => time("add", source, "--all") })
  return [
    {
      work: "inspect 1,000 skills",
      measured: `${ms(inspect)}, which is ${(inspect / add).toFixed(2)} of adding them`,
      target: "at most 2 s",
      met: inspect <= 2000,
    },
  ]
}

export default benchmark
