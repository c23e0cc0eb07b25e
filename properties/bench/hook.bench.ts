import { spawnSync } from "node:child_process"
import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { bin, newUser } from "../support/cli.js"
import { write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { ms, profileNode, race } from "./measure.js"

const ROUNDS = 41
const MEGABYTES = 300

const benchmark: Benchmark = async () => {
  const user = newUser()
  const references = Array.from({ length: 20 }, (_, n) => [`references/${n}.md`, `${n} `.repeat(3000)])
  const source = scratch({ "SKILL.md": skillText("pdf"), ...Object.fromEntries(references) })
  await user.json(["add", source, "-g", "-a", "claude-code"])

  const time = (args: ReadonlyArray<string>, tool: object) => () => {
    const input = JSON.stringify({ session_id: "s", cwd: user.cwd, hook_event_name: "PostToolUse", ...tool })
    const start = performance.now()
    spawnSync(process.execPath, args, { input, env: user.env })
    return performance.now() - start
  }
  const hook = [bin, "hook", "claude-code"]
  const { bare, use, other } = race(ROUNDS, {
    bare: time([join(scratch({ "empty.cjs": "" }), "empty.cjs")], {}),
    use: time(hook, { tool_name: "Skill", tool_input: { skill: "pdf" } }),
    other: time(hook, { tool_name: "Read", tool_input: { file_path: "/notes.md" } }),
  })
  const { loads } = (await user.json(["stats"])).skills[0]
  if (loads !== ROUNDS) throw new Error(`${ROUNDS} hooks recorded ${loads} uses`)

  const scan = () => profileNode([bin, "stats", "--scan"], user)
  const megabyte = `${JSON.stringify({ type: "assistant", message: { content: "x".repeat(4000) } })}\n`.repeat(250)
  const transcript = ".claude/projects/p/long.jsonl"
  write(user.home, transcript, megabyte.repeat(MEGABYTES / 10))
  const short = scan()
  for (let n = MEGABYTES / 10; n < MEGABYTES; n++) appendFileSync(join(user.home, transcript), megabyte)
  const long = scan()

  const againstBare = (work: string, taken: number) => ({
    work,
    measured: `${ms(taken)} against ${ms(bare)}`,
    target: "within 15 ms of bare Node",
    met: taken - bare <= 15,
  })
  return [
    againstBare("a hook for the use of a skill of 21 files", use),
    againstBare("a hook for any other file read", other),
    {
      work: `scan a transcript of ${MEGABYTES} MB`,
      measured: `${ms(long.time)} and ${long.megabytes.toFixed(0)} MB, against ${short.megabytes.toFixed(0)} MB for a tenth of it`,
      target: "at most 1.5 times the memory",
      met: long.megabytes <= 1.5 * short.megabytes,
    },
  ]
}

export default benchmark
