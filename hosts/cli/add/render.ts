import type { Report } from "../../../core/install/report.js"
import { count } from "../../../core/kernel/text.js"
import type { Cli } from "../cli.js"
import { table } from "../table.js"
import { paint, paintNotice } from "../terminal.js"

type Item = Report["skills"][number] | Report["plugins"][number]

const MOST_LINES = 15

const some = (items: ReadonlyArray<string>, most = 3) =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "")

const capped = (lines: ReadonlyArray<string>) =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `  and ${lines.length - MOST_LINES} more, which --json lists`]
    : lines

/** "2 skills, 1 command", leaving out what there is none of. */
export const tally = (counts: Readonly<Record<string, number>>): string =>
  Object.entries(counts)
    .flatMap(([noun, n]) => (n > 0 ? [count(n, noun)] : []))
    .join(", ")

/** One line for each reason, as a marketplace may give one hundreds of times. The rare ones, which need a look, lead. */
export const skippedLines = (skipped: Report["skipped"]): ReadonlyArray<string> => {
  const byReason = new Map<string, Array<string>>()
  for (const { path, name, reason } of skipped) {
    const place = path === "." ? "the top folder" : path
    const label = name && path.split("/").at(-1) !== name ? `${name} (${place})` : place
    if (!byReason.get(reason)?.push(label)) byReason.set(reason, [label])
  }
  const namesIt = (reason: string, label = "") => reason.startsWith(label) && /^[/: ]/.test(reason.slice(label.length))
  const line = ([reason, labels]: [string, Array<string>]) =>
    `  ${labels.length === 1 && namesIt(reason, labels[0]) ? "" : `${some(labels)}: `}${reason.replaceAll("\n", "\n    ")}`
  return [...byReason].sort(([, a], [, b]) => a.length - b.length).map(line)
}

const holdings = (report: Report, { id, presets, sites }: Report["plugins"][number]) => {
  const own = (items: Report["skills"]) => items.filter(({ plugin }) => plugin === id).length
  return tally({
    skill: own(report.skills),
    command: own(report.commands),
    preset: presets.length,
    "site instruction": sites.length,
  })
}

const dropping = ({ replaces }: Item, verb: string) =>
  replaces?.dropped.length ? [`  ${replaces.name}: ${verb} ${some(replaces.dropped, 10)}`] : []

const notesOn = (item: Item) => {
  const fate = {
    added: "",
    renamed: "renamed",
    replaced: "replaces yours",
    unchanged: "installed",
    edited: "keeps your edits",
    refused: item.inSource ? "repeated name" : "conflict",
  }[item.outcome]
  return paint.yellow([fate, tally({ script: item.scripts.length })].filter(Boolean).join(", "))
}

const previewOf = (report: Report) => {
  const rowsOf = (plugin: string | undefined, indent: string) =>
    (["skill", "command"] as const).flatMap((kind) =>
      report[`${kind}s`]
        .filter((item) => item.plugin === plugin)
        .map((item) => [indent + item.name, kind, notesOn(item), item.description ?? ""]),
    )
  const rows = [
    ...report.plugins.flatMap((plugin) => [
      [paint.bold(plugin.id), "plugin", notesOn(plugin), plugin.description ?? ""],
      ...rowsOf(plugin.id, "  "),
      ...plugin.presets.map((id) => [`  ${id}`, "preset", "", ""]),
      ...plugin.sites.map((pattern) => [`  ${pattern}`, "site", "", ""]),
    ]),
    ...rowsOf(undefined, ""),
    ...report.remote.map(({ id, location, description }) => [id, "remote", "", description ?? location]),
  ]
  const items: ReadonlyArray<Item> = [...report.plugins, ...report.skills, ...report.commands]
  const section = (heading: string, lines: ReadonlyArray<string>) =>
    lines.length > 0 ? ["", paint.bold(heading), ...capped(lines)] : []
  const flags = {
    selection: "-s NAME, -p NAME or --all",
    scripts: "--scripts keep or drop",
    conflicts: `--on-conflict ${(report.answers ?? []).join(", ").replace(/, (?=\w+$)/, " or ")}`,
  }
  return [
    table(["name", "kind", "notes", "description"], rows),
    ...section(
      "Scripts",
      items.flatMap(({ name, scripts }) => (scripts.length > 0 ? [`  ${name}: ${some(scripts)}`] : [])),
    ),
    ...section(
      "Conflicts",
      items.flatMap(({ conflict }) => (conflict ? [`  ${conflict}`] : [])),
    ),
    ...section(
      "Files that the new version lacks",
      items.flatMap((item) => dropping(item, "overwriting drops")),
    ),
    "",
    `Nothing was changed.${report.needs.length > 0 ? ` To add, give ${report.needs.map((need) => flags[need]).join("; ")}.` : ""}`,
  ].join("\n")
}

const outcomeOf = (report: Report) => {
  const changed = <A extends Item>(items: ReadonlyArray<A>) =>
    items.filter(({ outcome }) => outcome !== "unchanged" && outcome !== "edited")
  const [plugins, skills, commands] = [changed(report.plugins), changed(report.skills), changed(report.commands)]
  const verb = ({ outcome }: Item, replaced: string) => (outcome === "replaced" ? replaced : "Added")
  const lines = [
    ...plugins.map(
      (plugin) =>
        `${verb(plugin, "Upgraded")} plugin ${paint.bold(plugin.id)}${plugin.version ? ` ${plugin.version}` : ""}${plugin.whole ? ", whole" : ""}: ${holdings(report, plugin) || "no assets"}.`,
    ),
    ...[...skills, ...commands]
      .filter(({ plugin, replaces }) => !plugin || replaces)
      .map((skill) => `${verb(skill, "Overwrote")} ${paint.bold(skill.name)}.`),
  ]
  if (lines.length === 0) {
    const items: ReadonlyArray<Item> = [...report.plugins, ...report.skills]
    const hasAll =
      items.length > 0 && !report.notStored?.length && items.every(({ outcome }) => outcome === "unchanged")
    return hasAll ? "Nothing changed: your library has this already." : "Nothing was added."
  }
  const dropped = [...plugins, ...skills, ...commands].flatMap((item) => dropping(item, "dropped"))
  const overwritten = [...skills, ...commands].filter(({ replaces }) => replaces)
  const renamed = [...skills, ...commands]
    .filter(({ outcome }) => outcome === "renamed")
    .map(({ name, conflict }) => `  ${name}: ${conflict}`)
  const upgraded = plugins.filter(({ replaces }) => replaces)
  const replaced = [...upgraded.map(({ id }) => `plugin ${id}`), ...overwritten.map(({ name }) => name)]
  const total = `Added ${tally({ plugin: plugins.length, skill: skills.length, command: commands.length })}${replaced.length > 0 ? `, replacing ${some(replaced, 10)}` : ""}.`
  return [
    ...(renamed.length > 0 ? ["Renamed:", ...capped(renamed)] : []),
    ...(lines.length > MOST_LINES ? [total] : lines),
    ...(dropped.length > 0
      ? ['Files that the new version lacks ("skillbook undo" brings them back):', ...capped(dropped)]
      : []),
  ].join("\n")
}

export const renderReport = (cli: Cli, report: Report): string => {
  cli.warn(report.warnings)
  if (report.skipped.length > 0)
    cli.note([paintNotice.yellow("skipped:"), ...capped(skippedLines(report.skipped))].join("\n"))
  return report.dryRun ? previewOf(report) : outcomeOf(report)
}
