import * as Effect from "effect/Effect"
import type { Plugin } from "../catalog/plugin/plugin.js"
import type { PluginDraft } from "../catalog/plugin/read/draft.js"
import { type PreparedSkill, type Provenance, toPrepared } from "../catalog/skill/prepared-skill.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import { type FileEntry, fileListBlob, packFiles, parseFileList } from "../files/file-list.js"
import { type Blob, blobOf, type Hashing, Sha256 } from "../kernel/digest.js"
import { newId } from "../kernel/ids.js"
import { within } from "../kernel/origin.js"
import { Progress } from "../kernel/progress.js"
import { join, relativeTo } from "./discover/listing.js"
import type { Plan, Planned } from "./plan.js"

export interface StagedSkill {
  /** Its place in the source, which decides who chooses a name first. */
  readonly path: string
  readonly draft: Draft
  readonly prepared: PreparedSkill
}

export interface StagedPlugin extends Planned<PluginDraft> {
  readonly plugin: Omit<Plugin, "createdAt" | "updatedAt">
  readonly skills: ReadonlyArray<StagedSkill>
  /** Those beyond its skills' own. */
  readonly blobs: ReadonlyArray<Blob>
}

/** A plan with every file hashed, ready to be decided on. */
export interface Staged {
  readonly skills: ReadonlyArray<StagedSkill>
  readonly plugins: ReadonlyArray<StagedPlugin>
}

type StageSkill = (path: string, draft: Draft, provenance: Provenance) => StagedSkill

/** A skill's files at their paths in its plugin, from the list that was hashed already. */
const filesInPlugin = ({ digest, blobs }: PreparedSkill, path: string, oneFile: boolean): ReadonlyArray<FileEntry> =>
  blobs
    .filter((blob) => blob.digest === digest)
    .flatMap(({ bytes }) => parseFileList(bytes))
    .map((file) => ({ ...file, path: oneFile ? path : join(path, file.path) }))

const stagePlugin = (sha256: Hashing, stageSkill: StageSkill, planned: Planned<PluginDraft>): StagedPlugin => {
  const { path: root, origin, scripts, draft } = planned
  const { id, name, version, format } = draft
  const shared = packFiles(sha256, draft.files)
  const blobs = shared.blobs.filter(({ digest }) => digest !== shared.digest)
  const keep = <B extends Blob>(blob: B): B["digest"] => {
    blobs.push(blob)
    return blob.digest
  }
  const text = (content: string) => keep(blobOf(sha256, content))
  const files = new Map(shared.files.map((file) => [file.path, file]))
  const skills = draft.skills.map(({ path, draft, scripts, oneFile = false }) => {
    const staged = stageSkill(join(root, path), draft, {
      source: "plugin",
      origin: within(origin, path),
      scripts,
      plugin: { id, path },
    })
    for (const file of filesInPlugin(staged.prepared, path, oneFile)) files.set(file.path, file)
    return staged
  })
  const plugin = {
    id,
    asked: id,
    name,
    version,
    description: draft.description ? text(draft.description) : undefined,
    license: draft.license,
    format,
    digest: keep(fileListBlob(sha256, [...files.values()])),
    presets: draft.presets.map((preset) => ({ id: preset.id, data: text(JSON.stringify(preset)) })),
    sites: draft.sites.map(({ pattern, prompt }) => ({ pattern, prompt: text(prompt) })),
    skipped: text(JSON.stringify(draft.skipped.map(({ path, reason }) => ({ path: relativeTo(root, path), reason })))),
    origin: planned.listedAt ?? origin,
    scripts,
    whole: draft.whole,
  }
  return { ...planned, plugin, skills, blobs }
}

export const stage = Effect.fn("stage")(function* (plan: Pick<Plan, "skills" | "plugins">) {
  const [sha256, batch, progress] = yield* Effect.all([Sha256, newId, Progress])
  const total = plan.plugins.reduce((sum, { draft }) => sum + draft.skills.length, plan.skills.length)
  let done = 0
  const stageSkill: StageSkill = (path, draft, provenance) => {
    progress.report({ label: "Hashing", done, total })
    return { path, draft, prepared: toPrepared(sha256, `${batch}-${(done++).toString(36)}`, draft, provenance) }
  }
  return {
    skills: plan.skills.map(({ path, draft, origin, scripts }) =>
      stageSkill(path, draft, { source: "imported", origin, scripts }),
    ),
    plugins: plan.plugins.map((planned) => stagePlugin(sha256, stageSkill, planned)),
  } satisfies Staged
})
