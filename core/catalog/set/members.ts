import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { NotFound, remedy } from "../../kernel/errors.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type Selection, together } from "../../ledger/rows/selection.js"
import { rowsOfPlugin, skillsOf } from "../plugin/find.js"
import type { Plugin } from "../plugin/plugin.js"
import { plugins } from "../plugin/tables.js"
import { findSkill, lookUp, rowsNamed, skillNamed } from "../skill/find.js"
import type { Skill } from "../skill/skill.js"
import { pluginSwitches, skills, skillsByPlugin, switchesOf } from "../skill/tables.js"
import { type Membership, memberships, setPrefix } from "./events.js"

/** A skill or plugin that is in the library now. */
export type Member = { readonly id: string; readonly name: string } & (
  | { readonly kind: "skill"; readonly record: Skill }
  | { readonly kind: "plugin"; readonly record: Plugin }
)

export const skillMember = (record: Skill): Member => ({ kind: "skill", id: record.id, name: record.name, record })

export const pluginMember = (record: Plugin): Member => ({ kind: "plugin", id: record.id, name: record.id, record })

export const memberRow = ({ kind, id }: Membership) => (kind === "skill" ? skills.row(id) : plugins.row(id))

/** Undefined while the member is removed from the library. */
export const memberOf = (catalog: Catalog, { kind, id }: Membership): Member | undefined => {
  const skill = kind === "skill" ? catalog.get(skills, id) : undefined
  const plugin = kind === "plugin" ? catalog.get(plugins, id) : undefined
  return skill ? skillMember(skill) : plugin && pluginMember(plugin)
}

export const presentMembers = (catalog: Catalog, rows: ReadonlyArray<Membership>): ReadonlyArray<Member> =>
  rows.flatMap((row) => memberOf(catalog, row) ?? []).sort((a, b) => (a.name < b.name ? -1 : 1))

/** Each member once, in the order of first mention. */
export const distinct = <A extends Pick<Member, "kind" | "id">>(members: ReadonlyArray<A>): ReadonlyArray<A> => [
  ...new Map(members.map((member) => [`${member.kind} ${member.id}`, member])).values(),
]

export const isSetName = (typed: string): boolean => typed.startsWith("@")

/** A set's name, with or without the `@` that it was typed with. */
export const setOf = (typed: string): string => typed.replace(/^@/, "").normalize()

export const membershipsOf = (catalog: Catalog, set: string) => catalog.startingWith(memberships, setPrefix(set))

/** A set's members, with their switches and a plugin's skills. If there is no such set: all sets, to suggest one. */
export const setNamed = (set: string): Selection =>
  function* () {
    const rows = membershipsOf(yield [memberships.startingWith(setPrefix(set))], set)
    const members = presentMembers(yield rows.length > 0 ? rows.map(memberRow) : [memberships.all], rows)
    const ids = members.flatMap(({ kind, id }) => (kind === "plugin" ? [id] : []))
    const catalog = yield ids.flatMap((id) => [pluginSwitches.row(id), rowsOfPlugin(id), ...rowsNamed(id)])
    yield members.flatMap((one) => (one.kind === "skill" ? skillsByPlugin.valuesOf(one.record) : [])).flatMap(rowsNamed)
    yield members
      .flatMap((one) => (one.kind === "skill" ? [one.record] : skillsOf(catalog, one.id)))
      .flatMap(switchesOf)
  }

export const findSet = (catalog: Catalog, set: string) =>
  Either.liftPredicate(
    membershipsOf(catalog, set),
    (rows) => rows.length > 0,
    () =>
      notFound("set named", set, new Set(Array.from(catalog.all(memberships).values(), (row) => row.set)), "setList"),
  )

/** Never none, as some operations take no names to mean everything. */
export const findMembers = (catalog: Catalog, set: string) =>
  findSet(catalog, set).pipe(
    Either.map((rows) => presentMembers(catalog, rows)),
    Either.filterOrLeft(
      (members) => members.length > 0,
      () =>
        new NotFound({
          code: "not-found",
          message: `Everything in the set ${set} has been removed from the library.`,
          facts: { set },
          remedies: [remedy("add to it", "setAdd", { set, names: null })],
        }),
    ),
  )

/** The rows that `findNamed` reads. */
export const allNamed = (names: ReadonlyArray<string>): Selection =>
  together(names.map((name) => (isSetName(name) ? setNamed(setOf(name)) : skillNamed(name))))

/** The named skills, and the members of each `@SET`. */
export const findNamed = (catalog: Catalog, names: ReadonlyArray<string>) =>
  Either.all(
    names.map((name) =>
      isSetName(name)
        ? findMembers(catalog, setOf(name))
        : Either.map(findSkill(catalog, name), (skill) => [skillMember(skill)]),
    ),
  ).pipe(Either.map((found) => distinct(found.flat())))

/**
 * A plugin's skill goes by `<plugin>:<name>`, as its plain name would link all of the plugin.
 * A name finds a skill before a plugin, so a plugin whose name an outside skill has goes by the names of its skills.
 */
const namesOf = (catalog: Catalog, { kind, name, record }: Member) => {
  const [part] = kind === "skill" ? skillsByPlugin.valuesOf(record) : []
  if (part && lookUp(catalog, part)?.id === record.id) return [part]
  const namesake = kind === "plugin" ? lookUp(catalog, name) : undefined
  return namesake && namesake.plugin?.id !== name ? skillsOf(catalog, name).map((skill) => skill.name) : [name]
}

/** The names, with each `@SET` replaced by the names that its members have now. */
export const expandSets = Effect.fnUntraced(function* (names: ReadonlyArray<string>) {
  if (!names.some(isSetName)) return names
  const catalog = yield* readCatalog(allNamed(names.filter(isSetName)))
  const expanded = yield* Effect.forEach(names, (name) =>
    isSetName(name)
      ? Effect.map(findMembers(catalog, setOf(name)), (members) => members.flatMap((one) => namesOf(catalog, one)))
      : Effect.succeed([name]),
  )
  const found = [...new Set(expanded.flat())]
  if (found.length > 0) return found
  return yield* new NotFound({ code: "not-found", message: `There is no skill in ${names.join(", ")}.` })
})
