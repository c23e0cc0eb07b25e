import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { Refused, remedy } from "../../../kernel/errors.js"
import { FileText } from "../../../kernel/input-limits.js"
import { operation } from "../../../kernel/operation.js"
import { bytesOf } from "../../../kernel/text.js"
import { change } from "../../../ledger/change.js"
import { readCatalog } from "../../../ledger/library.js"
import { selecting } from "../../../ledger/rows/selection.js"
import { readCard, readFiles } from "../../content.js"
import { decideEdit, requireWritable } from "../decide.js"
import { findSkill, skillNamed } from "../find.js"
import { prepareOne } from "../prepared-skill.js"
import { loadReader } from "../read/load-reader.js"
import type { Skill } from "../skill.js"
import { skills } from "../tables.js"
import { rowsToSave, Saved, saving } from "./saved.js"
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

const changedMeanwhile = ({ name }: Skill) =>
  new Refused({
    code: "changed-meanwhile",
    message: `${name} changed while you were editing it.`,
    facts: { name },
    remedies: [remedy("see how", "diff", { name })],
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
  errors: [
    "changed-meanwhile",
    "invalid-pattern",
    "invalid-skill",
    "invalid-variable",
    "name-taken",
    "not-found",
    "purged",
    "read-only",
    "unsafe-path",
  ],
  run: Effect.fn("edit")(function* ({ name, text, path, digest }) {
    // Which names the edit asks for is known only once its text is read, so it starts again if the skill moves on.
    while (true) {
      const skill = yield* findSkill(yield* readCatalog(skillNamed(name)), name)
      yield* requireWritable(skill)
      if (digest !== undefined && digest !== skill.digest) return yield* changedMeanwhile(skill)
      const stored = yield* readFiles(skill.digest, skill.name)
      const bytes = text === null ? undefined : bytesOf(text)
      const draft = yield* reread(skill, yield* withFile(stored, path ?? (yield* readCard(skill)).entry, bytes))
      const [edited, before] = [yield* prepareOne(draft, { source: skill.source }), yield* reread(skill, stored)]
      const saved = yield* change(
        Effect.fnUntraced(function* ({ catalog }, now) {
          const present = catalog.get(skills, skill.id)
          if (present?.digest !== skill.digest || present.name !== skill.name) return { facts: [], result: undefined }
          return saving(catalog, yield* decideEdit(catalog, present, edited, now, before), draft, edited)
        }),
        { catalog: selecting(skills.row(skill.id), ...rowsToSave({ ...edited, id: skill.id }, skill.name)) },
      )
      if (saved) return saved
    }
  }),
})
