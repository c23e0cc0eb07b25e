import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readCard, readFiles } from "../../catalog/content.js"
import { rowsOfPlugin } from "../../catalog/plugin/find.js"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { revocationOf } from "../../catalog/revocation/find.js"
import { revocations } from "../../catalog/revocation/tables.js"
import { findSkill, lookUp, rowsNamed } from "../../catalog/skill/find.js"
import { withName } from "../../catalog/skill/rename.js"
import { asServed, needsRenaming } from "../../catalog/skill/served.js"
import type { Skill } from "../../catalog/skill/skill.js"
import {
  isEnabled,
  isPluginOn,
  pluginSwitches,
  skillSwitches,
  skills,
  skillsByPlugin,
} from "../../catalog/skill/tables.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Digest } from "../../kernel/digest.js"
import { Refused, remedy } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import { EVERYTHING } from "../../ledger/rows/selection.js"
import type { Need } from "../../ledger/rows/table.js"
import { pluginSubjectId } from "../linked-agents.js"
import { joined } from "../paths.js"
import { linkId, links } from "../tables.js"
import type { Bundle } from "./layout.js"

/** Something in the library that links as a whole: a skill by itself, or a plugin with its skills. */
export type Subject = { readonly id: string; readonly name: string } & (
  | { readonly kind: "skill"; readonly record: Skill }
  | {
      readonly kind: "plugin"
      readonly record: Plugin
      readonly members: ReadonlyArray<Skill>
      readonly commands: ReadonlyArray<Skill>
    }
)

export const skillSubject = (record: Skill): Subject => ({ id: record.id, name: record.name, kind: "skill", record })

/** A plugin's skills and commands. */
export const partsOf = (subject: Subject): ReadonlyArray<Skill> =>
  subject.kind === "plugin" ? [...subject.members, ...subject.commands] : []

export const pathInPlugin = (skill: Skill): string => skill.plugin?.path ?? ""

/** Of the skills that were read. */
const membersByPlugin = (catalog: Catalog) => {
  const read = [...catalog.idsBy(skillsByPlugin).values()].flat().flatMap((id) => catalog.get(skills, id) ?? [])
  const members = new Map<string | undefined, Array<Skill>>()
  for (const skill of read) {
    if (!members.get(skill.plugin?.id)?.push(skill)) members.set(skill.plugin?.id, [skill])
  }
  return members
}

export const pluginSubject = (catalog: Catalog, name: string): Subject | undefined => {
  const record = catalog.get(plugins, name)
  const all = catalog.derive(membersByPlugin).get(name) ?? []
  const [members, commands] = [all.filter(({ kind }) => kind === "skill"), all.filter(({ kind }) => kind === "command")]
  return record && { id: pluginSubjectId(record), name, kind: "plugin", record, members, commands }
}

const isLinkable = ({ kind, plugin }: Skill) => !plugin && kind === "skill"

/** By id, from a whole catalog. Use it through `catalog.derive`. */
export const subjectsOf = (catalog: Catalog): ReadonlyMap<string, Subject> => {
  const all = [
    ...[...catalog.all(skills).values()].filter(isLinkable).map(skillSubject),
    ...[...catalog.all(plugins).keys()].flatMap((name) => pluginSubject(catalog, name) ?? []),
  ]
  return new Map(all.map((subject) => [subject.id, subject]))
}

export const pluginKey = (name: string): string => `${name}@`

export const isPluginKey = (key: string): boolean => key.endsWith("@")

/** The `subjectKey` for a subject's id. Only a plugin's has an "@". */
export const keyOfLink = (id: string): string => (id.includes("@") ? id.slice(0, id.lastIndexOf("@") + 1) : id)

/** What names a subject in this computer's state, also once it has left the library. */
export const subjectKey = ({ id }: Subject): string => keyOfLink(id)

export const subjectByKey = (catalog: Catalog, key: string): Subject | undefined => {
  if (isPluginKey(key)) return pluginSubject(catalog, key.slice(0, -1))
  const skill = catalog.get(skills, key)
  return skill && isLinkable(skill) ? skillSubject(skill) : undefined
}

/** For more subjects than this, one read of the catalog is quicker than a read for each. */
const MANY = 500

