import * as Effect from "effect/Effect"
import { lookUp } from "../../catalog/skill/find.js"
import { isReadOnly } from "../../catalog/skill/skill.js"
import { isEnabled } from "../../catalog/skill/tables.js"
import { readCatalog } from "../../ledger/library.js"
import { misnamed, versionsAmong } from "../adopt/adoptable.js"
import { managedForUser } from "../adopt/managed.js"
import { skillsDirectories, unmanagedIn } from "../adopt/unmanaged.js"
import { targetsOf } from "../plan/links.js"
import { servedVersion, skillSubject, subjectsNamed } from "../plan/subject.js"
import { AgentFolders } from "../port.js"
import type { FoundSkill } from "./decide.js"

/** Reads the unmanaged skills in the user's folders, and what the library has under their names. It writes nothing. */
export const survey = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const [machine, directories] = [yield* disk.machine, yield* skillsDirectories(undefined)]
  const unmanaged = yield* unmanagedIn(directories, (yield* managedForUser(() => false)).addresses)
  const names = new Set(unmanaged.map(({ name }) => name))
  const catalog = yield* readCatalog(subjectsNamed(machine, [...names], { suggest: false }))
  const { edited } = yield* managedForUser((name) => names.has(name))

  const reasonAgainst = (name: string) => {
    const skill = lookUp(catalog, name)
    if (!skill) return misnamed(name)
    if (skill.name !== name || skill.kind !== "skill" || isReadOnly(skill))
      return `The library has another skill named ${name}. Rename this folder.`
    if (!isEnabled(catalog, skill)) return `${name} is disabled in the library. Enable it first.`
    return edited.some(({ bundle }) => bundle.name === name)
      ? `A linked copy of ${name} has edits. Adopt them first.`
      : undefined
  }
  const { skills, skipped } = yield* versionsAmong(undefined, unmanaged, reasonAgainst)
  const listings = yield* Effect.forEach(directories, ({ root }) =>
    Effect.map(disk.names(root), (entries) => ({ root, entries: new Set(entries) })),
  )
  const found: Array<FoundSkill> = []
  for (const versions of skills) {
    const { name } = versions[0]
    const skill = lookUp(catalog, name)
    found.push({
      name,
      versions,
      held: skill && (yield* servedVersion(skill, skill.digest)),
      linked: skill ? targetsOf(catalog, machine, skillSubject(skill)) : [],
      occupied: listings.flatMap(({ root, entries }) => (entries.has(name) ? root : [])),
    })
  }
  return { found: found.sort((a, b) => (a.name < b.name ? -1 : 1)), skipped }
})
