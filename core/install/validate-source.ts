import * as Effect from "effect/Effect"
import { policyPath } from "../catalog/skill/read/companions.js"
import { isEntry } from "../catalog/skill/read/entry.js"
import { isError, type Problem, type Profile, reportTo } from "../catalog/skill/read/problem.js"
import { examineSkill, type ReadOptions } from "../catalog/skill/read/read.js"
import { overLimits } from "../files/tree/limits.js"
import { lastPart } from "../files/tree/path.js"
import { type Tree, unsafeEntry, unsafeIn } from "../files/tree/tree.js"
import { atOrOver } from "../inspect/finding.js"
import type { Refused } from "../kernel/errors.js"
import { sourceRef } from "../kernel/origin.js"
import { type OpenSource, type SourceRequest, Sources } from "../source/sources.js"
import { layoutOf } from "./discover/layout.js"
import { isWithin, listingOf, relativeTo } from "./discover/listing.js"
import { survey } from "./discover/survey.js"
import { inspectSource } from "./inspect-source.js"
import { fileWarnings, maxPointerBytes } from "./read/file-warnings.js"
import { readDeclared } from "./read/read-declared.js"
import { readingOf } from "./read/reading.js"

/** Each skill of a tree as a tree of its own, by its folder. */
const skillsIn = (tree: Tree): ReadonlyMap<string, Tree> => {
  const { skillFolders } = layoutOf(tree)
  const listing = listingOf(tree, skillFolders)
  return new Map(
    skillFolders.map((folder) => {
      const { files, unsafe } = listing.skillAt(folder)
      const rerooted = <A extends { readonly path: string }>(entry: A) => ({
        ...entry,
        path: relativeTo(folder, entry.path),
      })
      return [folder, { name: lastPart(folder) || tree.name, files: files.map(rerooted), unsafe: unsafe.map(rerooted) }]
    }),
  )
}

/** The folders of a source's declared plugins and unreadable manifests, each with what an add would refuse it for. */
const pluginFaults = Effect.fnUntraced(function* (source: OpenSource) {
  const { listing, offers } = yield* survey(source)
  const faults = new Map<string, Refused | undefined>()
  for (const offer of offers) {
    if (offer.kind === "unusable" && offer.broken) faults.set(offer.path, offer.error)
    if (offer.kind !== "declared") continue
    const read = Effect.as(readDeclared(readingOf(source, listing), offer), undefined)
    faults.set(offer.path, yield* Effect.catchTag(read, "Refused", Effect.succeed))
  }
  return faults
})

const problemsOf = Effect.fnUntraced(function* ({ files, unsafe }: Tree, options: ReadOptions) {
  const problems: Array<Problem> = []
  const report = reportTo(problems, options.where)
  const tooLarge = overLimits("The skill", files)
  for (const fault of [...unsafe.map(unsafeEntry), unsafeIn({ files, unsafe: [] }), tooLarge])
    if (fault) report.error(fault.code, 1, fault.message)
  if (tooLarge || !files.some(({ path }) => isEntry(path))) return problems
  // Of larger files, only the paths are checked.
  const read = yield* Effect.forEach(files, (file) =>
    isEntry(file.path) || file.path === policyPath || file.size <= maxPointerBytes
      ? Effect.map(file.read, (bytes) => ({ ...file, bytes }))
      : Effect.succeed({ ...file, bytes: new Uint8Array() }),
  )
  const examined = examineSkill(read, options)
  for (const { code, message } of fileWarnings("", read, examined.draft?.name)) report.warning(code, 1, message)
  return [...problems, ...examined.problems]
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
  const { inspected } = yield* inspectSource(source)
  const findings = inspected.flatMap((one) => atOrOver("medium", one.findings)).length
  return { checked: skills.size, problems, ...(findings > 0 && { findings }) }
}, Effect.scoped)