/** These subjects, with their switches and their links on one computer. */
export const subjectsKeyed = (machine: string | undefined, keys: ReadonlyArray<string>): Selection =>
  function* () {
    const linkRows = (subject: string) => (machine === undefined ? [] : [links.row(linkId({ machine, subject }))])
    const rowsOf = (key: string, name = key.slice(0, -1)): ReadonlyArray<Need> =>
      isPluginKey(key)
        ? [plugins.row(name), pluginSwitches.row(name), rowsOfPlugin(name), revocations.all]
        : [skills.row(key), skillSwitches.row(key), ...linkRows(key)]
    const catalog = yield keys.length > MANY ? [EVERYTHING] : keys.flatMap((key) => rowsOf(key))
    yield keys.flatMap((key) => {
      const subject = subjectByKey(catalog, key)
      return subject?.kind === "plugin"
        ? [...linkRows(subject.id), ...partsOf(subject).flatMap(({ id }) => rowsOf(id))]
        : []
    })
  }

/** The rows that `findSubject` reads, and those of what it finds. With `suggest`, all skills if a name is unknown. */
export const subjectsNamed = (
  machine: string | undefined,
  names: ReadonlyArray<string>,
  { suggest = true } = {},
): Selection =>
  function* () {
    const catalog = yield names.length > MANY
      ? [EVERYTHING]
      : names.flatMap((name) => [...rowsNamed(name), plugins.row(name)])
    const keys = names.map((name) => {
      const skill = lookUp(catalog, name)
      const own = skill ? [skill.plugin ? pluginKey(skill.plugin.id) : skill.id] : []
      return catalog.get(plugins, name) ? [...own, pluginKey(name)] : own
    })
    if (suggest && keys.some((found) => found.length === 0)) yield [EVERYTHING]
    yield* subjectsKeyed(machine, keys.flat())()
  }

/** A plugin's skill stands for its plugin. */
export const lookUpSubject = (catalog: Catalog, name: string): Subject | undefined => {
  const skill = lookUp(catalog, name)
  return skill && isLinkable(skill) ? skillSubject(skill) : pluginSubject(catalog, skill?.plugin?.id ?? name)
}

export const findSubject = (catalog: Catalog, name: string) =>
  Either.gen(function* () {
    const subject = lookUpSubject(catalog, name)
    if (subject) return subject
    const { kind } = yield* findSkill(catalog, name)
    return yield* Either.left(
      new Refused({
        code: "invalid-input",
        message: `${name} is a ${kind === "command" ? "command" : "runnable skill"}, which agents' folders cannot hold.`,
        facts: { name },
        remedies: [remedy("serve it to agents", "mcp")],
      }),
    )
  })

/** As the user's folders show it: without what is switched off. */
export const switchedOn = (catalog: Catalog, subject: Subject): ReadonlyArray<Skill> | undefined => {
  if (subject.kind === "skill") return isEnabled(catalog, subject.record) ? [] : undefined
  return isPluginOn(catalog, subject.name) ? partsOf(subject).filter((skill) => isEnabled(catalog, skill)) : undefined
}

/** The paths of a plugin's revoked skills. What is only switched off keeps its files, as the others may use them. */
export const revokedPaths = (catalog: Catalog, subject: Subject): ReadonlyArray<string> =>
  partsOf(subject)
    .filter((skill) => !isEnabled(catalog, skill) && revocationOf(catalog, skill))
    .map(pathInPlugin)

export const servedVersion = (skill: Skill, version: Digest) =>
  Effect.map(Effect.all([readCard(skill), readFiles(version, skill.name)]), ([card, files]) =>
    asServed(skill, card, files),
  )

/** A subject's files. In the flat layout a plugin's skills have the library's names; in agents' forms, their own. */
export const bundleOf = Effect.fnUntraced(function* (subject: Subject, layout?: Bundle["layout"]) {
  const { kind, name } = subject
  if (kind === "skill") {
    const bundle: Bundle = { kind, name, files: yield* servedVersion(subject.record, subject.record.digest) }
    return bundle
  }
  const { digest, whole, version } = subject.record
  const files = new Map<string, LoadedFile>()
  for (const file of yield* readFiles(digest, name)) files.set(file.path, file)
  for (const skill of layout ? [] : subject.members) {
    const [card, path] = [yield* readCard(skill), pathInPlugin(skill)]
    const entry = files.get(path) ?? files.get(joined(path, card.entry))
    if (entry && needsRenaming(skill, card))
      files.set(entry.path, { ...entry, bytes: withName(entry.bytes, skill.name) })
  }
  const skills = subject.members.map((skill) => ({ name: skill.name, path: pathInPlugin(skill) }))
  const commands = layout && subject.commands.map(pathInPlugin)
  const bundle: Bundle = { kind, name, version, whole, layout, files: [...files.values()], skills, commands }
  return bundle
})
