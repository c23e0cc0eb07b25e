import { type Command, Option } from "commander"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { call, type InputOf, type OutputOf } from "../../../core/app/client.js"
import { Misused } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { lockMarkdown } from "../inspect/lock-markdown.js"
import { gainLines } from "../inspect/render.js"
import { examples } from "../options.js"
import { paintPatch } from "../patch.js"
import { paint } from "../terminal.js"

type Options = InputOf<"diff"> & { readonly lock?: string }

const render = ({ files, assets = [], gains = [], omitted }: OutputOf<"diff">, name: string | undefined) => {
  if (files.length + assets.length === 0) return "No differences."
  const parts = files.map(({ skill, patch }, n) => {
    const opens = name === undefined && skill !== files[n - 1]?.skill
    return (opens ? `${paint.yellow(skill)}\n` : "") + paintPatch(patch)
  })
  parts.push(...assets.map(({ patch }) => paintPatch(patch)))
  const bySkill = Object.values(Arr.groupBy(gains, ({ skill }) => skill))
  const news = gainLines(bySkill.map((gains) => ({ name: gains[0].skill, gains }))).trimEnd()
  return [...parts, ...(news ? [news] : []), ...(omitted > 0 ? [`and ${count(omitted, "more skill")}`] : [])].join("\n")
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("diff [name] [from] [to]")
    .description("compare two versions of a skill; by default, the last two")
    .option("--from <position|time>", "the older side")
    .option("--to <position|time>", "the newer side")
    .option("--change <position|id>", "what one change did, in place of a name")
    .addOption(
      new Option("--lock <ref>", "the project's lock against a git ref, as Markdown").conflicts([
        "from",
        "to",
        "change",
      ]),
    )
    .addHelpText(
      "after",
      examples("diff release-notes", "diff release-notes --from 3 --to 12", "diff --change 12", "diff --lock main"),
    )
    .action(
      (name: string | undefined, from: string | undefined, to: string | undefined, { lock, ...options }: Options) => {
        if (lock === undefined)
          return cli.run(call("diff", { name, from, to, ...options }), (result) => render(result, name))
        if (name !== undefined)
          return cli.fail(new Misused({ code: "usage", message: "Give a name or --lock, not both." }))
        const work = Effect.tap(call("diffLock", { ref: lock }), ({ changes }) => {
          if (changes.some(({ from, to }) => from?.unreadable ?? to?.unreadable)) cli.exitWith(1)
        })
        return cli.preview(work, lockMarkdown)
      },
    )
}
