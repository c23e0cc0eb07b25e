import { bytesOf, textOf, validTextOf } from "../../../kernel/text.js"
import type { Card } from "../card.js"
import { bodyOf, fencesOf, lineAt, openingFence } from "./body.js"
import type { Draft } from "./draft.js"
import { type Fields, switchOf, wordsOf } from "./field.js"
import { maxFrontmatterBytes, readFields } from "./frontmatter.js"
import { reportHiddenText } from "./hidden-text.js"
import { type Naming, readDescription, readName } from "./identity.js"
import { readPanelot } from "./panelot.js"
import type { Report } from "./problem.js"

export const maxSkillBytes = 1024 * 1024

export interface Rules extends Naming {
  readonly kind: "skill" | "command"
}

export interface Inspected extends Pick<Draft, "name" | "command"> {
  readonly card: Omit<Card, "entry">
}

const decoded = (bytes: Uint8Array, report: Report) => {
  if (bytes.length > maxSkillBytes) {
    report.error(
      "too-large",
      1,
      `The file has ${bytes.length} bytes, over the limit of 1 MiB. Move detail into files beside it.`,
    )
    return undefined
  }
  const text = validTextOf(bytes)
  // UTF-16 without a byte order mark passes for UTF-8 with a NUL between its letters.
  if (text !== undefined && !text.includes("\0")) return text
  const lossy = textOf(bytes)
  report.error(
    "not-utf8",
    lineAt(lossy, lossy.replaceAll("\0", "\ufffd").indexOf("\ufffd")),
    "The file is not UTF-8 text: it holds a NUL, or bytes of another encoding. Save it as UTF-8.",
  )
  return undefined
}

const frontmatterOf = (text: string, { kind, profile }: Rules, report: Report): Fields | undefined => {
  const fences = fencesOf(text)
  if (!fences) {
    if (kind === "command") return new Map()
    if (openingFence.test(text))
      report.error("no-frontmatter", 1, "The frontmatter is never closed. End it with a line of ---.")
    else
      report.error(
        "no-frontmatter",
        1,
        "The file has no frontmatter. Start it with a name and a description between two lines of ---.",
      )
    return undefined
  }
  const yaml = text.slice(fences.start, fences.end)
  if (bytesOf(yaml).length > maxFrontmatterBytes) {
    report.error("too-large", 1, "The frontmatter is over the limit of 32 KiB. Move detail into the body.")
    return undefined
  }
  return readFields(yaml, lineAt(text, fences.start), profile === "default" ? "warning" : "error", report)
}

const commandDescription = (fields: Fields, text: string, report: Report) => {
  const description = fields.get("description")?.text.trim() || /[^\s#].{0,1023}/u.exec(bodyOf(text))?.[0].trim()
  if (!description) report.error("missing-description", 1, "The command is empty. Write its instructions.")
  return description ?? ""
}

/** Reads one SKILL.md and reports all that is wrong with it. The result holds only if no error was reported. */
export const inspect = (bytes: Uint8Array, rules: Rules, report: Report): Inspected | undefined => {
  const text = decoded(bytes, report)
  const fields = text === undefined ? undefined : frontmatterOf(text, rules, report)
  if (text === undefined || fields === undefined) return undefined
  reportHiddenText(text, report)

  const flag = (key: string) => switchOf(fields.get(key)?.value, key, fields.get(key)?.line ?? 1, report)
  const isSkill = rules.kind === "skill"
  const name = isSkill
    ? readName(fields.get("name"), rules, report)
    : readName(undefined, { ...rules, profile: "default" }, report)
  const description = isSkill
    ? readDescription(fields.get("description"), rules.profile, report)
    : commandDescription(fields, text, report)
  const whenToUse = fields.get("when_to_use")?.text.trim()
  const argumentHint = fields.get("argument-hint")?.text.trim()
  const { command, ...panelot } = readPanelot(fields.get("panelot"), report)
  return {
    name,
    command: flag("user-invocable") === false ? null : command,
    card: {
      description,
      frontmatter: Object.fromEntries(
        [...fields].map(([key, field]) => [key, key === "name" ? field.text : field.value]),
      ),
      modelInvocable: flag("disable-model-invocation") !== true && isSkill,
      ...(whenToUse && { whenToUse }),
      ...(argumentHint && { argumentHint }),
      arguments: wordsOf(fields.get("arguments")),
      allowedTools: wordsOf(fields.get("allowed-tools")),
      ...panelot,
    },
  }
}
