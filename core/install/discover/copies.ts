import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Order from "effect/Order"
import { entryOf } from "../../catalog/skill/read/entry.js"
import type { TreeFile } from "../../files/tree/tree.js"
import { textOf } from "../../kernel/text.js"
import { summaryOf } from "../read/read-skill.js"
import type { Reading } from "../read/reading.js"
import { agentFolderOf, relativeTo } from "./listing.js"

/** How a skill would come in. Of several copies, the one whose way is earliest here is taken. */
const ways = ["declared", "ecosystem", "named", "loose", "unselected"] as const

export interface SkillCopy {
  readonly path: string
  readonly way: (typeof ways)[number]
}

const preference = ({ agentFolders }: Reading) => {
  const folders = [undefined, ...agentFolders, ".agents", ".claude"]
  const folderRank = (path: string) => {
    const rank = folders.indexOf(agentFolderOf(path))
    return rank < 0 ? folders.length : rank
  }
  return Order.combineAll<SkillCopy>([
    Order.mapInput(Order.number, ({ way }) => ways.indexOf(way)),
    Order.mapInput(Order.number, ({ path }) => folderRank(path)),
    Order.mapInput(Order.number, ({ path }) => path.length),
    Order.mapInput(Order.string, ({ path }) => path),
  ])
}

/** The groups of two or more items that share a key. Each keeps the order of `items`. */
const sharing = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string) =>
  Object.values(Arr.groupBy(items, (item) => `:${keyOf(item)}`)).filter((group) => group.length > 1)

const sameBytes = (a: TreeFile, b: TreeFile) =>
  Effect.zipWith(a.read, b.read, (x, y) => x.length === y.length && x.every((byte, at) => byte === y[at]))

/** Whether two skills have the same files. A source's root also holds its README and the like, which do not count. */
const sameContent = ({ listing }: Reading, a: string, b: string) => {
  const [whole, part] = b === "" ? [b, a] : [a, b]
  const held = new Map(listing.skillAt(whole).files.map((file) => [relativeTo(whole, file.path), file]))
  const { files } = listing.skillAt(part)
  if (whole !== "" && held.size !== files.length) return Effect.succeed(false)
  return Effect.every(files, (file) => {
    const other = held.get(relativeTo(part, file.path))
    return other?.size === file.size ? sameBytes(other, file) : Effect.succeed(false)
  }).pipe(Effect.orElseSucceed(() => false))
}

const equalCopies = Effect.fnUntraced(function* <S extends SkillCopy>(reading: Reading, ranked: ReadonlyArray<S>) {
  const entries = ranked.flatMap((skill) => {
    const { files, unsafe } = reading.listing.skillAt(skill.path)
    const entry = entryOf(files.map((file) => ({ ...file, path: relativeTo(skill.path, file.path) })))
    return entry && unsafe.length === 0 ? [{ skill, entry }] : []
  })
  const copies: Array<S> = []
  for (const sameSize of sharing(entries, ({ entry }) => String(entry.size))) {
    const originalsByText = new Map<string, Array<S>>()
    for (const { skill, entry } of sameSize) {
      const text = yield* Effect.match(entry.read, { onFailure: () => "", onSuccess: textOf })
      const originals = originalsByText.get(text) ?? []
      if (yield* Effect.exists(originals, ({ path }) => sameContent(reading, path, skill.path))) copies.push(skill)
      else originalsByText.set(text, [...originals, skill])
    }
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
  const ranked = Arr.sort(skills, preference(reading))
  const equal = new Set(yield* equalCopies(reading, ranked))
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
