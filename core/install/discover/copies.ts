import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { byPath } from "../../files/tree/path.js"
import { Sha256 } from "../../kernel/digest.js"
import { summaryOf } from "../read/read-skill.js"
import type { Reading } from "../read/reading.js"
import { agentFolderOf, join, type Listing, relativeTo } from "./listing.js"

/** How a skill would come in. Of several copies, the one whose way is earliest here is taken. */
const ways = ["declared", "ecosystem", "named", "loose", "unselected"] as const

export interface SkillCopy {
  readonly path: string
  readonly way: (typeof ways)[number]
}

const byPreference = <S extends SkillCopy>({ agentFolders }: Reading, skills: ReadonlyArray<S>) => {
  const folders = [undefined, ...agentFolders, ".agents", ".claude"]
  const ranked = skills.map((skill) => {
    const rank = folders.indexOf(agentFolderOf(skill.path))
    return { skill, way: ways.indexOf(skill.way), folder: rank < 0 ? folders.length : rank, path: skill.path }
  })
  ranked.sort((a, b) => a.way - b.way || a.folder - b.folder || a.path.length - b.path.length || byPath(a, b))
  return ranked.map(({ skill }) => skill)
}

/** The groups of two or more items that share a key. Each keeps the order of `items`. */
const sharing = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string) =>
  Object.values(Arr.groupBy(items, (item) => `:${keyOf(item)}`)).filter((group) => group.length > 1)

/** The groups of folders in which all of `paths` have equal content. A folder is read only until it differs. */
const withEqual = Effect.fnUntraced(function* <S extends SkillCopy>(
  listing: Listing,
  skills: ReadonlyArray<S>,
  paths: ReadonlyArray<string>,
) {
  const sha256 = yield* Sha256
  let groups = [skills]
  // SKILL.md is the likeliest to differ.
  for (const path of paths.toSorted((a, b) => Number(isEntry(b)) - Number(isEntry(a)))) {
    const digests = new Map<S, string>()
    for (const skill of groups.flat()) {
      const read = listing.file(join(skill.path, path))?.read
      const bytes = read && (yield* Effect.orElseSucceed(read, () => undefined))
      digests.set(skill, bytes ? sha256.hex(bytes) : `unread ${skill.path}`)
    }
    groups = groups.flatMap((group) => sharing(group, (skill) => digests.get(skill) ?? ""))
  }
  return groups
})

const equalCopies = Effect.fnUntraced(function* <S extends SkillCopy>({ listing }: Reading, ranked: ReadonlyArray<S>) {
  const pathsIn = (skill: S) => listing.skillAt(skill.path).files.map(({ path }) => relativeTo(skill.path, path))
  const shapeOf = ({ path: folder }: S) => {
    const { files, unsafe } = listing.skillAt(folder)
    return unsafe.length > 0 ? folder : files.map(({ path, size }) => `${relativeTo(folder, path)}\0${size}`).join("\0")
  }
  const copies = new Set<S>()
  const mark = (groups: ReadonlyArray<ReadonlyArray<S>>) => {
    for (const group of groups) for (const copy of group.slice(1)) copies.add(copy)
  }
  for (const alike of sharing(ranked, shapeOf)) mark(yield* withEqual(listing, alike, pathsIn(alike[0])))

  // A source's root also holds its README and the like, so only the other skill's files are compared.
  const root = ranked.find(({ path }) => path === "")
  let afterRoot = false
  for (const skill of ranked) {
    if (skill === root) afterRoot = true
    else if (root && listing.unsafeUnder(skill.path).length === 0)
      mark(yield* withEqual(listing, afterRoot ? [root, skill] : [skill, root], pathsIn(skill)))
  }
  return copies
})

/** The versions of one name that were adapted for agents, and the skill that they were adapted from. */
const adaptations = <S extends SkillCopy>(sameName: ReadonlyArray<S>, equal: ReadonlySet<S>) => {
  const agents = new Set(sameName.flatMap(({ path }) => agentFolderOf(path) ?? []))
  const distinct = sameName.filter((skill) => !equal.has(skill))
  const outside = distinct.filter(({ path }) => agentFolderOf(path) === undefined)
  // One agent's folders in two parts of a repository may well hold different skills.
  if (agents.size === 0 || (agents.size === 1 && outside.length === 0)) return []
  // A publisher who builds for several agents may keep both the skill's source and a plugin built from it.
  const sources = agents.size === 1 ? outside.slice(0, 1) : Arr.dedupeWith(outside, (a, b) => a.way === b.way)
  return distinct.filter((skill) => !outside.includes(skill) || sources.includes(skill))
}

/** The skills that repeat a preferred one: by equal content, or by one name in agents' folders. */
export const findCopies = Effect.fnUntraced(function* <S extends SkillCopy>(
  reading: Reading,
  skills: ReadonlyArray<S>,
) {
  const ranked = byPreference(reading, skills)
  const equal = yield* equalCopies(reading, ranked)
  const names = new Map<S, string>()
  for (const skill of ranked.some(({ path }) => agentFolderOf(path)) ? ranked : []) {
    const { name, usable } = yield* summaryOf(reading, skill.path)
    if (usable) names.set(skill, name)
  }
  const adapted = sharing([...names.keys()], (skill) => names.get(skill) ?? "").flatMap((sameName) =>
    adaptations(sameName, equal).slice(1),
  )
  // A declared plugin comes in whole or not at all.
  return new Set([...equal, ...adapted].filter(({ way }) => way !== "declared"))
})
