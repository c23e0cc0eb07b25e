// The quick reads import this, so it imports no Schema.
import { sourceRef } from "../../kernel/origin-text.js"
import type { Entry } from "../entries.js"

export const summarize = ({ skill, card, enabled }: Entry) => ({
  id: skill.id,
  name: skill.name,
  kind: skill.kind,
  description: card.description,
  enabled,
  source: skill.source,
  sourceRef: skill.origin ? sourceRef(skill.origin) : (skill.plugin?.id ?? null),
  origin: skill.origin,
  plugin: skill.plugin?.id ?? null,
  command: skill.command,
  digest: skill.digest,
  createdAt: skill.createdAt,
  updatedAt: skill.updatedAt,
})
