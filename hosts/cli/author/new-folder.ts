import { basename, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { toName } from "../../../core/catalog/skill/name.js"
import { readSkill } from "../../../core/catalog/skill/read/read.js"
import { template } from "../../../core/catalog/skill/template.js"
import { Refused } from "../../../core/kernel/errors.js"
import { bytesOf } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { quoted } from "../doctor/finding.js"
import { writeFiles } from "../files.js"
import { readExactText } from "../input.js"

interface Options {
  readonly description?: string
  readonly file?: string
}

const evalsFor = (name: string) => ({
  skill_name: name,
  evals: [
    { id: 1, prompt: `Help me with ${name.replaceAll("-", " ")}.` },
    { id: 2, prompt: "Is Lisbon farther north than Madrid?", should_trigger: false },
  ],
})

const create = Effect.fnUntraced(function* (typed: string, { description, file }: Options) {
  const folder = resolve(typed)
  const text = file ? yield* readExactText(file) : template(toName(basename(folder)), description)
  const entry = { path: "SKILL.md", executable: false, bytes: bytesOf(text) }
  const { name, warnings } = yield* readSkill([entry], { fallbackName: basename(folder), where: file ?? typed })
  const evals = { ...entry, path: "evals/evals.json", bytes: bytesOf(`${JSON.stringify(evalsFor(name), null, 2)}\n`) }
  yield* Effect.catchTag(
    writeFiles([entry, evals].map((one) => ({ ...one, path: join(folder, one.path) }))),
    "Refused",
    () =>
      new Refused({
        code: "not-empty",
        message: `${typed} has a SKILL.md or an evals/evals.json already. Choose another path. Nothing was written.`,
      }),
  )
  return { name, path: folder, files: [entry.path, evals.path], warnings }
})

/** `new ./PATH`. It opens no library. */
export const newFolder = (cli: Cli, typed: string, options: Options) =>
  cli.runAlone(create(typed, options), ({ name, files, warnings }) => {
    cli.warn(warnings)
    const path = quoted(typed)
    return [
      `Created ${name} in ${typed}: ${files.join(", ")}. Edit both, then:`,
      `  skillbook dev ${path}        try it in your agents as you save`,
      `  skillbook test ${path}       see whether search finds it`,
      `  skillbook validate ${path}   check it`,
    ].join("\n")
  })
