import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { Refused } from "../../../kernel/errors.js"
import { FileText } from "../../../kernel/input-limits.js"
import { operation } from "../../../kernel/operation.js"
import { change } from "../../../ledger/change.js"
import { readCard, readFiles } from "../../content.js"
import { decideEdit, requireWritable } from "../decide.js"
import { findSkill } from "../find.js"
import { prepareOne } from "../prepared-skill.js"
import { loadReader } from "../read/load-reader.js"
import type { Skill } from "../skill.js"
import { Saved, saving } from "./saved.js"
import { withFile } from "./with-file.js"

/** Reads new files for a skill that is in the library. Without a name in them, it keeps the one it came with. */
export const reread = Effect.fnUntraced(function* ({ kind, name, asked }: Skill, files: ReadonlyArray<LoadedFile>) {
  if (kind === "runnable") {
    const message = "A runnable skill cannot be edited or copied. Change its source, then add it again."
    return yield* new Refused({ code: "read-only", message })
  }
  const { readSkill } = yield* loadReader
  return yield* readSkill(files, { fallbackName: kind === "skill" ? asked : name, where: name, kind })
})

export const edit = operation({
  summary: "Replace the text of a skill, or write or delete another of its files",
  access: "write",
  input: Schema.Struct({
    name: Schema.String,
    text: Schema.NullOr(FileText).annotations({ description: "The file's whole new text; null deletes it" }),
    path: Schema.optional(Schema.String.annotations({ description: "Within the skill; its SKILL.md unless given" })),
    digest: Schema.optional(
      Schema.String.annotations({ description: "Refuse unless the skill is still this version" }),
    ),
  }),
  output: Saved,
  run: Effect.fn("edit")(({ name, text, path, digest }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }, now) {
        const skill = yield* findSkill(catalog, name)
        yield* requireWritable(skill)
        if (digest !== undefined && digest !== skill.digest) {
          const message = `${skill.name} changed while you were editing it. "skillbook diff ${skill.name}" shows how.`
          return yield* new Refused({ code: "changed-meanwhile", message })
        }
        const stored = yield* readFiles(skill.digest, skill.name)
        const bytes = text === null ? undefined : new TextEncoder().encode(text)
        const files = yield* withFile(stored, path ?? (yield* readCard(skill)).entry, bytes)
        const draft = yield* reread(skill, files)
        const edited = yield* prepareOne(draft, { source: skill.source })
        const outcome = yield* decideEdit(catalog, skill, edited, now, yield* reread(skill, stored))
        return saving(catalog, outcome, draft, edited)
      }),
    ),
  ),
})
