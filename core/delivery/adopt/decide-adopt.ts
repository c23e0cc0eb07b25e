import * as Effect from "effect/Effect"
import { admit, importFacts } from "../../catalog/skill/admit.js"
import { SkillEdited } from "../../catalog/skill/events.js"
import { lookUp } from "../../catalog/skill/find.js"
import { prepare } from "../../catalog/skill/prepared-skill.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { isReadOnly, type Skill } from "../../catalog/skill/skill.js"
import { sameFiles } from "../../files/line-endings.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Consent } from "../../install/consent.js"
import type { Fact } from "../../ledger/events/definition.js"
import { evolve } from "../../ledger/rows/project.js"
import type { Project } from "../lock/open-project.js"
import { keyOf, type Pin } from "../lock/pin.js"
import { carriedBy, localFiles, pinnedFiles, sourceFor } from "../lock/pinning.js"
import { withPendingBlobs } from "../plan/blob-collector.js"
import type { PlanContext } from "../plan/context.js"
import type { Bundle } from "../plan/layout.js"
import { decideLinks, type LinkUpdate, targetsOf, userLayout } from "../plan/links.js"
import { decidePins, lastWritten, type PinUpdate, placed, replaceableFor } from "../plan/pins.js"
import { servedVersion, skillSubject } from "../plan/subject.js"
import { type Adoptable, draftOf } from "./adoptable.js"
import { asStored, revised } from "./revise.js"
import type { Traced } from "./trace-sources.js"

export interface Adoption {
  readonly found: ReadonlyArray<Adoptable & Traced>
  /** Units that Skillbook wrote, each with the files that the user has made of it. */
  readonly edited: ReadonlyArray<{ readonly bundle: Bundle; readonly files: ReadonlyArray<LoadedFile> }>
  readonly consent: Consent | undefined
}

const consentFor = (files: ReadonlyArray<LoadedFile>, consent: Consent | undefined) =>
  consent === "drop" || files.some(isScript) ? consent : undefined

const holds = (skill: Skill | undefined, files: ReadonlyArray<LoadedFile>) =>
  skill?.kind === "skill" && !skill.plugin
    ? Effect.map(servedVersion(skill, skill.digest), (own) => (sameFiles(own, files) ? skill : undefined))
    : Effect.succeed(undefined)

/** The library takes a skill whose name is free, and an edit to the version that it holds. `held` has both by name. */
export const intoLibrary = Effect.fnUntraced(function* (
  context: PlanContext,
  { found, edited, consent }: Adoption,
  now: string,
) {
  const { catalog, collector } = context
  const facts: Array<Fact> = []
  const held = new Map<string, Skill>()
  for (const { bundle, files } of edited) {
    const previous = bundle.kind === "skill" ? yield* holds(lookUp(catalog, bundle.name), bundle.files) : undefined
    if (!previous || isReadOnly(previous)) continue
    const next = yield* revised(context, previous, yield* asStored(previous, files), now)
    const skill = { ...next, scripts: files.some(isScript) ? (next.scripts ?? consent) : next.scripts }
    if (next !== previous) facts.push(SkillEdited.make({ skill, previous }))
    held.set(bundle.name, skill)
  }

  const arrivals: Array<{ readonly one: Adoptable & Traced; readonly draft: Draft }> = []
  for (const one of found) {
    const twin = yield* holds(lookUp(catalog, one.name), one.files)
    if (twin) held.set(one.name, twin)
    else arrivals.push({ one, draft: yield* draftOf(one) })
  }
  const prepared = yield* prepare(
    arrivals.map(({ one, draft }) => ({
      draft,
      source: "imported",
      origin: one.origin,
      scripts: consentFor(one.files, consent),
    })),
  )
  const withUpstream = prepared.map((skill, n) =>
    skill.origin ? { ...skill, upstream: collector.files(arrivals[n]?.one.base ?? []) } : skill,
  )
  for (const verdict of admit(catalog, withUpstream, { onConflict: "skip", now })) {
    if (verdict.outcome !== "added") continue
    collector.add(verdict.prepared.blobs)
    facts.push(...importFacts(verdict))
    held.set(verdict.skill.name, verdict.skill)
  }
  return { facts, held }
})

export const adoptInProject = Effect.fnUntraced(function* (
  context: PlanContext,
  project: Project,
  adoption: Adoption,
  now: string,
) {
  const { fingerprint } = project
  const written = yield* lastWritten(context.catalog, context.machine, project)
  const library = yield* intoLibrary(context, adoption, now)
  const updates: Array<PinUpdate> = []
  for (const { name, files, directories, origin, base } of adoption.found) {
    const pinned = pinnedFiles(base, fingerprint)
    const pin: Pin = {
      name,
      kind: "skill",
      source: yield* sourceFor(project.root, origin),
      scripts: consentFor(files, adoption.consent),
      agents: directories.flatMap(({ agent }) => agent ?? []),
      files: pinned,
      // Without a commit there is no getting these bytes again, so the lock carries them.
      local: localFiles(pinned, origin?.commit ? pinned : [], files, fingerprint),
    }
    updates.push({
      ...(yield* placed(context, project, pin, files, library.held.has(name))),
      before: [],
      handling: "spare",
    })
  }
  for (const { bundle, files } of adoption.edited) {
    const old = project.pins.get(keyOf(bundle))
    if (!old) continue
    const carried = new Set(carriedBy(old).map(({ path }) => path))
    const supplied = old.source?.commit ? old.files : old.files.filter(({ path }) => !carried.has(path))
    const pin = {
      ...old,
      scripts: old.scripts ?? consentFor(files, adoption.consent),
      local: localFiles(old.files, supplied, files, fingerprint),
    }
    const before = yield* replaceableFor(project, old, written.get(keyOf(old)))
    updates.push({
      ...(yield* placed(context, project, pin, files, library.held.has(bundle.name))),
      before,
      handling: "overwrite",
    })
  }
  const { facts, steps } = yield* decidePins(context, project, "adopt", updates)
  const warnings = adoption.found
    .filter(({ name }) => !library.held.has(name))
    .map(({ name }) => ({
      code: "name-taken",
      message: `${name} is pinned in the project only, as the library has another skill of that name.`,
    }))
  return { facts: [...library.facts, ...facts], steps, warnings, refused: [] }
})

export const adoptForUser = Effect.fnUntraced(function* (context: PlanContext, adoption: Adoption, now: string) {
  const library = yield* intoLibrary(context, adoption, now)
  const directories = new Map(adoption.found.map(({ name, directories }) => [name, directories]))
  const catalog = evolve(context.catalog, library.facts)
  const { facts, steps } = yield* withPendingBlobs(
    context.collector.blobs,
    Effect.forEach(library.held.values(), (skill) => {
      const subject = skillSubject(skill)
      const known = targetsOf(catalog, context.machine, subject)
      const added = (directories.get(skill.name) ?? []).filter(
        ({ root }) => !known.some(({ folder }) => folder === root),
      )
      const targets = [...known, ...added.map(({ root, agent }) => ({ folder: root, agent }))]
      return Effect.map(
        userLayout(catalog, subject, targets),
        (after): LinkUpdate => ({ subject, targets, after, handling: "overwrite" }),
      )
    }).pipe(Effect.flatMap((updates) => decideLinks(context, "adopt", updates))),
  )
  return {
    facts: [...library.facts, ...facts],
    steps,
    warnings: [],
    refused: adoption.found.filter(({ name }) => !library.held.has(name)),
  }
})
