import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { toName } from "../../catalog/skill/name.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { sameFiles } from "../../files/line-endings.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { planSource } from "../../install/plan.js"
import { type Hashing, Sha256 } from "../../kernel/digest.js"
import type { Warning } from "../../kernel/errors.js"
import { type Origin, within } from "../../kernel/origin.js"
import type { OpenSource } from "../../source/sources.js"
import { withSources } from "../lock/open-origins.js"
import type { Project } from "../lock/open-project.js"
import { originOf } from "../lock/pinning.js"
import { type Provenance, parseSkillsCliLock, skillsCliHash } from "../lock/skills-cli-lock.js"
import { below, joined } from "../paths.js"
import { loadAll } from "../plan/step.js"
import { AgentFolders } from "../port.js"

interface Version {
  readonly origin: Origin
  readonly files: ReadonlyArray<LoadedFile>
}

export interface Traced {
  readonly files: ReadonlyArray<LoadedFile>
  /** It has a commit only if that commit is known to hold `base`. */
  readonly origin?: Origin | undefined
  /** As much as is known of what the source gave, before any edit. */
  readonly base: ReadonlyArray<LoadedFile>
}

export const readProvenance = Effect.fnUntraced(function* (project: Project | undefined) {
  const disk = yield* AgentFolders
  const files = project
    ? [joined(project.root, "skills-lock.json")]
    : [disk.home("$state/skills/.skill-lock.json"), disk.home("~/.agents/.skill-lock.json")]
  for (const file of files) {
    const bytes = yield* disk.readFile(project ? file : yield* disk.resolve(file))
    if (bytes) return yield* parseSkillsCliLock(bytes, file)
  }
  return new Map<string, Provenance>()
})

const versionIn = Effect.fnUntraced(function* (source: OpenSource, name: string, exact: boolean) {
  const isIts = (path: string) => toName(lastPart(parentOf(path))) === name && isEntry(lastPart(path))
  const [entry, ...rivals] = exact ? [] : source.tree.files.filter(({ path }) => isIts(path))
  if (!exact && (!entry || rivals.length > 0)) {
    const [planned] = (yield* planSource(source, { skills: [name] })).skills
    return planned && { origin: planned.origin, files: planned.draft.files }
  }
  const folder = entry ? parentOf(entry.path) : ""
  const files = source.tree.files.flatMap((file) => {
    const path = below(folder, file.path)
    return path ? [{ ...file, path }] : []
  })
  const version: Version = { origin: within(source.origin, folder), files: yield* loadAll(files, name) }
  return version
}, Effect.scoped)

/** The `skills` CLI records a hash and no commit. Whichever side matches that hash is the base for later merges. */
const settle = (
  sha256: Hashing,
  files: ReadonlyArray<LoadedFile>,
  origin: Origin,
  hash: string | undefined,
  now: Version | undefined,
): Traced => {
  // It hashes this file, but does not copy it.
  const uncopied =
    now?.files.filter(({ path }) => lastPart(path) === "metadata.json" && !files.some((file) => file.path === path)) ??
    []
  const whole = [...files, ...uncopied]
  if (now && (sameFiles(whole, now.files) || skillsCliHash(sha256, now.files) === hash))
    return { files: whole, origin: now.origin, base: now.files }
  const { commit: _, ...place } = now?.origin ?? origin
  const unedited = [files, whole].find((candidate) => skillsCliHash(sha256, candidate) === hash)
  const agreed = files.filter((file) => sameFiles([file], now?.files.filter(({ path }) => path === file.path) ?? []))
  return { files: unedited ?? files, origin: place, base: unedited ?? agreed }
}

/** Finds where skills came from, by the `skills` CLI's lock, and unless `offline` at which commit. */
export const traceSources = Effect.fnUntraced(function* <
  Skill extends { readonly name: string; readonly files: ReadonlyArray<LoadedFile> },
>(project: Project | undefined, skills: ReadonlyArray<Skill>, offline: boolean) {
  const [sha256, recorded] = [yield* Sha256, yield* readProvenance(project)]
  const known = []
  for (const skill of skills) {
    const { origin, exact = false, hash } = recorded.get(toName(skill.name)) ?? {}
    if (origin) known.push({ skill, exact, hash, origin: project ? yield* originOf(project.root, origin) : origin })
  }
  const fetched = yield* withSources(offline ? [] : known, (source, { skill, exact }) =>
    versionIn(source, toName(skill.name), exact),
  )
  const versions = new Map(fetched.map(({ item, result }) => [item, Either.getOrUndefined(result)]))
  const traces = new Map(
    known.map((item) => [item.skill, settle(sha256, item.skill.files, item.origin, item.hash, versions.get(item))]),
  )
  const warnings = fetched.flatMap(
    ({ item, result }): ReadonlyArray<Warning> =>
      Either.isLeft(result)
        ? [{ code: "unreachable", message: `${item.skill.name} is adopted without a commit. ${result.left.message}` }]
        : [],
  )
  const traced = skills.map((skill): Skill & Traced => ({ ...skill, base: [], ...traces.get(skill) }))
  const untraced = skills
    .filter((skill) => recorded.has(toName(skill.name)) && !traces.has(skill))
    .map(({ name }) => ({
      code: "unknown-source",
      message: `${name} is adopted without a source, as its sourceType is not one that Skillbook fetches.`,
    }))
  return { traced, warnings: [...warnings, ...untraced] }
})
