import type { Command } from "commander"
import { call, type InputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { paintPatch } from "../patch.js"
import { paint } from "../terminal.js"

export const register = (program: Command, cli: Cli): void => {
  program
    .command("diff [name] [from] [to]")
    .description("compare two versions of a skill; by default, the last two")
    .option("--from <position|time>", "the older side")
    .option("--to <position|time>", "the newer side")
    .option("--change <position|id>", "what one change did, in place of a name")
    .addHelpText("after", examples("diff release-notes", "diff release-notes --from 3 --to 12", "diff --change 12"))
    .action((name: string | undefined, from: string | undefined, to: string | undefined, options: InputOf<"diff">) =>
      cli.run(call("diff", { name, from, to, ...options }), ({ files, omitted }) => {
        if (files.length === 0) return "No differences."
        const parts = files.map(({ skill, patch }, n) => {
          const opens = name === undefined && skill !== files[n - 1]?.skill
          return (opens ? `${paint.yellow(skill)}\n` : "") + paintPatch(patch)
        })
        return [...parts, ...(omitted > 0 ? [`and ${count(omitted, "more skill")}`] : [])].join("\n")
      }),
    )
}
