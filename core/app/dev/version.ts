import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { plugins } from "../../catalog/plugin/tables.js"
import { SkillId } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import type { Destination } from "../../delivery/agents/destination.js"
import { oneFolderEach, twoFolderAgents } from "../../delivery/agents/user-folders.js"
import { type AgentFolder, formFor, pluginsOf } from "../../delivery/forms/form.js"
import { render } from "../../delivery/forms/generate.js"
import type { FolderContent } from "../../delivery/plan/layout.js"
import { bundleOf, subjectsOf } from "../../delivery/plan/subject.js"
import { AgentFolders } from "../../delivery/port.js"
import type { Target } from "../../delivery/tables.js"
import { scanBlobs } from "../../history/stored-blobs.js"
import { install } from "../../install/install.js"
import { planSource } from "../../install/plan.js"
import type { Blob } from "../../kernel/digest.js"
import { sourceRef } from "../../kernel/origin.js"
import { currentCatalog } from "../../ledger/library.js"
import type { OpenSource } from "../../source/sources.js"
import type { Served } from "./served.js"

const grouped = (targets: ReadonlyArray<Target>): ReadonlyArray<AgentFolder> =>
  Object.entries(Arr.groupBy(targets, ({ folder }) => folder)).map(([root, own]) => ({
    root,
    path: "",
    form: own.some(({ insteadOf }) => insteadOf) ? "gemini-extension" : formFor(own.map(({ agent }) => agent)),
  }))

/** The folders in which `link` would put a skill, and a plugin. */
export const foldersByKind = Effect.fnUntraced(function* ({ project, readers, targets }: Destination) {
  const disk = yield* AgentFolders
  const inProject = project ? yield* project.foldersOf(readers) : []
  const forPlugins: Array<Target> = []
  for (const target of targets) {
    const form = pluginsOf(target.agent)
    if (typeof form !== "object") forPlugins.push(target)
    else
      forPlugins.push({ ...target, folder: yield* disk.resolve(disk.home(form.extensions)), insteadOf: target.folder })
  }
  return {
    skill: [...inProject, ...grouped(oneFolderEach(yield* twoFolderAgents, targets))],
    plugin: [...inProject, ...grouped(forPlugins)],
  }
})

export type FoldersByKind = Effect.Effect.Success<ReturnType<typeof foldersByKind>>

/** Adds a source to the library in use, which must be an empty one, so that it is read and held to policy as any add is. */
export const versionOf = Effect.fnUntraced(function* (source: OpenSource, folders: FoldersByKind, whole: boolean) {
  const plan = yield* planSource(source, { allIfSeveral: true, whole })
  const report = yield* install(plan, { scripts: "keep", onConflict: "rename", whole })
  const catalog = yield* currentCatalog
  const blobs: Array<Blob> = []
  yield* scanBlobs((page) => Effect.sync(() => blobs.push(...page)))
  const served: Served = {
    source: sourceRef(source.origin),
    // By its name, so that all saves of a skill count as one skill in the record of use.
    skills: [...catalog.all(skills).values()].map((skill) => ({ ...skill, id: SkillId.make(`dev:${skill.name}`) })),
    plugins: [...catalog.all(plugins).values()],
    blobs,
  }
  const copies: Array<FolderContent> = []
  for (const subject of subjectsOf(catalog).values())
    copies.push(...render(yield* bundleOf(subject, "native"), folders[subject.kind]))
  const renamed = report.skills.filter(({ name, asked, plugin }) => !plugin && name !== asked)
  return { served, copies, renamed, skipped: report.skipped }
})
