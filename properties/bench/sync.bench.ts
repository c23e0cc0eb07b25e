import { execFileSync } from "node:child_process"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { bin, newUser } from "../support/cli.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { ms, race, timeProcess } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const [FEW, MANY] = [100, 1000]

const timed = ({ cwd, env }: ReturnType<typeof newUser>, ...args: ReadonlyArray<string>) =>
  timeProcess(process.execPath, [bin, ...args], { cwd, env })

/** Two machines in step, and a plain clone of their repository. */
const machinesWith = async (size: number) => {
  const [source, remote, clone, laptop, desktop] = [skillsFolder(size), scratch(), scratch(), newUser(), newUser()]
  const [name] = readdirSync(join(source, "skills"))
  execFileSync("git", ["init", "--bare", "--quiet", remote])
  await laptop.json(["add", source, "--all"])
  const first = timed(laptop, "sync", remote, "--allow-secrets")
  const arrive = timed(desktop, "sync", remote)
  execFileSync("git", ["clone", "--quiet", remote, clone])

  let edits = 0
  const send = () => {
    const file = join(scratch({ "SKILL.md": skillText(name, `Edit ${++edits}.`) }), "SKILL.md")
    timed(laptop, "edit", name, "--file", file)
    return timed(laptop, "sync")
  }
  const check = async () => {
    const shown = JSON.stringify(await desktop.json(["show", name]))
    if (!shown.includes(`Edit ${edits}.`)) throw new Error("The last edit did not arrive")
    if ((await desktop.json(["list"])).length !== size) throw new Error("Not every skill arrived")
  }
  return { laptop, clone, first, arrive, send, receive: () => timed(desktop, "sync"), check }
}

const benchmark: Benchmark = async () => {
  const [small, large] = [await machinesWith(FEW), await machinesWith(MANY)]
  const { idle, fetch, start } = race(15, {
    idle: () => timed(large.laptop, "sync"),
    fetch: () => timeProcess("git", ["fetch", "--quiet"], { cwd: large.clone }),
    start: () => timed(large.laptop, "site", "list"),
  })
  const edit = race(9, {
    sendFew: small.send,
    sendMany: large.send,
    receiveFew: small.receive,
    receiveMany: large.receive,
  })
  await Promise.all([small.check(), large.check()])
  const growth = (work: string, few: number, many: number) => ({
    work,
    measured: `${ms(many)} against ${ms(few)} with 100: ${(many / few).toFixed(2)}`,
    target: "at most 1.25 times",
    met: many <= few * 1.25,
  })
  return [
    {
      work: "sync 1,000 skills with nothing to do",
      measured: `${ms(idle)} against ${ms(fetch)} for git fetch and ${ms(start)} to start: ${(idle / (fetch + start)).toFixed(2)}. The first push took ${ms(large.first)}, and a new machine ${ms(large.arrive)}`,
      target: "at most 1.5 times",
      met: idle <= (fetch + start) * 1.5,
    },
    growth("sync sends one edit among 1,000 skills", edit.sendFew, edit.sendMany),
    growth("sync receives one edit among 1,000 skills", edit.receiveFew, edit.receiveMany),
  ]
}

export default benchmark
