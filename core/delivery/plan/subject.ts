import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readCard, readFiles } from "../../catalog/content.js"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { findSkill } from "../../catalog/skill/find.js"
import { withName } from "../../catalog/skill/rename.js"
import { asServed, needsRenaming } from "../../catalog/skill/served.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { isEnabled, isPluginOn, skills } from "../../catalog/skill/tables.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Digest } from "../../kernel/digest.js"
import { type NotFound, Refused } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { joined } from "../paths.js"
import type { Bundle } from "./layout.js"

/** Something in the library that links as a whole: a skill by itself, or a plugin with its skills. */
export type Subject = { readonly id: string; readonly name: string } & (
  | { readonly kind: "skill"; readonly record: Skill }
  | { readonly kind: "plugin"; readonly record: Plugin; readonly members: ReadonlyArray<Skill> }
)

export const skillSubject = (record: Skill): Subject => ({ id: record.id, name: record.name, kind: "skill", record })

/** Its age is part of its id, so that a plugin installed afresh does not inherit an old one's links. */
const pluginSubjects = (catalog: Catalog): ReadonlyMap<string, Subject> => {
  const own = [...catalog.all(skills).values()].filter(({ kind, plugin }) => plugin && kind === "skill")
  return new Map(
    Array.from(catalog.all(plugins).values(), (record) => {
      const members = own.filter(({ plugin }) => plugin?.id === record.id)
      return [record.id, { id: `${record.id}@${record.createdAt}`, name: record.id, kind: "plugin", record, members }]
    }),
  )
}

/** By id. Use it through `catalog.derive`. */
export const subjectsOf = (catalog: Catalog): ReadonlyMap<string, Subject> => {
  const loose = [...catalog.all(skills).values()].filter(({ kind, plugin }) => !plugin && kind === "skill")
  const all = [...loose.map(skillSubject), ...catalog.derive(pluginSubjects).values()]
  return new Map(all.map((subject) => [subject.id, subject]))
}

export const pluginSubject = (catalog: Catalog, id: string): Subject | undefined =>
  catalog.derive(pluginSubjects).get(id)

/** A plugin's skill stands for its plugin. */
export const findSubject = (catalog: Catalog, name: string): Either.Either<Subject, NotFound | Refused> => {
  const skill = findSkill(catalog, name)
  const plugin = pluginSubject(catalog, Either.getOrUndefined(skill)?.plugin?.id ?? name)
  if (Either.isRight(skill) && !skill.right.plugin && skill.right.kind === "skill")
    return Either.right(skillSubject(skill.right))
  if (plugin) return Either.right(plugin)
  return Either.flatMap(skill, ({ kind }) => {
    const message = `${name} is a ${kind === "command" ? "command" : "runnable skill"}, which agents' folders cannot hold. Agents reach it through "skillbook mcp".`
    return Either.left(new Refused({ code: "invalid-input", message }))
  })
}

/** As the user's folders show it: without what is switched off. */
export const switchedOn = (catalog: Catalog, subject: Subject): ReadonlyArray<Skill> | undefined => {
  if (subject.kind === "skill") return isEnabled(catalog, subject.record) ? [] : undefined
  return isPluginOn(catalog, subject.name) ? subject.members.filter((skill) => isEnabled(catalog, skill)) : undefined
}

export const servedVersion = (skill: Skill, version: Digest) =>
  Effect.map(Effect.all([readCard(skill), readFiles(version, skill.name)]), ([card, files]) =>
    asServed(skill, card, files),
  )

/** A subject's files, under the library's names. Of a plugin's skills, only `shown` can be found by an agent. */
export const bundleOf = Effect.fnUntraced(function* (subject: Subject, shown?: ReadonlyArray<Skill>) {
  const { kind, name } = subject
  if (kind === "skill") {
    const bundle: Bundle = { kind, name, files: yield* servedVersion(subject.record, subject.record.digest) }
    return bundle
  }
  const files = new Map<string, LoadedFile>()
  for (const file of yield* readFiles(subject.record.digest, name)) files.set(file.path, file)
  const visible = shown ?? subject.members
  for (const skill of subject.members) {
    const [card, path] = [yield* readCard(skill), skill.plugin?.path ?? ""]
    const entry = files.get(path) ?? files.get(joined(path, card.entry))
    if (entry === undefined) continue
    if (!visible.includes(skill)) files.delete(entry.path)
    else if (needsRenaming(skill, card)) files.set(entry.path, { ...entry, bytes: withName(entry.bytes, skill.name) })
  }
  const members = visible.map((skill) => ({ name: skill.name, path: skill.plugin?.path ?? "" }))
  const bundle: Bundle = { kind, name, files: [...files.values()], skills: members }
  return bundle
})
