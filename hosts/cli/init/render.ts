import * as Arr from "effect/Array"
import type { OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { commandLineOf, withRemedies } from "../../node/command-line.js"
import { listed } from "../folders/placements.js"
import { paintPatch } from "../patch.js"
import { fromHome, paint } from "../terminal.js"

export type Report = OutputOf<"init">
export type Differing = Report["differing"][number]
type Use = Pick<
  OutputOf<"folderStats">["skills"][number],
  "name" | "loads" | "commands" | "lastUsedAt" | "observed" | "unobservedIn"
>

export interface Outcome extends Report {
  /** The agents whose hooks are, or would be, set up. */
  readonly hooks: ReadonlyArray<string>
  /** Absent from a dry run. */
  readonly use?: ReadonlyArray<Use>
}

const MOST = 8

const some = (items: ReadonlyArray<string>) =>
  items.length > MOST ? `${items.slice(0, MOST).join(", ")} and ${items.length - MOST} more` : items.join(", ")

const section = (title: string, lines: ReadonlyArray<string>) =>
  lines.length === 0 ? [] : [[paint.bold(title), ...lines.map((line) => `  ${line}`)].join("\n")]

export const labelOf = ({ id, paths }: Differing["versions"][number]): string =>
  id.startsWith("library:") ? "the library's version" : paths.map(fromHome).join(", ")

export const renderDiffering = ({ name, versions: [first, ...others] }: Differing): string =>
  [
    paint.bold(`${name} has copies that differ`),
    ...others.flatMap((version) => [
      paint.red(`a: ${labelOf(version)}`),
      paint.green(`b: ${first && labelOf(first)}`),
      paintPatch(version.patch),
    ]),
  ].join("\n")

const changeLines = ({ skills, differing, hooks }: Outcome) => [
  ...Object.entries(Arr.groupBy(skills, ({ agents }) => agents.join(", "))).map(
    ([agents, group]) => `Take in ${listed(group)}, linked for ${agents}.`,
  ),
  ...Object.entries(
    Arr.groupBy(
      skills.flatMap(({ removed }) => removed),
      (path) => path.slice(0, path.lastIndexOf("/")),
    ),
  ).map(
    ([folder, paths]) =>
      `Remove ${count(paths.length, "skill")} from ${fromHome(folder)}, whose agent gets them from another folder.`,
  ),
  ...differing.flatMap(({ name, replaced, versions: [first] }) =>
    replaced && first ? `Replace the other copies of ${name} with ${labelOf(first)}.` : [],
  ),
  ...(hooks.length > 0 ? [`Add hooks that record use to ${hooks.join(", ")}.`] : []),
]

const leftLines = ({ differing, scripted, skipped }: Report) => {
  const undecided = differing.filter(({ replaced }) => !replaced)
  const example = undecided[0]?.versions[0]?.id
  return [
    ...undecided.flatMap(({ versions: [first, ...others] }) =>
      others.map((version) => `${labelOf(version)}: it differs from ${first && labelOf(first)}.`),
    ),
    ...(example
      ? [`To choose, run init on a terminal, or name a copy: "${commandLineOf("init", { keep: example })}".`]
      : []),
    ...(scripted.length > 0
      ? [
          `${count(scripted.length, "skill")} with scripts: ${some(scripted.map(({ name }) => name))}.`,
          'To give those to every agent too, run "skillbook init --scripts keep".',
        ]
      : []),
    ...skipped.slice(0, MOST).map(({ path, reason }) => `${fromHome(path)}: ${reason}`),
    ...(skipped.length > MOST ? [`and ${skipped.length - MOST} more, which --json lists`] : []),
  ]
}

/** These warnings are shown with the plan. */
export const isFindings = ({ code }: Report["warnings"][number]): boolean => code === "findings"

export const changesAnything = ({ skills, hooks }: Outcome): boolean => skills.length + hooks.length > 0

export const renderPlan = (plan: Outcome, { diffs = true } = {}): string =>
  [
    `Agents on this computer: ${plan.agents.join(", ") || "none found"}`,
    ...(diffs ? plan.differing.map(renderDiffering) : []),
    ...section("Left as they are", leftLines(plan)),
    ...section(
      "What they can do",
      plan.warnings.filter(isFindings).flatMap((one) => withRemedies(one).split("\n")),
    ),
    ...(changesAnything(plan) ? section("Plan", changeLines(plan)) : ["There is nothing to change."]),
  ].join("\n\n")

const useLines = (use: ReadonlyArray<Use>) => {
  const times = ({ loads, commands }: Use) => loads + commands
  const [idle, used] = Arr.partition(
    use.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
    ({ lastUsedAt }) => lastUsedAt !== null,
  )
  const [unobserved, unused] = Arr.partition(idle, ({ observed }) => observed)
  const line = (label: string, names: ReadonlyArray<string>) =>
    `${label} (${names.length})${names.length > 0 ? `: ${some(names)}` : ""}`
  const blind = Arr.dedupe(unobserved.flatMap(({ unobservedIn }) => unobservedIn))
  return [
    line(
      "Used",
      used.sort((a, b) => times(b) - times(a)).map((row) => `${row.name} ×${times(row)}`),
    ),
    line(
      "Unused",
      unused.map(({ name }) => name),
    ),
    line(
      "Not observed",
      unobserved.map(({ name }) => name),
    ),
    ...(blind.length > 0 ? [`There is no record yet of use in ${some(blind)}.`] : []),
    '"skillbook stats" has the figures.',
  ]
}

export const renderOutcome = ({ skills, hooks, use = [] }: Outcome): string =>
  [
    ...section("Done", [
      ...(skills.length > 0 ? [`Took in and linked ${listed(skills)}. "skillbook undo" puts the folders back.`] : []),
      ...(hooks.length > 0
        ? [`Added hooks to ${hooks.join(", ")}. "skillbook hook --remove AGENT" takes them out.`]
        : []),
    ]),
    ...(use.length > 0
      ? section("Use", useLines(use))
      : ['The library is empty. Add skills with "skillbook add SOURCE".']),
  ].join("\n\n")
