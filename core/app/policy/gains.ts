import * as Arr from "effect/Array"
import { rowsOfPlugin } from "../../catalog/plugin/find.js"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { lookUp, rowsNamed } from "../../catalog/skill/find.js"
import type { Skill } from "../../catalog/skill/skill.js"
import {
  isPluginOn,
  isSwitchedOn,
  pluginSwitches,
  skillSwitches,
  skills,
  skillsByPlugin,
} from "../../catalog/skill/tables.js"
import type { PinChanged } from "../../delivery/events.js"
import { pinText } from "../../delivery/lock/lock.js"
import type { Pin } from "../../delivery/lock/pin.js"
import { isPluginKey, keyOfLink } from "../../delivery/plan/subject.js"
import { links, sameTarget } from "../../delivery/tables.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import type { Selection } from "../../ledger/rows/selection.js"
import type { Table, Write } from "../../ledger/rows/table.js"
import { trusts } from "../../runnable/tables.js"

/** The skills and plugins that a change brings in, changes, switches on, trusts, copies or gives to more agents. */
export interface Gains {
  readonly skills: ReadonlyArray<Skill>
  readonly plugins: ReadonlyArray<{ readonly plugin: Plugin; readonly members: ReadonlyArray<Skill> }>
}

const idsPut = (writes: ReadonlyArray<Write>, ...tables: ReadonlyArray<Table<unknown>>) =>
  tables.flatMap(({ prefix }) =>
    writes.flatMap((write) =>
      write.op === "put" && write.key.startsWith(prefix) ? [decodeURIComponent(write.key.slice(prefix.length))] : [],
    ),
  )

/** A copy forgets where it came from, so its original is judged too. */
export const originalsIn = (facts: ReadonlyArray<Fact>) =>
  facts.flatMap(({ definition, data }) => definition.copies?.(data) ?? [])

const touchedBy = (writes: ReadonlyArray<Write>) => {
  const linkIds = idsPut(writes, links)
  const linked = linkIds.map((id) => keyOfLink(id.slice(id.indexOf(" ") + 1)))
  return {
    linkIds,
    skillIds: new Set([...idsPut(writes, skills, skillSwitches, trusts), ...linked.filter((key) => !isPluginKey(key))]),
    pluginIds: new Set([
      ...idsPut(writes, plugins, pluginSwitches),
      ...linked.filter(isPluginKey).map((key) => key.slice(0, -1)),
    ]),
  }
}

/** The rows that `gainsOf` reads. */
export const rowsForGains = (facts: ReadonlyArray<Fact>, writes: ReadonlyArray<Write>): Selection =>
  function* () {
    const { linkIds, skillIds, pluginIds } = touchedBy(writes)
    const originals = originalsIn(facts)
    const first = yield [
      ...[...skillIds].flatMap((id) => [skills.row(id), skillSwitches.row(id), trusts.row(id)]),
      ...linkIds.map(links.row),
      ...originals.flatMap(rowsNamed),
    ]
    const after = first.after(writes)
    const named = [
      ...Array.from(skillIds, (id) => after.get(skills, id)),
      ...originals.map((name) => lookUp(first, name)),
    ]
    yield named.flatMap((skill) => (skill ? [skillSwitches.row(skill.id)] : []))
    const owners = [...new Set([...pluginIds, ...named.flatMap((skill) => skill?.plugin?.id ?? [])])]
    const second = yield owners.flatMap((id) => [plugins.row(id), pluginSwitches.row(id), rowsOfPlugin(id)])
    yield [...second.idsBy(skillsByPlugin).values()].flat().map(skillSwitches.row)
  }

/** It goes by rows, so it holds for any event, whichever command made it. */
export const gainsOf = (before: Catalog, facts: ReadonlyArray<Fact>, writes: ReadonlyArray<Write>): Gains => {
  const after = before.after(writes)
  const { linkIds, skillIds, pluginIds } = touchedBy(writes)
  const differs = ({ key }: Table<unknown>, id: string) => before.value(key(id)) !== after.value(key(id))
  const linked = new Set(
    linkIds.flatMap((id) => {
      const [old, next] = [before.get(links, id)?.targets ?? [], after.get(links, id)]
      const isNew = next?.targets.some((target) => !old.some((other) => sameTarget(target, other)))
      return next && isNew ? [keyOfLink(next.subject)] : []
    }),
  )
  const gainedSkills = [
    ...[...skillIds]
      .flatMap((id) => after.get(skills, id) ?? [])
      .filter(
        (skill) =>
          differs(skills, skill.id) ||
          linked.has(skill.id) ||
          (isSwitchedOn(after, skill) && !isSwitchedOn(before, skill)) ||
          (differs(trusts, skill.id) && after.get(trusts, skill.id) !== undefined),
      ),
    ...originalsIn(facts).flatMap((name) => lookUp(before, name) ?? []),
  ]
  const gainedPlugins = new Set([
    ...[...pluginIds].filter(
      (id) => differs(plugins, id) || linked.has(`${id}@`) || (isPluginOn(after, id) && !isPluginOn(before, id)),
    ),
    ...gainedSkills.flatMap(({ plugin }) => plugin?.id ?? []),
  ])
  const gainedIds = new Set(gainedSkills.map(({ id }) => id))
  const members = Arr.groupBy(
    [...after.idsBy(skillsByPlugin).values()].flat().flatMap((id) => after.get(skills, id) ?? []),
    ({ plugin }) => `${plugin?.id}:`,
  )
  return {
    skills: gainedSkills.filter(({ plugin }) => !plugin),
    plugins: [...gainedPlugins].flatMap((id) => {
      const plugin = after.get(plugins, id)
      // A skill that stays switched off does not hold back the rest of its plugin.
      const served = members[`${id}:`]?.filter((skill) => gainedIds.has(skill.id) || isSwitchedOn(after, skill))
      return plugin ? [{ plugin, members: served ?? [] }] : []
    }),
  }
}

const readersOf = ({ agents, dirs = [] }: Pin) => [...agents, ...dirs.map((dir) => `/${dir}`)]
const contentOf = (pin: Pin) => pinText({ ...pin, agents: [], dirs: [] })

const onlyLosesReaders = (old: Pin | undefined, next: Pin) =>
  old !== undefined &&
  contentOf(old) === contentOf(next) &&
  readersOf(next).length < readersOf(old).length &&
  readersOf(next).every((reader) => readersOf(old).includes(reader))

/** The pins that a change puts in a project's lock or writes to its folders, each with the files that it writes. */
export const pinsGained = (
  { lock, installed, swaps }: PinChanged,
  { before, locked, written }: Readonly<Record<"before" | "locked" | "written", Pin | undefined>>,
) => {
  if (locked && onlyLosesReaders(before, locked)) return []
  const writes =
    installed.to?.pin !== installed.from?.pin ||
    installed.to?.digest !== installed.from?.digest ||
    swaps.some(({ to }) => to.digest !== undefined || to.link !== undefined)
  const isLockedAsWritten = lock.to === installed.to?.pin
  const locks = lock.to !== lock.from
  return [
    ...(written && (writes || (locks && isLockedAsWritten)) ? [{ pin: written, list: installed.to?.digest }] : []),
    ...(locked && locks && !isLockedAsWritten ? [{ pin: locked, list: undefined }] : []),
  ]
}
