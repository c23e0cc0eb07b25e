import * as Arr from "effect/Array"
import type { OutputOf } from "../../../core/app/client.js"
import { count } from "../../../core/kernel/text.js"
import { table } from "../table.js"
import { fromHome, paint } from "../terminal.js"

type Copy = OutputOf<"status">["copies"][number]

const colours = {
  ok: paint.green,
  edited: paint.yellow,
  missing: paint.red,
  stale: paint.yellow,
  pending: paint.yellow,
  "still-pinned": paint.yellow,
  disabled: paint.dim,
  unmanaged: paint.dim,
}

const advice = ({ state, scope, kind, differences }: Copy): string | undefined => {
  if (state === "ok") return undefined
  const [flag, write] = scope === "user" ? [" -g", "link NAME -g -a AGENT"] : ["", "install"]
  return {
    disabled: undefined,
    // A warning has said why, and what to do.
    pending: undefined,
    "still-pinned": undefined,
    edited:
      kind === "plugin" && scope === "user"
        ? `A plugin's edits stay in that folder only; "skillbook copy NAME NEW" makes a skill that you can edit, and "skillbook ${write} --force" sets them aside.`
        : `"skillbook adopt${flag}" keeps edits; "skillbook ${write} --force" sets them aside.`,
    missing: differences.some(({ isText }) => isText)
      ? `Git wrote symlinks as text files (core.symlinks=false), so agents find nothing there. "skillbook ${write}" repairs them, and "skillbook link NAME" gives a plugin a layout without symlinks.`
      : `"skillbook ${write}" writes what is missing.`,
    stale: `The ${scope === "user" ? "library" : "lock"} has changed; "skillbook ${write}" follows it.`,
    unmanaged: `"skillbook adopt${flag}" takes in the unmanaged skills.`,
  }[state]
}

const describe = ({ differences, name, kind }: Copy) => {
  if (differences.length === 0) return ""
  const isFlat = kind === "plugin" && differences.some(({ path }) => path.startsWith(".plugins/"))
  const own = isFlat ? `.plugins/${name}/` : `${name}/`
  const parts = differences
    .filter(({ path }) => path !== name)
    .map(({ path, change, isText }) => `${path.replace(own, "")} ${isText ? "is a text file" : change}`)
  return parts.length > 3 ? `${parts.slice(0, 3).join(", ")} and ${parts.length - 3} more` : parts.join(", ")
}

const nameOf = ({ kind, name, only }: Copy) =>
  kind === "plugin" ? `${name} (${only ? `${count(only.length, "part")} of a plugin` : "plugin"})` : name

/** Copies that are alike share a row. */
const rowsOf = (copies: ReadonlyArray<Copy>) =>
  Object.values(Arr.groupBy(copies, (copy) => [nameOf(copy), copy.state, describe(copy)].join("\n"))).map(
    ([copy, ...alike]) => [
      nameOf(copy),
      colours[copy.state](copy.state),
      [...new Set([copy, ...alike].flatMap(({ agents, folder }) => (agents.length > 0 ? agents : fromHome(folder))))]
        .sort()
        .join(", "),
      describe(copy),
    ],
  )

export const renderStatus = ({ project, agents, copies }: OutputOf<"status">): string => {
  const section = (title: string, scope: Copy["scope"]) => {
    const own = copies.filter((copy) => copy.scope === scope)
    return own.length === 0
      ? []
      : [`${paint.bold(title)}\n${table(["name", "state", "agents", "differences"], rowsOf(own), { clipped: false })}`]
  }
  const next =
    copies.length === 0
      ? ['Nothing is linked yet. Start with "skillbook link NAME -a AGENT".']
      : copies.flatMap((copy) => advice(copy) ?? [])
  const found = `Agents on this computer: ${agents.join(", ") || "none found"}`
  return [
    ...section(`Project ${project}`, "project"),
    ...section("Your own folders", "user"),
    [found, ...new Set(next)].join("\n"),
  ].join("\n\n")
}
