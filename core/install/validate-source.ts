import * as Effect from "effect/Effect"
import { policyPath } from "../catalog/skill/read/companions.js"
import { isEntry } from "../catalog/skill/read/entry.js"
import { isError, type Problem, type Profile, reportTo } from "../catalog/skill/read/problem.js"
import { examineSkill, type ReadOptions } from "../catalog/skill/read/read.js"
import { overLimits } from "../files/tree/limits.js"
import { lastPart, parentOf } from "../files/tree/path.js"
import { type Tree, unsafeEntry } from "../files/tree/tree.js"
import { sourceRef } from "../kernel/origin.js"
import { type SourceRequest, Sources } from "../source/sources.js"
import { layoutOf } from "./discover/layout.js"
import { isWithin, nearest } from "./discover/listing.js"
import { pluginFaults } from "./read/plugin-faults.js"

/** Each skill of a tree as a tree of its own, by its folder. */
const skillsIn = (tree: Tree): ReadonlyMap<string, Tree> => {
  const folders = new Set(layoutOf(tree).skillFolders)
  const grouped = <Item extends { readonly path: string }>(items: ReadonlyArray<Item>) => {
    const groups = new Map(Array.from(folders, (folder) => [folder, [] as Item[]]))
    for (const item of items) {
      const folder = nearest(folders, parentOf(item.path))
      if (folder !== undefined)
        groups.get(folder)?.push({ ...item, path: item.path.slice(folder ? folder.length + 1 : 0) })
    }
    return groups
  }
  const files = grouped(tree.files)
  const unsafe = grouped(tree.unsafe)
  return new Map(
    Array.from(folders, (folder) => [
      folder,
      { name: lastPart(folder) || tree.name, files: files.get(folder) ?? [], unsafe: unsafe.get(folder) ?? [] },
    ]),
  )
}

const problemsOf = Effect.fnUntraced(function* ({ files, unsafe }: Tree, options: ReadOptions) {
  const problems: Array<Problem> = []
  const report = reportTo(problems, options.where)
  for (const entry of unsafe) report.error("unsafe-path", 1, unsafeEntry(entry).message)
  const tooLarge = overLimits("The skill", files)
  if (tooLarge) report.error(tooLarge.code, 1, tooLarge.message)
  if (tooLarge || !files.some(({ path }) => isEntry(path))) return problems
  // Of the other files, only the paths are checked.
  const read = yield* Effect.forEach(files, (file) =>
    isEntry(file.path) || file.path === policyPath
      ? Effect.map(file.read, (bytes) => ({ ...file, bytes }))
      : Effect.succeed({ ...file, bytes: new Uint8Array() }),
  )
  return [...problems, ...examineSkill(read, options).problems]
})

export const validateSource = Effect.fnUntraced(function* (request: SourceRequest, profile: Profile | undefined) {
  const source = yield* (yield* Sources).open(request)
  const { tree, origin, lone } = source
  // A typed URL may hold credentials; its origin never does.
  const root =
    "typed" in request && origin.kind === "path" ? request.typed.replace(/(?<=.)[\\/]+$/, "") : sourceRef(origin)
  const folderName = origin.kind === "path" && /[\\/]skill\.md$/i.test(sourceRef(origin)) ? tree.name : undefined
  const skills = skillsIn(tree)
  const problems: Array<Problem> = []
  const plugins = yield* pluginFaults(source)
  if (skills.size + plugins.size === 0)
    reportTo(problems, root).error("no-skill-file", 1, "There is no SKILL.md here, or in any folder below.")
  const placeOf = (folder: string) => (folder ? `${root}/${folder}` : root)
  const unusable: Array<string> = []
  for (const [folder, skill] of skills) {
    const options = { fallbackName: skill.name, where: placeOf(folder), profile, lone, folderName }
    const found = yield* problemsOf(skill, options)
    if (found.some(isError)) unusable.push(folder)
    problems.push(...found)
  }
  for (const [folder, fault] of plugins) {
    const isSaid = fault?.code !== "invalid-plugin" && unusable.some((skill) => isWithin(folder, skill))
    if (fault && !isSaid) reportTo(problems, placeOf(folder)).error(fault.code, 1, fault.message)
  }
  return { checked: skills.size, problems }
}, Effect.scoped)
