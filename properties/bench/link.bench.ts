import { readdirSync, rmSync } from "node:fs"
import { join } from "node:path"
import { setTimeout } from "node:timers/promises"
import { bin, newUser } from "../support/cli.js"
import { skillsCli } from "../support/folders.js"
import type { Benchmark, Result } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"
import { type RealSource, realSources } from "./skills-folder.js"

/** They read three different folders, so Skillbook writes three copies where its rival writes one and two symlinks. */
const agents = ["claude-code", "codex", "windsurf"]

const adding = ({ folder }: RealSource) => [bin, "add", folder, "--all", "--scripts", "keep"]

const timeInProject = (node: string, args: ReadonlyArray<string>, size: number, { cwd, env } = newUser()) => {
  const time = timeProcess(node, [...args, "-a", ...agents, "-y"], { cwd, env })
  for (const folder of [".claude", ".agents", ".windsurf"]) {
    const found = readdirSync(join(cwd, folder, "skills")).length
    if (found !== size) throw new Error(`${args[0]} put ${found} of ${size} skills in ${folder}`)
  }
  return time
}

const addAndLink = (source: RealSource): Result => {
  const [work, target] = [`\`add\` and link for three agents, ${source.name}`, "at most 0.1 of skills@1.7.4"]
  const peer = skillsCli
  if (!peer) return { work, measured: "needs SKILLBOOK_TEST_PEERS and SKILLBOOK_TEST_NODE22", target, met: null }
  const { ours, theirs } = race(3, {
    ours: () => timeInProject(process.execPath, adding(source), source.size),
    theirs: () => timeInProject(peer.node, [peer.script, "add", source.folder, "-s", "*", "--full-depth"], source.size),
  })
  const measured = `${ms(ours)} against ${ms(theirs)}: ${(ours / theirs).toFixed(3)}`
  return { work, measured, target, met: ours <= theirs / 10 }
}

const status = async (source: RealSource): Promise<Result> => {
  const user = newUser()
  timeInProject(process.execPath, adding(source), source.size, user)
  // The times of files that were just written are not trusted.
  await setTimeout(2100)
  const run = () => timeProcess(process.execPath, [bin, "status"], user)
  const { reading, trusting } = race(7, {
    reading: () => {
      rmSync(join(user.home, ".skillbook/folders/checked"), { recursive: true, force: true })
      return run()
    },
    trusting: run,
  })
  return {
    work: `\`status\`, linked for three agents, ${source.name}`,
    measured: `${ms(trusting)}; reading every file ${ms(reading)}; ratio ${(trusting / reading).toFixed(2)}`,
    target: "at most 0.25",
    met: trusting <= reading / 4,
  }
}

const benchmark: Benchmark = async () => {
  const results: Array<Result> = []
  for (const source of realSources()) results.push(addAndLink(source), await status(source))
  return results
}

export default benchmark
