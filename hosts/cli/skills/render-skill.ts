import type { OutputOf } from "../../../core/app/client.js"
import { fencesOf } from "../../../core/catalog/skill/read/body.js"
import { describeOrigin, teamOf } from "../../../core/kernel/origin-text.js"
import { count } from "../../../core/kernel/text.js"
import { table } from "../table.js"
import { localTime, paint } from "../terminal.js"

const trustOf = ({ signed, trusted }: OutputOf<"show">) =>
  `${signed ? "signed" : paint.yellow("unsigned")}, ${trusted ? "trusted" : paint.yellow("untrusted")}`

export const renderSkill = (skill: OutputOf<"show">): string => {
  const facts = Object.entries({
    state: `${skill.enabled ? "enabled" : paint.yellow("disabled")} ${skill.kind}`,
    revoked: skill.revoked && paint.red(skill.revoked),
    source: skill.origin ? describeOrigin(skill.origin) : skill.source,
    followed: teamOf(skill) && "read-only; copy it to edit",
    package: skill.kind === "runnable" && trustOf(skill),
    plugin: skill.plugin,
    command: skill.command,
    sites: skill.sites.join(", "),
    tools: skill.allowedTools.length > 0 && `${skill.allowedTools.join(", ")} (Claude Code uses these without asking)`,
    hooks: "hooks" in skill.frontmatter && "declared below (Claude Code runs them; Skillbook does not)",
    "shell lines":
      /(?<!\S)!`[^`]|```!/.test(skill.body) && "in the text (Claude Code runs them on loading it; Skillbook does not)",
    updated: localTime(skill.updatedAt),
    digest: skill.digest,
  }).flatMap(([label, value]) => (value ? [[paint.dim(label), value]] : []))
  const files = skill.files.map(({ path, size, executable }) => [
    path,
    count(size, "byte") + (executable ? ", executable" : ""),
  ])
  const fences = fencesOf(skill.raw)
  const frontmatter = fences
    ? `${paint.dim("---")}\n${skill.raw.slice(fences.start, fences.end)}${paint.dim("---")}\n\n`
    : ""
  return [
    `${paint.bold(skill.name)}\n${skill.description}`,
    table(["", ""], facts),
    ...(files.length > 1 ? [table(["file", "size"], files)] : []),
    frontmatter + skill.body,
  ].join("\n\n")
}
