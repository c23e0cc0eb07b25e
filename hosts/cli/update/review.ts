import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import { Approval, type Proposal } from "../../../core/delivery/update/approval.js"
import { hasMarkers, type Resolution } from "../../../core/files/merge.js"
import { atOrOver } from "../../../core/inspect/finding.js"
import { Refused } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { skillbookHome } from "../../node/home.js"
import { ask, confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { runEditor } from "../editor.js"
import { onFile } from "../files.js"
import { readExactText } from "../input.js"
import { gainLines } from "../inspect/render.js"
import { page } from "../pager.js"
import { inert, inertData } from "../terminal.js"
import { bySkill, changesOf, diffsOf, namesOf, overview, placesOf } from "./render.js"

/** Settles conflicts in the user's editor. What they wrote stays on disk, to be opened again, until its skill is updated. */
class MergeDrafts {
  /** By the text with markers that each was edited from. */
  readonly edited = new Map<string, string>()
  /** By where each is saved. */
  readonly #drafts = new Map<string, Readonly<Record<"name" | "path" | "marked", string>>>()

  constructor(private readonly cli: Cli) {}

  settle({ name, conflicts }: Pick<Proposal, "name" | "conflicts">) {
    return Effect.forEach(conflicts, ({ path, marked }) =>
      marked === undefined || this.edited.has(marked) ? Effect.void : this.#edit(name, path, marked),
    )
  }

  #edit(name: string, path: string, marked: string) {
    return Effect.gen(this, function* () {
      const id = createHash("sha256").update(marked).digest("hex").slice(0, 16)
      const draft = join(skillbookHome(), "drafts", `merge-${id}`, basename(path))
      yield* onFile("write", draft, () => {
        mkdirSync(dirname(draft), { recursive: true, mode: 0o700 })
        if (!existsSync(draft)) writeFileSync(draft, marked)
      })
      this.#drafts.set(draft, { name, path, marked })
      while (true) {
        yield* runEditor(this.cli, draft)
        const text = yield* readExactText(draft)
        if (!hasMarkers(text)) return void this.edited.set(marked, text)
        const message = `${path} still has conflict markers.`
        const again =
          this.cli.interactive &&
          (yield* ask(this.cli, (prompts, output) =>
            prompts.confirm({ message: `${inert(message)} Edit it again?`, output }),
          ))
        if (again) continue
        if (this.cli.interactive) return
        return yield* new Refused({ code: "merge-conflict", message: `${message} Nothing was updated.` })
      }
    })
  }

  finish(updated: ReadonlyArray<string>): void {
    for (const [draft, { name, path, marked }] of this.#drafts) {
      // An untouched draft holds nothing of the user's.
      if (updated.includes(name) || !existsSync(draft) || readFileSync(draft, "utf8") === marked)
        rmSync(dirname(draft), { recursive: true, force: true })
      else this.cli.note(inert(`${path}: Your text is kept in ${draft}, and --resolve edit opens it again.`))
    }
  }
}

const choicesFor = (conflicts: Proposal["conflicts"], hasEdited: boolean, more: number) => {
  const choice = <const Value>(value: Value, label: string, when = true) => (when ? [{ value, label }] : [])
  const clean = conflicts.length === 0
  return [
    ...choice("take", "Update it", clean),
    ...choice("edit", "Settle it in my editor", !clean && conflicts.every(({ marked }) => marked !== undefined)),
    ...choice("show", clean ? "Show the changes" : "Show base, mine and theirs"),
    // A side would win everywhere, and so undo what was settled by hand.
    ...choice("mine", "Keep mine where they conflict", !clean && !hasEdited),
    ...choice("theirs", "Take theirs where they conflict", !clean && !hasEdited),
    ...choice("skip", "Skip it"),
    ...choice("rest", "Update it and the rest, asking only about conflicts and high findings", clean && more > 0),
    ...choice("stop", "Skip it and the rest", more > 0),
  ]
}

