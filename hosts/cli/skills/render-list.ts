import type { OutputOf } from "../../../core/app/client.js"
import { teamOf } from "../../../core/kernel/origin-text.js"
import { roomInTerminal, table } from "../table.js"
import { fromHome, localTime, paint } from "../terminal.js"

type Listed = OutputOf<"list">[number]

/** Six columns need this many characters to be read. */
const WIDE = 110

const originOf = ({ plugin, origin, source }: Listed) => {
  if (plugin && !teamOf({ origin })) return plugin
  if (!origin) return source
  return origin.kind === "path" ? fromHome(origin.location) : origin.location.replace(/^\w+:\/\//, "")
}

const columns: Readonly<Record<string, (skill: Listed) => string>> = {
  name: ({ name }) => name,
  kind: ({ enabled, kind }) => (enabled ? kind : paint.yellow("off")),
  from: originOf,
  agents: ({ agents = [] }) => agents.map((agent) => (agent.includes("/") ? fromHome(agent) : agent)).join(", "),
  "last used": ({ lastUsedAt }) => (lastUsedAt ? localTime(lastUsedAt).slice(0, 10) : ""),
  description: ({ description }) => description,
}

export const renderList = (skills: ReadonlyArray<Listed>): string => {
  if (skills.length === 0) return 'The library is empty. Add skills with "skillbook add SOURCE".'
  const filled = Object.entries(columns).filter(([, cell]) => skills.some(cell))
  const shown = filled.length > 5 && (roomInTerminal() ?? WIDE) < WIDE ? filled.slice(0, -1) : filled
  return table(
    shown.map(([heading]) => heading),
    skills.map((skill) => shown.map(([, cell]) => cell(skill) || "-")),
  )
}
