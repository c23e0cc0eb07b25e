import * as Effect from "effect/Effect"
import { Sha256 } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { bytesOf } from "../../kernel/text.js"
import type { Builtins } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { Rows } from "../../ledger/rows/rows.js"
import { admit, describeConflict } from "./admit.js"
import { toPrepared } from "./prepared-skill.js"
import { loadReader } from "./read/load-reader.js"
import type { Skill } from "./skill.js"
import { skills, skillsByName } from "./tables.js"

/** The text of a SKILL.md, or a skill's files by path. */
export type Builtin = string | { readonly files: Readonly<Record<string, string | Uint8Array>> }

const NEVER_CHANGED = "1970-01-01T00:00:00.000Z"

const filesOf = (builtin: Builtin) =>
  Object.entries(typeof builtin === "string" ? { "SKILL.md": builtin } : builtin.files).map(([path, content]) => ({
    path,
    executable: false,
    bytes: typeof content === "string" ? bytesOf(content) : content,
  }))

/** A skill that was stored before the host had this builtin keeps its name and command. */
const isFree = (stored: Catalog, skill: Skill) =>
  skillsByName.valuesOf(skill).every((taken) => stored.find(skillsByName, taken).length === 0)

/** A builtin's id comes from its name, so that its switch outlasts the host's releases. */
export const readBuiltins = Effect.fnUntraced(function* (builtins: ReadonlyArray<Builtin>) {
  const sha256 = yield* Sha256
  const drafts = yield* Effect.forEach(builtins, (builtin, n) =>
    Effect.flatMap(loadReader, ({ readSkill }) =>
      readSkill(filesOf(builtin), { fallbackName: "", where: `builtins[${n}]` }),
    ),
  )
  const arriving = drafts.map((draft) => toPrepared(sha256, `builtin:${draft.name}`, draft, { source: "builtin" }))
  const verdicts = admit(Rows.empty, arriving, { onConflict: "error", now: NEVER_CHANGED })
  const conflict = verdicts.find(({ conflict }) => conflict)?.conflict
  if (conflict) return yield* new Refused({ code: "name-taken", message: `${describeConflict(conflict)}.` })
  const own = verdicts.flatMap((verdict) => (verdict.outcome === "added" ? [verdict.skill] : []))
  return {
    rows: (stored) => own.filter((skill) => isFree(stored, skill)).map((skill) => skills.put(skill.id, skill)),
    blobs: arriving.flatMap(({ blobs }) => blobs),
  } satisfies Builtins
})
