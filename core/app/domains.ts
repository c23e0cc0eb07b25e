import * as Effect from "effect/Effect"
import { renamedSkills, skillsByName, skillsByPlugin } from "../catalog/skill/tables.js"
import { parseFileList } from "../files/file-list.js"
import type { Domains } from "../ledger/domains.js"
import { runnableSkills } from "../runnable/tables.js"

export const domains: Domains = {
  rowVersion: 1,
  indexes: [skillsByName, skillsByPlugin, renamedSkills, runnableSkills],
  filesIn: (list) => parseFileList(list).map(({ digest }) => digest),
  // Loaded at first use: a command that only reads rows starts sooner without every event's Schema.
  definitions: Effect.promise(async () => (await import("./definitions.js")).definitions),
}
