import { join } from "node:path"
import { sizeText } from "../../core/files/tree/limits.js"
import { bombs } from "../archives/bombs.js"
import { bin } from "../support/cli.js"
import { scratch } from "../support/scratch.js"
import type { Benchmark } from "./benchmark.js"
import { median, ms, profileNode } from "./measure.js"

const benchmark: Benchmark = async () =>
  Object.entries(bombs).map(([name, make]) => {
    const bomb = make()
    const folder = scratch({ bomb, "empty.zip": "" })
    const refuse = (file: string) => profileNode([bin, "add", join(folder, file)], { status: 3 })
    const rounds = Array.from({ length: 3 }, () => ({ floor: refuse("empty.zip").time, ...refuse("bomb") }))
    const time = median(rounds.map((round) => round.time))
    const floor = median(rounds.map((round) => round.floor))
    const megabytes = Math.max(...rounds.map((round) => round.megabytes))
    return {
      work: `\`add\` refuses 10 GB in ${sizeText(bomb.length)}, as ${name}`,
      measured: `${ms(time)}, ${(time / floor).toFixed(1)} times the refusal of an empty file; ${megabytes.toFixed(0)} MB`,
      target: "about a second (1.5 s at most), under 200 MB",
      met: time <= 1500 && megabytes < 200,
    }
  })

export default benchmark
