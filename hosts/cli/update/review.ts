import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import * as Effect from "effect/Effect"
import { Approval, type Proposal } from "../../../core/delivery/update/approval.js"
import { hasMarkers, type Resolution } from "../../../core/files/merge.js"
import { Refused } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { skillbookHome } from "../../node/home.js"
import { ask, confirm } from "../ask.js"
import type { Cli } from "../cli.js"
import { runEditor } from "../editor.js"
import { onFile } from "../files.js"
import { readExactText } from "../input.js"
import { page } from "../pager.js"
import { inert, inertData } from "../terminal.js"
import { bySkill, changesOf, diffsOf, namesOf, overview, placesOf } from "./render.js"

/** Settles conflicts in the user's editor. What they wrote stays on disk until the update is committed. */
class MergeDrafts {
  /** By the text with markers that each was edited from. */
  readonly edited = new Map<string, string>()
  readonly #folders: Array<string> = []

  constructor(private readonly cli: Cli) {}

  settle({ conflicts }: Pick<Proposal, "conflicts">) {
    return Effect.forEach(conflicts, ({ path, marked }) =>
      marked === undefined || this.edited.has(marked) ? Effect.void : this.#edit(path, marked),
    )
  }

  #edit(path: string, marked: string) {
    return Effect.gen(this, function* () {
      const drafts = join(skillbookHome(), "drafts")
      const draft = yield* onFile("write a draft in", drafts, () => {
        mkdirSync(drafts, { recursive: true, mode: 0o700 })
        const folder = mkdtempSync(join(drafts, "merge-"))
        this.#folders.push(folder)
        writeFileSync(join(folder, basename(path)), marked)
        return join(folder, basename(path))
      })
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
        // An untouched draft holds nothing of the user's.
        if (text === marked) rmSync(this.#folders.pop() ?? draft, { recursive: true })
        if (this.cli.interactive) return
        return yield* new Refused({ code: "merge-conflict", message: `${message} Nothing was updated.` })
      }
    })
  }

  finish(committed: boolean): void {
    for (const folder of this.#folders) {
      if (committed) rmSync(folder, { recursive: true, force: true })
      else this.cli.note(`Your text is kept in ${folder}`)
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
    ...choice("rest", "Update it and the rest, asking only about conflicts", clean && more > 0),
    ...choice("stop", "Skip it and the rest", more > 0),
  ]
}

const reviewer = (cli: Cli, drafts: MergeDrafts, straightToEditor: boolean): Approval["Type"] => {
  const edited = new Set<string>()
  let summarised = false

  const skillBySkill = Effect.fnUntraced(function* (proposals: ReadonlyArray<Proposal>) {
    const [groups, answers] = [bySkill(proposals), new Map<Proposal, Resolution | undefined>()]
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
      if (takingRest && conflicts.length === 0) answer = "take"
      else if (straightToEditor && options[0]?.value === "edit") answer = "edit"
      // Enter alone shows a skill before it takes it.
      else answer = yield* choose("show")
      while (answer === "show") {
        page(placesOf(inertData(conflicts)) + diffsOf(inertData(group)), process.stderr)
        answer = yield* choose(conflicts.length === 0 ? "take" : options[0]?.value)
      }
      if (answer === "stop") break
      if (answer === "edit") yield* drafts.settle({ conflicts })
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
      if (!cli.json) cli.note(`${diffsOf(shown)}\n${overview(shown)}`)
      return Effect.as(confirm(cli, false, `Update ${inert(namesOf(proposals))}?`), new Map())
    },
  }
}

/** Lets an update ask the user. `tookAll` says whether a result holds all that they settled in their editor. */
export const reviewing = <A, E, R>(
  cli: Cli,
  straightToEditor: boolean,
  work: Effect.Effect<A, E, R>,
  tookAll: (result: A) => boolean,
) => {
  const drafts = new MergeDrafts(cli)
  return work.pipe(
    Effect.provideService(Approval, reviewer(cli, drafts, straightToEditor)),
    Effect.onExit((exit) => Effect.sync(() => drafts.finish(exit._tag === "Success" && tookAll(exit.value)))),
  )
}
