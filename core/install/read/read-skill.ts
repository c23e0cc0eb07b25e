import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { toName } from "../../catalog/skill/name.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { entryOf, isEntry } from "../../catalog/skill/read/entry.js"
import { maxSkillBytes } from "../../catalog/skill/read/parse.js"
import { type ReadOptions, readSkill } from "../../catalog/skill/read/read.js"
import { overLimits, skillLimits } from "../../files/tree/limits.js"
import { lastPart } from "../../files/tree/path.js"
import { type LoadedFile, type Tree, unsafeIn } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { relativeTo } from "../discover/listing.js"
import { fileWarnings, isLfsPointer, lfsAdvice } from "./file-warnings.js"
import { loaderFor } from "./load.js"
import type { Reading, Summary } from "./reading.js"

const draftOf = (folder: string, files: ReadonlyArray<LoadedFile>, options: ReadOptions) => {
  if (files.some((file) => isEntry(file.path) && isLfsPointer(file))) {
    const message = `${options.where} has a Git LFS pointer in place of its text. ${lfsAdvice}`
    return Either.left(new Refused({ code: "invalid-skill", message }))
  }
  return Either.map(
    readSkill(files, options),
    (draft): Draft => ({ ...draft, warnings: [...draft.warnings, ...fileWarnings(folder, files, draft.name)] }),
  )
}

export const draftOfFolder = (reading: Reading, folder: string, files: ReadonlyArray<LoadedFile>) =>
  draftOf(folder, files, {
    fallbackName: lastPart(folder) || reading.listing.name,
    where: folder || reading.label,
    profile: reading.profile,
    lone: reading.source.lone,
  })

/** A command, or a skill that is one file under a name of its own. */
export const draftOfFile = ({ profile }: Reading, where: string, file: LoadedFile, kind: "skill" | "command") =>
  draftOf(where, [{ ...file, path: "SKILL.md" }], {
    fallbackName: lastPart(where).replace(/(?:\.skill)?\.md$/i, ""),
    where,
    profile,
    kind,
  })

/** What refuses a skill before any of its files is read. */
export const entriesFault = (subject: string, entries: Omit<Tree, "name">) =>
  unsafeIn(entries) ?? overLimits(subject, entries.files)

/** A skill that comes in by itself. */
export const readLooseSkill = Effect.fnUntraced(function* (reading: Reading, folder: string) {
  const [subject, entries] = [folder || reading.label, reading.listing.skillAt(folder)]
  const fault = entriesFault(subject, entries)
  if (fault) return yield* fault
  return yield* draftOfFolder(reading, folder, yield* loaderFor(subject, skillLimits)(entries.files, folder))
})

/** Reads only the SKILL.md. An unreadable one is named by its folder, so that choosing it shows what is wrong. */
export const summaryOf = (reading: Reading, folder: string): Effect.Effect<Summary> => {
  const known = reading.summaries.get(folder)
  if (known) return Effect.succeed(known)
  const entries = reading.listing.skillAt(folder)
  const entry = entryOf(entries.files.map((file) => ({ ...file, path: relativeTo(folder, file.path) })))
  const unread = { name: toName(lastPart(folder) || reading.listing.name), description: undefined, usable: false }
  if (!entry || entry.size > maxSkillBytes) return Effect.succeed(unread)
  return entry.read.pipe(
    Effect.flatMap((bytes) => draftOfFolder({ ...reading, profile: "default" }, folder, [{ ...entry, bytes }])),
    Effect.map(({ name, card }) => ({ name, description: card.description, usable: !entriesFault(folder, entries) })),
    Effect.orElseSucceed(() => unread),
    Effect.tap((summary) => void reading.summaries.set(folder, summary)),
  )
}
