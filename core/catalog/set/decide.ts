import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { Misused } from "../../kernel/errors.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { decideToggle as decidePluginToggle, decideUninstall } from "../plugin/decide.js"
import { plugins } from "../plugin/tables.js"
import { decideRemove, decideToggle } from "../skill/decide.js"
import { findSkill, lookUp } from "../skill/find.js"
import { toName } from "../skill/name.js"
import { AddedToSet, membershipId, memberships, RemovedFromSet } from "./events.js"
import {
  distinct,
  findMembers,
  findSet,
  isSetName,
  type Member,
  memberOf,
  pluginMember,
  setOf,
  skillMember,
} from "./members.js"

/** Where a plugin and one of its own skills share a name, that is the plugin; `<plugin>:<name>` is the skill. */
export const lookUpMember = (catalog: Catalog, name: string): Member | undefined => {
  const [skill, plugin] = [lookUp(catalog, name), catalog.get(plugins, name)]
  return plugin && (!skill || skill.plugin?.id === name) ? pluginMember(plugin) : skill && skillMember(skill)
}

const findMembersNamed = (catalog: Catalog, name: string) => {
  if (isSetName(name)) return findMembers(catalog, setOf(name))
  const member = lookUpMember(catalog, name)
  return member ? Either.right([member]) : Either.map(findSkill(catalog, name), (skill) => [skillMember(skill)])
}

export const decideSetAdd = (catalog: Catalog, set: string, names: ReadonlyArray<string>) =>
  Either.gen(function* () {
    if (set === "" || toName(set) !== set) {
      const example = toName(set) || "frontend"
      const message = `A set's name is up to 64 lower-case letters, digits and hyphens, such as "${example}".`
      return yield* Either.left(new Misused({ code: "usage", message }))
    }
    const named = yield* Either.all(names.map((name) => findMembersNamed(catalog, name)))
    return distinct(named.flat())
      .map(({ kind, id, name }) => ({ set, kind, id, name }))
      .filter((row) => !catalog.get(memberships, membershipId(row)))
      .map(AddedToSet.make)
  })

/** Without names, all go. A member that has left the library goes by the name it joined under. */
export const decideSetRemove = (catalog: Catalog, set: string, names: ReadonlyArray<string> | undefined) =>
  Either.gen(function* () {
    const rows = yield* findSet(catalog, set)
    const current = rows.map((row) => ({ ...row, name: memberOf(catalog, row)?.name ?? row.name }))
    const leaving = new Set(names ? [] : current)
    for (const name of names ?? []) {
      const ids: ReadonlyArray<string | undefined> = isSetName(name)
        ? (yield* findSet(catalog, setOf(name))).map(({ id }) => id)
        : [lookUp(catalog, name)?.id]
      const found = current.filter((row) => ids.includes(row.id) || row.name === name.normalize())
      if (found.length === 0 && !isSetName(name)) {
        const known = current.map((row) => row.name)
        return yield* Either.left(notFound(`member of the set ${set} named`, name, known, "setList"))
      }
      for (const row of found) leaving.add(row)
    }
    return [...leaving].map(RemovedFromSet.make)
  })

export const decideToggleMember = (catalog: Catalog, member: Member, enabled: boolean) =>
  member.kind === "skill"
    ? decideToggle(catalog, member.record, enabled)
    : decidePluginToggle(catalog, member.record, enabled)

/** Whether it is a skill whose plugin is among the others. */
export const hasPluginIn = (others: ReadonlyArray<Member>, member: Member): boolean =>
  member.kind === "skill" && others.some(({ kind, id }) => kind === "plugin" && id === member.record.plugin?.id)

/** One skill that cannot be removed refuses them all. A plugin's skill may go with its plugin. */
export const decideRemoveMany = (catalog: Catalog, members: ReadonlyArray<Member>) =>
  Either.all(
    members
      .filter((member) => !hasPluginIn(members, member))
      .map((member) =>
        member.kind === "skill"
          ? Either.map(decideRemove(catalog, member.record), ({ facts }) => facts)
          : Either.right(decideUninstall(catalog, member.record)),
      ),
  ).pipe(Either.map((facts) => facts.flat()))