const reviewer = (cli: Cli, drafts: MergeDrafts, straightToEditor: boolean): Approval["Type"] => {
  const edited = new Set<string>()
  let summarised = false

  const skillBySkill = Effect.fnUntraced(function* (proposals: ReadonlyArray<Proposal>) {
    const [groups, answers] = [bySkill(proposals), new Map<Proposal, Resolution | undefined>()]
    cli.progress.clear()
    if (!summarised) page(`${count(groups.length, "update")}:\n${overview(inertData(proposals))}\n`, process.stderr)
    summarised = true
    let takingRest = false
    for (const [n, group] of groups.entries()) {
      const [{ name }] = group
      const conflicts = group.flatMap((proposal) => proposal.conflicts)
      if (conflicts.length === 0 && group.some(({ obstacle }) => obstacle)) continue
      const message = inert(`${name} (${n + 1} of ${groups.length}): ${changesOf({ ...group[0], conflicts })}`)
      const options = choicesFor(conflicts, edited.has(name), groups.length - n - 1)
      const choose = (initialValue: (typeof options)[number]["value"] | undefined) =>
        ask(cli, (prompts, output) => prompts.select({ message, options, initialValue, output }))
      let answer: (typeof options)[number]["value"]
      const gains = gainLines(inertData(group))
      if (gains) cli.note(gains.trimEnd())
      const isHigh = group.some(({ gains = [] }) => atOrOver("high", gains).length > 0)
      if (takingRest && conflicts.length === 0 && !isHigh) answer = "take"
      else if (straightToEditor && options[0]?.value === "edit") answer = "edit"
      // Enter alone shows a skill before it takes it.
      else answer = yield* choose("show")
      while (answer === "show") {
        page(placesOf(inertData(conflicts)) + diffsOf(inertData(group)), process.stderr)
        answer = yield* choose(conflicts.length === 0 ? "take" : options[0]?.value)
      }
      if (answer === "stop") break
      if (answer === "edit") yield* drafts.settle({ name, conflicts })
      const unsettled = answer === "edit" && conflicts.some(({ marked = "" }) => !drafts.edited.has(marked))
      if (answer === "skip" || unsettled) continue
      if (answer === "edit") edited.add(name)
      takingRest ||= answer === "rest"
      const resolution =
        answer === "edit" ? drafts.edited : answer === "mine" || answer === "theirs" ? answer : undefined
      for (const proposal of group) answers.set(proposal, resolution)
    }
    return answers
  })

  /** With nobody at a terminal, the editor can still be a program. */
  const unattended = Effect.fnUntraced(function* (proposals: ReadonlyArray<Proposal>) {
    const answers = new Map<Proposal, Resolution | undefined>()
    for (const proposal of proposals) {
      const editable = proposal.conflicts.every(({ marked }) => marked !== undefined)
      if (editable) yield* drafts.settle(proposal)
      answers.set(proposal, editable ? drafts.edited : undefined)
    }
    return answers
  })

  return {
    review: (proposals, unanswered) => {
      if (cli.interactive) return skillBySkill(proposals)
      if (straightToEditor && proposals.every(({ conflicts }) => conflicts.length > 0)) return unattended(proposals)
      if (unanswered.code !== "needs-confirmation") return Effect.fail(unanswered)
      const shown = inertData(proposals)
      if (!cli.json) cli.note(`${diffsOf(shown)}${gainLines(shown)}\n${overview(shown)}`)
      return Effect.as(confirm(cli, false, `Update ${inert(namesOf(proposals))}?`), new Map())
    },
  }
}

/** Lets an update ask the user. `taken` gives the names that a result has updated everywhere. */
export const reviewing = <A, E, R>(
  cli: Cli,
  straightToEditor: boolean,
  work: Effect.Effect<A, E, R>,
  taken: (result: A) => ReadonlyArray<string>,
) => {
  const drafts = new MergeDrafts(cli)
  return work.pipe(
    Effect.provideService(Approval, reviewer(cli, drafts, straightToEditor)),
    Effect.onExit((exit) => Effect.sync(() => drafts.finish(exit._tag === "Success" ? taken(exit.value) : []))),
  )
}
