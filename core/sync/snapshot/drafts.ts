// A snapshot's skills and plugins are read from their files by the same readers as any source's.
import * as Effect from "effect/Effect"
import type { PlacedDraft, PluginDraft } from "../../catalog/plugin/read/draft.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { loadReader } from "../../catalog/skill/read/load-reader.js"
import { parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { isWithin, join, nearest, relativeTo } from "../../install/discover/listing.js"
import { Refused } from "../../kernel/errors.js"
import type { Member, PluginEntry, SkillEntry } from "./snapshot.js"
import { PARENTS, skillFolder } from "./to-files.js"

type Files = ReadonlyArray<LoadedFile>

const readText = ({ name, asked = name }: Member | SkillEntry, kind: Member["kind"], files: Files, where: string) =>
  Effect.flatMap(loadReader, ({ readSkill }) => readSkill(files, { fallbackName: asked, where, kind }))

export const skillDraft = Effect.fnUntraced(function* (entry: SkillEntry, files: Files) {
  const where = skillFolder(entry.name)
  if (entry.kind !== "runnable") return yield* readText(entry, entry.kind, files, where)
  const { readPackage } = yield* Effect.promise(() => import("../../runnable/package/read-package.js"))
  const listed = files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length, read: Effect.succeed(bytes) }))
  const { draft } = yield* readPackage({ name: where, files: listed, unsafe: [] })
  if (draft.name === entry.name) return draft
  return yield* new Refused({ code: "invalid-manifest", message: `${where} holds the package ${draft.name}.` })
})

/** Its `skills` are in the order of the entry's. */
export const pluginDraft = Effect.fnUntraced(function* (entry: PluginEntry, files: Files) {
  const folders = new Set(entry.skills.map(({ path }) => path))
  const skills = yield* Effect.forEach(entry.skills, (member) => {
    const { path, kind, scripts } = member
    const single = files.find((file) => file.path === path)
    const own = single
      ? [{ ...single, path: isEntry(path) ? path : "SKILL.md" }]
      : files
          .filter((file) => (path === "" ? nearest(folders, parentOf(file.path)) === "" : isWithin(path, file.path)))
          .map((file) => ({ ...file, path: relativeTo(path, file.path) }))
    return Effect.map(
      readText(member, kind, own, join(`${PARENTS.plugins}/${entry.name}`, path)),
      (draft): PlacedDraft => ({ path, oneFile: single !== undefined, draft, scripts }),
    )
  })
  const { name: id, title: name, version, description, license, format, whole, presets, sites, skipped } = entry
  const draft: PluginDraft = {
    ...{ id, name, version, description, license, format, whole },
    ...{ skills, presets, sites, files, skipped, warnings: [] },
  }
  return draft
})
