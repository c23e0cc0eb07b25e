import { expect, it } from "vitest"
import { remedy, retryWith } from "../../kernel/errors.js"
import { errorForModel } from "./model-tool.js"
import { listSkills, loadSkill, searchSkills } from "./tools.js"

const worded = (one, tools) =>
  errorForModel({ message: "No.", remedies: [one] }, tools, ({ purpose }) => `User: ${purpose}.`)

it.each([
  [remedy("see all", "list"), [listSkills, searchSkills], "No. To see all, call list_skills."],
  [remedy("see all", "list"), [searchSkills], "No. To see all, call search_skills."],
  [remedy("get it", "load", { name: "pdf" }), [loadSkill], 'No. To get it, call load_skill with {"name":"pdf"}.'],
  [remedy("see the past", "list", { at: "2h" }), [listSkills], "No. User: see the past."],
  [remedy("turn it on", "enable", { name: "pdf" }), [loadSkill], "No. User: turn it on."],
  [retryWith("give values", { variables: null }), [loadSkill], "No. User: give values."],
])("words %j for a model", (one, tools, text) => expect(worded(one, tools)).toBe(text))
