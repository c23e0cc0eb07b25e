import { readdirSync } from "node:fs"
import { join } from "node:path"
import { bin, newUser } from "../support/cli.js"
import { scratch } from "../support/scratch.js"
import type { Benchmark, Result } from "./benchmark.js"
import { ms, profileNode, race, timeProcess } from "./measure.js"
import { type RealSource, realSources, skillsFolder } from "./skills-folder.js"

const peers = process.env.SKILLBOOK_TEST_PEERS
const openskills = peers && join(peers, "node_modules/openskills/dist/cli.js")

const node = (args: ReadonlyArray<string>, { cwd, env } = newUser()) =>
  timeProcess(process.execPath, args, { cwd, env })
const adding = (source: string) => [bin, "add", source, "--all", "--scripts", "keep"]

const within = (work: string, ours: number, theirs: number, ratio: number, rival: string): Result => ({
  work,
  measured: `${ms(ours)}; ${rival} ${ms(theirs)}; ratio ${(ours / theirs).toFixed(2)}`,
  target: `at most ${ratio}`,
  met: ours <= theirs * ratio,
})

const besideOpenskills = (script: string, { name, folder, size }: RealSource): ReadonlyArray<Result> => {
  const [ours, theirs] = [newUser(), newUser()]
  const installing = [script, "install", folder, "-y"]
  // The first run of each command also fills its code cache.
  node(adding(folder), ours)
  node(installing, theirs)
  const copied = readdirSync(join(theirs.cwd, ".claude/skills")).length
  if (copied !== size) throw new Error(`openskills installed ${copied} of ${size} skills`)
  const list = race(21, {
    ours: () => node([bin, "list"], ours),
    theirs: () => node([script, "list"], theirs),
    bare: () => node(["-e", "0"], ours),
  })
  const add = race(7, {
    ours: () => node(adding(folder)),
    theirs: () => node(installing),
    floor: () => timeProcess("cp", ["-r", folder, scratch()]),
  })
  return [
    within(`\`list\`, ${name}`, list.ours, list.theirs, 0.35, "openskills"),
    {
      work: `\`list\`, ${name}`,
      measured: `${ms(list.ours - list.bare)} more than \`node -e 0\``,
      target: "at most 50 ms",
      met: list.ours - list.bare <= 50,
    },
    within(`\`add\`, ${name}`, add.ours, add.theirs, 0.75, `\`cp -r\` ${ms(add.floor)}; openskills`),
  ]
}

const tenTimesTheSkills = (): ReadonlyArray<Result> => {
  const [thousand, tenThousand] = [skillsFolder(1000), skillsFolder(10_000)]
  const [user, collector] = [newUser(), newUser()]
  const { megabytes } = profileNode(adding(thousand), user)
  node(adding(tenThousand), collector)
  const list = race(11, { few: () => node([bin, "list"], user), many: () => node([bin, "list"], collector) })
  const add = race(3, { few: () => node(adding(thousand)), many: () => node(adding(tenThousand)) })
  return [
    {
      work: "`add`, 1,000 skills",
      measured: `${megabytes.toFixed(0)} MB`,
      target: "under 150 MB",
      met: megabytes < 150,
    },
    within("`list`, 10,000 skills", list.many, list.few, 12, "1,000 skills"),
    within("`add`, 10,000 skills", add.many, add.few, 12, "1,000 skills"),
  ]
}

const benchmark: Benchmark = async () => [
  ...(openskills
    ? realSources().flatMap((source) => besideOpenskills(openskills, source))
    : [{ work: "`list` and `add`", measured: "needs SKILLBOOK_TEST_PEERS", target: "beside openskills", met: null }]),
  ...tenTimesTheSkills(),
]

export default benchmark
