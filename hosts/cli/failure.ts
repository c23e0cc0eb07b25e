import type { SkillbookError } from "../../core/kernel/errors.js"
import { withRemedies } from "../node/command-line.js"
import { inert, paintNotice } from "./terminal.js"

export const exitStatus: Record<SkillbookError["_tag"], number> = {
  NotFound: 1,
  Denied: 1,
  Failed: 1,
  Misused: 2,
  Refused: 3,
}

const MOST_DETAILS = 20

/** The cause, then the things it is about, then the rest of the message and its remedies. */
export const explain = (error: SkillbookError): string => {
  const { details = [] } = error
  const [cause = "", ...advice] = inert(withRemedies(error)).split("\n")
  const shown = details.filter(({ note }) => !cause.includes(note) || note === "").slice(0, MOST_DETAILS)
  const width = Math.max(0, ...shown.map(({ subject }) => subject.length))
  // The three sides of a conflict go under one heading.
  const lead = (subject: string, n: number) =>
    error.code === "merge-conflict"
      ? `${subject === shown[n - 1]?.subject ? "" : `  ${subject}\n`}    `
      : `  ${subject.padEnd(width)}   `
  return [
    `${error.code === "proposed" ? paintNotice.yellow("proposed:") : paintNotice.red("error:")} ${cause}`,
    ...shown.map(({ subject, note }, n) => inert(lead(subject, n) + note.replaceAll("\n", "\n      ")).trimEnd()),
    ...(details.length > MOST_DETAILS ? [`  and ${details.length - MOST_DETAILS} more, which --json lists`] : []),
    ...advice,
  ].join("\n")
}
