import * as Effect from "effect/Effect"
import { fencesOf, lineAt } from "../catalog/skill/read/body.js"
import { policyPath } from "../catalog/skill/read/companions.js"
import { entryOf, isEntry } from "../catalog/skill/read/entry.js"
import { readFields } from "../catalog/skill/read/frontmatter.js"
import { maxSkillBytes } from "../catalog/skill/read/parse.js"
import { isError, type Problem, type Profile, type Report, reportTo } from "../catalog/skill/read/problem.js"
import { examineSkill, type ReadOptions } from "../catalog/skill/read/read.js"
import { overLimits } from "../files/tree/limits.js"
import { lastPart } from "../files/tree/path.js"
import { type LoadedFile, type Tree, unsafeEntry, unsafeIn } from "../files/tree/tree.js"
import { atOrOver } from "../inspect/finding.js"
import type { Refused } from "../kernel/errors.js"
import { sourceRef } from "../kernel/origin.js"
import { textOf } from "../kernel/text.js"
import { type OpenSource, type SourceRequest, Sources } from "../source/sources.js"
import { layoutOf } from "./discover/layout.js"
import { isWithin, join, listingOf, relativeTo } from "./discover/listing.js"
import { type Survey, survey } from "./discover/survey.js"
import { inspectSource } from "./inspect-source.js"
import { deadEndsIn, mayHaveDeadEnds } from "./lint/dead-ends.js"
import { lintEntry } from "./lint/entry.js"
import { lintSpec } from "./lint/spec.js"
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
const pluginFaults = Effect.fnUntraced(function* (source: OpenSource, { listing, offers }: Survey) {
  const faults = new Map<string, Refused | undefined>()
  for (const offer of offers) {
    if (offer.kind === "unusable" && offer.broken) faults.set(offer.path, offer.error)
    if (offer.kind !== "declared") continue
    const read = Effect.as(readDeclared(readingOf(source, listing), offer), undefined)
    faults.set(offer.path, yield* Effect.catchTag(read, "Refused", Effect.succeed))
  }
  return faults
})

const lint = (entry: LoadedFile, profile: Profile | undefined, report: Report) => {
  const text = textOf(entry.bytes)
  const fences = fencesOf(text)
  if (!fences) return
  // The reader has reported what is wrong with the YAML.
  const fields = readFields(
    text.slice(fences.start, fences.end),
    lineAt(text, fences.start),
    "warning",
    reportTo([], ""),
  )
  lintEntry(text, fields, report)
  if (profile === "spec") lintSpec(entry, fields, report)
}

const problemsOf = Effect.fnUntraced(function* (
  { files, unsafe }: Tree,
  options: ReadOptions,
  shownAs: (path: string) => string,
  deadEnds: (file: LoadedFile) => ReturnType<ReturnType<typeof deadEndsIn>>,
) {
  const problems: Array<Problem> = []
  const report = reportTo(problems, options.where)
  const tooLarge = overLimits("The skill", files)
  for (const fault of [...unsafe.map(unsafeEntry), unsafeIn({ files, unsafe: [] }), tooLarge])
    if (fault) report.error(fault.code, 1, fault.message)
  if (tooLarge || !files.some(({ path }) => isEntry(path))) return problems
  // Of other large files, only the paths are checked.
  const read = yield* Effect.forEach(files, (file) =>
    isEntry(file.path) ||
    file.path === policyPath ||
    file.size <= (mayHaveDeadEnds(file.path) ? maxSkillBytes : maxPointerBytes)
      ? Effect.map(file.read, (bytes) => ({ ...file, bytes }))
      : Effect.succeed({ ...file, bytes: new Uint8Array() }),
  )
  const examined = examineSkill(read, options)
  for (const { code, message } of fileWarnings("", read, examined.draft?.name)) report.warning(code, 1, message)
  problems.push(...examined.problems)
  const entry = entryOf(read)
  if (!entry || examined.problems.some(({ code }) => code === "too-large" || code === "not-utf8")) return problems
  lint(entry, options.profile, reportTo(problems, shownAs(entry.path)))
  for (const file of options.lone ? [] : read) if (mayHaveDeadEnds(file.path)) problems.push(...(yield* deadEnds(file)))
  return problems
})

/** Checks a source that messages call `root`. `unusable` are the folders of the skills and plugins with errors. */
export const checkSource = Effect.fnUntraced(function* (source: OpenSource, root: string, profile?: Profile) {
  const { tree, origin, lone } = source
  const folderName = origin.kind === "path" && /[\\/]skill\.md$/i.test(sourceRef(origin)) ? tree.name : undefined
  const skills = skillsIn(tree)
  const problems: Array<Problem> = []
  const surveyed = yield* survey(source)
  const plugins = yield* pluginFaults(source, surveyed)
  if (skills.size + plugins.size === 0)
    reportTo(problems, root).error("no-skill-file", 1, "There is no SKILL.md here, or in any folder below.")
  const placeOf = (path: string) => (path && !lone ? `${root}/${path}` : root)
  const { inspected } = yield* inspectSource(source)
  const names = new Map(inspected.flatMap(({ kind, path, name }) => (kind === "skill" ? [[path, name]] : [])))
  const deadEnds = deadEndsIn(source, surveyed, names)
  const unusable: Array<string> = []
  for (const [folder, skill] of skills) {
    const options = { fallbackName: skill.name, where: placeOf(folder), profile, lone, folderName }
    const shownAs = (path: string) => placeOf(join(folder, path))
    const found = yield* problemsOf(skill, options, shownAs, (file) => deadEnds(folder, file, shownAs(file.path)))
    if (found.some(isError)) unusable.push(folder)
    problems.push(...found.sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)))
  }
  const faultyPlugins: Array<string> = []
  for (const [folder, fault] of plugins) {
    const isSaid = fault?.code !== "invalid-plugin" && unusable.some((skill) => isWithin(folder, skill))
    if (!fault || isSaid) continue
    reportTo(problems, placeOf(folder)).error(fault.code, 1, fault.message)
    faultyPlugins.push(folder)
  }
  let findings = 0
  for (const one of inspected) {
    for (const { code, path, line, message } of atOrOver("medium", one.findings)) {
      findings++
      if (code !== "secret") continue
      const advice = "Remove it, and replace it if it was ever shared."
      reportTo(problems, placeOf(join(one.path, path))).warning(code, line, `${message} ${advice}`)
    }
  }
  return { checked: skills.size, problems, findings, unusable: { skills: unusable, plugins: faultyPlugins } }
}, Effect.scoped)

export const validateSource = Effect.fnUntraced(function* (request: SourceRequest, profile: Profile | undefined) {
  const source = yield* (yield* Sources).open(request)
  // A typed URL may hold credentials; its origin never does.
  const isPath = "typed" in request && source.origin.kind === "path"
  const root = isPath ? request.typed.replace(/(?<=.)[\\/]+$/, "") : sourceRef(source.origin)
  const { checked, problems, findings } = yield* checkSource(source, root, profile)
  return { checked, problems, ...(findings > 0 && { findings }) }
}, Effect.scoped)
