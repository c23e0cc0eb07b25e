import * as Schema from "effect/Schema"
import { SkillId } from "../../catalog/skill/skill.js"
import { FileListDigest } from "../../kernel/digest.js"
import type { Rows } from "../../ledger/rows/rows.js"
import { table } from "../../ledger/rows/table.js"

/** One version of a skill, under the name it had when it was served. */
export const Served = Schema.Struct({ id: SkillId, name: Schema.String, digest: FileListDigest })
export type Served = typeof Served.Type

/** The versions of skills that are in a thread's context now, by `versionOf`. */
export const loadedSkills = table("loaded", Served)

/** Not by id: a skill that is removed and added again is the same text to the model. */
export const versionOf = ({ name, digest }: Served) => `${name}@${digest}`

export const loadedIn = (stream: string) => ({ stream, prefix: loadedSkills.prefix })

export const loadedNames = (rows: Rows) => [...new Set(Array.from(rows.all(loadedSkills).values(), ({ name }) => name))]
