import type { OutputOf } from "../../../core/app/client.js"
import { LOCK_FILE } from "../../../core/delivery/lock/pin.js"
import { gainsOf, worstFirst } from "../../../core/inspect/finding.js"

type Change = OutputOf<"diffLock">["changes"][number]

const MOST_FINDINGS = 30
/** A comment on GitHub holds 65,536 characters. */
const ROOM_FOR_DIFFS = 40_000

const backticksBeyond = (text: string, least: number) =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least))

/** Whatever came from a skill or a lock is code, in which no link, mention or HTML is live. */
const code = (text: string) => {
  const ticks = backticksBeyond(text, 1)
  const line = text.replace(/\s+/g, " ").trim() || " "
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`
}

const factsOf = ({ from, to }: Change) => {
  const fact = (label: string, of: (side: NonNullable<Change["to"]>) => string | undefined) => {
    const values = [...new Set([from, to].flatMap((side) => (side ? [code(of(side) || "none")] : [])))]
    return `- ${label}: ${values.join(" → ")}`
  }
  return [
    fact("Source", ({ source }) => source),
    fact("For", ({ readers }) => readers.join(", ")),
    ...(to?.whole && !from?.whole ? ["- **Taken whole**: agents get its hooks, MCP servers and subagents."] : []),
    ...(from?.unreadable
      ? [`- **The old version could not be read**, so all findings count as new: ${code(from.unreadable)}`]
      : []),
    ...(to?.unreadable ? [`- **This version could not be read, and was not inspected**: ${code(to.unreadable)}`] : []),
  ].join("\n")
}

const gainLines = ({ gains, to }: Change) => {
  if (!to || to.unreadable) return []
  if (gains.length === 0) return ["No rule found anything new."]
  const lines = worstFirst(gains)
    .slice(0, MOST_FINDINGS)
    .map(({ severity, path, line, message }) => `- ${severity}: ${code(`${path}:${line}`)} ${code(message)}`)
  const more = gains.length > MOST_FINDINGS ? [`- and ${gains.length - MOST_FINDINGS} more`] : []
  return [`**New:** ${gainsOf(gains)}.`, [...lines, ...more].join("\n")]
}

/** A change of the lock, for a pull request. */
export const lockMarkdown = ({ ref, changes }: OutputOf<"diffLock">): string => {
  if (changes.length === 0) return `${code(LOCK_FILE)} pins the same as at ${code(ref)}.`
  let room = ROOM_FOR_DIFFS
  const diffLines = (diff: string) => {
    if (diff.length > room) return ["The diff is too long to show here; `--json` has it."]
    room -= diff.length
    const fence = backticksBeyond(diff, 3)
    return diff ? ["<details><summary>Diff</summary>", `${fence}diff\n${diff.trimEnd()}\n${fence}`, "</details>"] : []
  }
  const sections = changes.flatMap((change) => [
    `### ${change.to ? (change.from ? "Changed" : "Added") : "Removed"} ${change.kind} ${code(change.name)}`,
    factsOf(change),
    ...gainLines(change),
    ...diffLines(change.diff),
  ])
  return [`## ${code(LOCK_FILE)} against ${code(ref)}`, ...sections].join("\n\n")
}
