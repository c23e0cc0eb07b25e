import { existsSync, statSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import type { Command } from "commander"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { openPath } from "../../../adapters/filesystem/open-path.js"
import { call } from "../../../core/app/client.js"
import { toName } from "../../../core/catalog/skill/name.js"
import { bodyOf } from "../../../core/catalog/skill/read/body.js"
import { oneLine, summaryOf } from "../../../core/conversation/index/skill-index.js"
import { layoutOf } from "../../../core/install/discover/layout.js"
import { listingOf } from "../../../core/install/discover/listing.js"
import { type Evals, folderOfEvals, readEvals } from "../../../core/install/read/evals.js"
import { readLooseSkill } from "../../../core/install/read/read-skill.js"
import { readingOf } from "../../../core/install/read/reading.js"
import { NotFound } from "../../../core/kernel/errors.js"
import { count, textOf } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { examples } from "../options.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

const NOTE = "This is search's ranking, not a model's choice: a model reads descriptions, and may pick otherwise."

const casesOf = (skill: string, { cases }: Evals) => cases.map((one) => ({ skill, ...one }))

/** Every skill of a folder competes. An evals file is for the skill it is in, else for the one it names. */
const inFolder = Effect.fnUntraced(function* (folder: string, warn: (message: string) => void) {
  const source = yield* openPath({ kind: "path", location: resolve(folder) })
  const { skillFolders } = layoutOf(source.tree)
  const reading = readingOf(source, listingOf(source.tree, skillFolders))
  const tested = source.tree.files.filter(({ path }) => folderOfEvals(path) !== undefined)
  const drafts = []
  for (const path of skillFolders) {
    const read = yield* Effect.either(readLooseSkill(reading, path))
    if (read._tag === "Left") {
      if (skillFolders.length === 1 || tested.some((file) => folderOfEvals(file.path) === path)) return yield* read.left
      warn(`${path} is left out. ${read.left.message}`)
      continue
    }
    const { name, card, files } = read.right
    const bytes = files.find((file) => file.path === card.entry)?.bytes
    drafts.push({ path, name, description: summaryOf(card), body: bytes ? bodyOf(textOf(bytes)) : "" })
  }
  const cases = []
  for (const file of tested) {
    const where = join(folder, file.path)
    const evals = yield* readEvals(yield* file.read, where)
    const skill =
      drafts.find(({ path }) => path === folderOfEvals(file.path)) ??
      drafts.find(({ name }) => drafts.length === 1 || name === toName(evals.skill ?? ""))
    if (skill) cases.push(...casesOf(skill.name, evals))
    else warn(`${where} is left out: it is in no skill's folder, and its "skill_name" names none here.`)
  }
  // Copies of a skill for several agents are one skill.
  const distinct = new Map(drafts.map(({ path: _, ...draft }) => [draft.name, draft]))
  return { drafts: [...distinct.values()], cases }
})

const inLibrary = Effect.fnUntraced(function* (typed: string) {
  const { name, files } = yield* call("show", { name: typed })
  const cases = yield* Effect.forEach(
    files.filter(({ path }) => folderOfEvals(path) === ""),
    ({ path }) =>
      call("showFile", { name, path }).pipe(
        Effect.flatMap(({ bytes }) => readEvals(bytes, `${name}/${path}`)),
        Effect.map((evals) => casesOf(name, evals)),
      ),
  )
  return { drafts: [], cases: cases.flat() }
})

const test = Effect.fnUntraced(function* (cli: Cli, typed: string, strict: boolean) {
  const warnings: Array<{ readonly code: string; readonly message: string }> = []
  const isFile = statSync(typed, { throwIfNoEntry: false })?.isFile() && /^skill\.md$/i.test(basename(typed))
  const { drafts, cases } =
    /^[~.]|[/\\]/.test(typed) || existsSync(typed)
      ? yield* inFolder(isFile ? dirname(typed) : typed, (message) => warnings.push({ code: "left-out", message }))
      : yield* inLibrary(typed)
  if (!cli.json) cli.warn(warnings)
  if (cases.length === 0) {
    const message = `${typed} has no prompts to test. Put them in evals/evals.json, as {"evals": [{"id": 1, "prompt": "…"}]}.`
    return yield* new NotFound({ code: "not-found", message })
  }
  const prompts = cases.map(({ skill, prompt }) => ({ skill, prompt }))
  const { among, ranks } = yield* call("testPrompts", { drafts, prompts })
  const results = Arr.zipWith(cases, ranks, (one, ranked) => ({
    ...one,
    ...ranked,
    passed: (ranked.rank === 1) === one.shouldTrigger,
  }))
  const ok = results.every(({ passed }) => passed)
  if (strict && !ok) cli.exitWith(1)
  return { ok, among, results, note: NOTE, warnings }
})

const render = ({ among, results, note }: Effect.Effect.Success<ReturnType<typeof test>>) => {
  const sections = Object.values(Arr.groupBy(results, ({ skill }) => `:${skill}`)).map((own) => {
    const lines = own.flatMap(({ id, prompt, shouldTrigger, rank, beatenBy, passed }) => {
      const place = rank === null ? "not found" : `rank ${rank}`
      const verdict = `${passed ? paint.green("ok  ") : paint.red("miss")}  ${place}${shouldTrigger ? "" : ", should not trigger"}`
      const above = shouldTrigger && beatenBy.length > 0 ? [`      beaten by ${beatenBy.join(", ")}`] : []
      return [table(["", ""], [[verdict, `#${id} ${oneLine(prompt)}`]]), ...above]
    })
    return [paint.bold(own[0].skill), ...lines].join("\n")
  })
  const passed = results.filter(({ passed }) => passed).length
  const summary = `${passed} of ${count(results.length, "prompt")} as wanted, among ${count(among, "skill")}.`
  const alone = among === 1 ? " With no other skill to compete, one shared word puts it first." : ""
  return [...sections, `${summary}${alone}\n${note}`].join("\n\n")
}

export const register = (program: Command, cli: Cli): void => {
  program
    .command("test <path|name>")
    .description("show where search ranks a skill for the prompts of its evals/evals.json")
    .option("--strict", "exit 1 unless every prompt ranks as wanted")
    .addHelpText("after", examples("test ./skills/release-notes", "test ./skills --strict", "test release-notes"))
    .action((typed: string, { strict = false }: { readonly strict?: boolean }) =>
      cli.preview(test(cli, typed, strict), render),
    )
}
