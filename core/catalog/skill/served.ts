import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import { readCard, readFiles } from "../content.js"
import type { Card } from "./card.js"
import { withName } from "./rename.js"
import type { Skill } from "./skill.js"

/** Whether the entry file, as stored, calls the skill something other than the library does. */
export const needsRenaming = (skill: Skill, card: Card): boolean =>
  skill.kind === "skill" && (card.frontmatter.name || skill.asked) !== skill.name

/** The files as they leave the library: as stored, but for the name where the library's differs. */
export const asServed = (skill: Skill, card: Card, files: ReadonlyArray<LoadedFile>): ReadonlyArray<LoadedFile> =>
  needsRenaming(skill, card)
    ? files.map((file) => (file.path === card.entry ? { ...file, bytes: withName(file.bytes, skill.name) } : file))
    : files

export const servedFiles = (skill: Skill) =>
  Effect.map(Effect.all([readCard(skill), readFiles(skill.digest, skill.name)]), ([card, files]) =>
    asServed(skill, card, files),
  )
