import { Digest } from "../../kernel/digest.js"

export const now = "2026-03-01T00:00:00.000Z"

const digest = (text) => Digest.make(`sha256:${Buffer.from(text).toString("hex").slice(-64).padStart(64, "0")}`)

export const prepared = (name, { content = name, from = "there", ...fields } = {}) => ({
  id: `${from}/${name}`,
  asked: name,
  kind: "skill",
  source: "imported",
  command: undefined,
  digest: digest(content),
  upstream: digest(content),
  card: digest(`card ${content}`),
  origin: { kind: "path", location: from },
  blobs: [],
  ...fields,
})

export const skill = (name, fields = {}) => {
  const { blobs: _, command = `/${name}`, ...rest } = prepared(name, { from: "here", ...fields })
  return { ...rest, name, command, createdAt: now, updatedAt: now }
}

export const imported = (name, fields = {}) => ({ type: "SkillImported", data: { skill: skill(name, fields) } })
export const toggled = (name, enabled) => ({ type: "SkillToggled", data: { id: `here/${name}`, name, enabled } })
export const edited = (previous, content) => ({
  type: "SkillEdited",
  data: { previous, skill: { ...previous, digest: digest(content) } },
})
export const removed = (name) => ({ type: "SkillRemoved", data: { skill: skill(name), enabled: true } })
