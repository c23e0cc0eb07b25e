import type { Card } from "../../catalog/skill/card.js"

/** A skill as an agent finds it. */
export interface Listed {
  /** `PLUGIN:NAME` in a linked plugin, if the agent names it so. */
  readonly name: string
  readonly card: Pick<Card, "description" | "whenToUse" | "modelInvocable" | "frontmatter">
  /** The agent's folder of skills, and the skill's SKILL.md or the command's file within it. */
  readonly folder: string
  readonly path: string
}

const CLAUDE_CODE_LONGEST = 1536

const claudeCode = ({ name, card, path }: Listed) => {
  // Unlike Skillbook, it offers its model a plugin's commands too.
  const isListed = path.endsWith("/SKILL.md")
    ? card.modelInvocable
    : card.frontmatter["disable-model-invocation"] !== true
  if (!isListed) return ""
  const about = [card.description, card.whenToUse].filter(Boolean).join(" - ")
  const shown = about.length > CLAUDE_CODE_LONGEST ? `${about.slice(0, CLAUDE_CODE_LONGEST - 1)}…` : about
  return `- ${name}: ${shown.replaceAll("<", "&lt;").replaceAll(">", "&gt;")}\n`
}

const element = ({ name, card, folder, path }: Listed) =>
  `  <skill>
    <name>${name.slice(name.indexOf(":") + 1)}</name>
    <description>${card.description}</description>
    <location>${folder}/${path}</location>
  </skill>
`

/** What each agent puts in every prompt for one skill, as properties/agents/use.test.ts sees it. */
export const promptEntries: ReadonlyMap<string, (skill: Listed) => string> = new Map([
  ["claude-code", claudeCode],
  ["codex", ({ name, path }) => `- ${name}: (file: r0/${path})\n`],
  ["gemini-cli", element],
  ["opencode", element],
])
