import * as Arr from "effect/Array"
import type { OutputOf } from "../../../core/app/client.js"
import type { Checked, ConflictingPlace, Newer, Update } from "../../../core/delivery/update/report.js"
import { count } from "../../../core/kernel/text.js"
import { commandLineOf, withRemedies } from "../../node/command-line.js"
import { listed } from "../folders/placements.js"
import { gainLines } from "../inspect/render.js"
import { table } from "../table.js"
import { paint } from "../terminal.js"

interface Named {
  readonly name: string
  readonly kind: string
}

/** A pin and its twin in the library are one skill to the user. */
export const bySkill = <A extends Named>(items: ReadonlyArray<A>) =>
  Object.values(Arr.groupBy(items, ({ kind, name }) => `${kind} ${name}`))

export const namesOf = (items: ReadonlyArray<Named>) =>
  listed(bySkill(items).map(([{ name, kind }]) => ({ name, kind: kind === "plugin" ? kind : "skill" })))

const MOST_NAMES = 40

const allOf = (items: ReadonlyArray<{ readonly name: string }>) => {
  const names = [...new Set(items.map(({ name }) => name))]
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more, which --json lists` : ""
  return names.slice(0, MOST_NAMES).join(", ") + more
}

/** One update in a few words. */
export const changesOf = ({
  files,
  version,
  movedTo,
  renamedTo,
  conflicts = [],
}: Newer & { readonly conflicts?: ReadonlyArray<unknown> }) =>
  [
    files.length > 0 && count(files.length, "file"),
    version && `version ${version}`,
    movedTo && "moved",
    renamedTo && `renamed ${renamedTo} upstream`,
    conflicts.length > 0 && "conflicts",
  ]
    .filter(Boolean)
    .join(", ")

export const overview = (newer: ReadonlyArray<Parameters<typeof changesOf>[0]>) =>
  table(
    ["name", "in", "from", "to", "changes", "source"],
    newer.map((one) => [
      one.name,
      one.scope,
      one.from?.slice(0, 7) ?? "",
      one.to?.slice(0, 7) ?? "",
      changesOf(one),
      one.movedTo ?? one.source,
    ]),
  )

const colourOf = (line: string) =>
  /^(?:---|\+\+\+) /.test(line) ? paint.bold : { "+": paint.green, "-": paint.red, "@": paint.cyan }[line.charAt(0)]

export const diffsOf = (updates: ReadonlyArray<Update>) =>
  [...new Set(updates.map(({ diff }) => diff))]
    .join("")
    .split("\n")
    .map((line) => colourOf(line)?.(line) ?? line)
    .join("\n")

/** Each side whole. */
export const placesOf = (places: ReadonlyArray<ConflictingPlace>) => {
  const blocks = places.map(({ path, line, base, mine, theirs }) => [
    paint.bold(`Conflict in ${path}${line ? `:${line}` : ""}`),
    ...Object.entries({ base, mine, theirs }).map(
      ([side, text]) => `  ${paint.cyan(`${side}:`)}\n${(text || "(nothing)").replace(/^/gm, "    ")}`,
    ),
  ])
  return [...new Set(blocks.map((block) => `${block.join("\n")}\n`))].join("")
}

const newLines = (fresh: Checked["new"]) =>
  Object.values(Arr.groupBy(fresh, ({ source, since, plugin }) => [source, !since, plugin].join())).map((some) => {
    const [{ source, since, plugin }] = some
    if (plugin) return `New in plugin ${plugin}, with its update: ${allOf(some)}.`
    const take = commandLineOf("add", {
      source: source.replace(/^github:/, ""),
      skills: some.length > 1 ? null : [some[0].name],
    })
    return `${since ? "New in" : "Not installed from"} ${source}: ${allOf(some)}.\n  ${take.replace(/SKILLS$/, "NAME")}`
  })

/** What was not compared, and what else the sources have. `update` does not name again what it has called gone. */
const remarks = ({ gone, unchecked, new: fresh }: Checked, namingGone: boolean) => {
  const those = (wanted: string) => unchecked.filter(({ reason }) => reason === wanted)
  const [sourceless, uploaded, known] = [those("no-source"), those("uploaded"), those("gone")]
  const canTrack = [...sourceless, ...uploaded].some(({ kind }) => kind === "skill")
  return [
    ...newLines(fresh),
    gone.length > 0 && `Gone upstream, and kept here: ${allOf(gone)}.`,
    known.length > 0 &&
      `Not checked, as no longer upstream: ${namingGone ? allOf(known) : count(bySkill(known).length, "skill")}.`,
    sourceless.length > 0 && `Not checked, for lack of a source: ${allOf(sourceless)}.`,
    uploaded.length > 0 && `Not checked, as pasted or uploaded: ${allOf(uploaded)}.`,
    canTrack && '  "skillbook track SOURCE" gives skills their upstream.',
    those("followed").length > 0 &&
      `Not checked, as "skillbook sync" refreshes what you follow: ${allOf(those("followed"))}.`,
  ]
}

const nothingNewer = ({ current, unreachable, unchecked, gone }: Checked, hasWarnings = false) => {
  const [fine, others] = [bySkill(current).length, [...unreachable, ...unchecked, ...gone]]
  // A warning may be of a folder that is still behind.
  if (others.length === 0 && hasWarnings) return "The sources have nothing newer."
  if (others.length === 0) return fine > 0 ? "Everything is up to date." : "Nothing here has a source to check."
  const failed = unreachable.length > 0 ? ` Not checked, as the source could not be read: ${allOf(unreachable)}.` : ""
  return `${fine > 0 ? `Nothing newer was found for the ${fine} that could be checked.` : "Nothing could be checked."}${failed}`
}

const lines = (...all: ReadonlyArray<string | false>) => all.filter(Boolean).join("\n")

export const renderOutdated = (result: OutputOf<"outdated">) =>
  result.outdated.length > 0
    ? lines(overview(result.outdated), ...remarks(result, true), '"skillbook update" shows the changes and asks.')
    : lines(nothingNewer(result), ...remarks(result, true))

export const renderUpdate = (
  result: OutputOf<"update">,
  dryRun: boolean,
  shown: "outcome" | "summary" | "everything",
) => {
  const { updated, conflicts, skipped, declined } = result
  const all = [...updated, ...conflicts.map((one) => ({ ...one, conflicts: one.places }))]
  if (all.length + skipped.length + declined.length === 0)
    return lines(nothingNewer(result, result.warnings.length > 0), ...remarks(result, false))
  const renamed = bySkill(updated.filter(({ renamedTo }) => renamedTo))
  return lines(
    all.length > 0 && shown !== "outcome" && overview(all),
    shown === "everything" && placesOf(conflicts.flatMap(({ places }) => places)).trimEnd(),
    shown === "everything" && diffsOf(dryRun ? all : updated).trimEnd(),
    gainLines(dryRun ? all : updated).trimEnd(),
    ...remarks(result, false),
    ...renamed.map(([{ name, renamedTo }]) => `${name} is now called ${renamedTo} upstream, and keeps its name here.`),
    ...bySkill(skipped).map(
      ([{ name, reason, remedies }]) => `Left ${name} as it is. ${withRemedies({ message: reason, remedies })}`,
    ),
    declined.length > 0 && `Skipped ${allOf(declined)}.`,
    conflicts.length > 0 &&
      `Left as ${bySkill(conflicts).length > 1 ? "they are" : "it is"}, in conflict with your edits: ${allOf(conflicts)}.\nSettle with --resolve edit, mine or theirs.`,
    dryRun || updated.length === 0
      ? "Nothing was changed."
      : `Updated ${namesOf(updated)}. "skillbook undo" takes it back.`,
  )
}
