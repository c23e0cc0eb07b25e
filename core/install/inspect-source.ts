import * as Effect from "effect/Effect"
import { entryOf } from "../catalog/skill/read/entry.js"
import { examineSkill } from "../catalog/skill/read/read.js"
import { skillLimits } from "../files/tree/limits.js"
import { lastPart, parentOf } from "../files/tree/path.js"
import type { LoadedFile, Tree } from "../files/tree/tree.js"
import type { Finding } from "../inspect/finding.js"
import { findingsOf } from "../inspect/findings.js"
import type { Warning } from "../kernel/errors.js"
import { Progress } from "../kernel/progress.js"
import { count } from "../kernel/text.js"
import type { OpenSource } from "../source/sources.js"
import { layoutOf } from "./discover/layout.js"
import { inPathOrder, nearest, relativeTo } from "./discover/listing.js"
import { survey } from "./discover/survey.js"
import { loaderFor } from "./read/load.js"

/** Outside every skill and plugin, only these files can make an agent act. */
const looseWiring = /(?:^|\/)(?:marketplace|hooks|\.?mcp)\.json$|(?:^|\/)\.claude\/settings\.json$/

const unread = (path: string, reason: string): Finding => ({
  severity: "high",
  code: "not-inspected",
  path,
  line: 1,
  message: `This could not be inspected. ${reason}`,
  subject: path,
})

const nameOf = (files: ReadonlyArray<LoadedFile>, fallbackName: string) => {
  const entry = entryOf(files)
  return (entry && examineSkill([entry], { fallbackName, where: "" }).draft?.name) ?? fallbackName
}

/**
 * Inspects every skill and plugin of a source, whether or not an add would take it. A plugin has the files that are in
 * none of its skills. Only the files of those named `keep` stay in memory.
 */
export const inspectSource = Effect.fnUntraced(function* (source: OpenSource, keep?: string) {
  const { tree } = source
  const { offers } = yield* survey(source)
  const { skillFolders, runnableFolders, manifests, geminiManifests } = layoutOf(tree, Boolean(source.origin.path))
  const skills = new Set([...skillFolders, ...runnableFolders])
  const plugins = new Map([
    // A plugin of hooks alone is on offer to no plain add.
    ...[...manifests.keys(), ...geminiManifests.map(({ path }) => parentOf(path))].map(
      (folder) => [folder, lastPart(folder) || tree.name] as const,
    ),
    ...offers.flatMap((offer) =>
      offer.kind === "ecosystem" || offer.kind === "declared" || (offer.kind === "unusable" && offer.broken)
        ? [[offer.path, offer.id] as const]
        : [],
    ),
  ])
  const folders = new Set([...skills, ...plugins.keys()])
  const owner = ({ path }: { readonly path: string }) =>
    nearest(folders, parentOf(path)) ?? (looseWiring.test(path) ? "" : undefined)
  const parts = new Map<string, { files: Array<Tree["files"][number]>; unsafe: Array<Tree["unsafe"][number]> }>()
  const partOf = (folder: string | undefined) => {
    if (folder !== undefined && !parts.has(folder)) parts.set(folder, { files: [], unsafe: [] })
    return folder === undefined ? undefined : parts.get(folder)
  }
  for (const file of tree.files) partOf(owner(file))?.files.push(file)
  for (const entry of tree.unsafe) partOf(owner(entry))?.unsafe.push(entry)

  const progress = yield* Progress
  const inspected = []
  for (const [path, part] of [...parts].sort(([a], [b]) => inPathOrder(a, b))) {
    progress.report({ label: "Inspecting", done: inspected.length, total: parts.size })
    const loaded = yield* loaderFor("It", skillLimits)(part.files, path).pipe(
      Effect.catchTag("Refused", Effect.succeed),
    )
    const files = Array.isArray(loaded) ? loaded : []
    const findings = [
      ...(Array.isArray(loaded) ? findingsOf(files) : [unread(".", loaded.message)]),
      ...part.unsafe.map((entry) => unread(relativeTo(path, entry.path), `It ${entry.reason}.`)),
    ]
    if (!folders.has(path) && findings.length === 0) continue
    const kind = skills.has(path) ? ("skill" as const) : ("plugin" as const)
    const folderName = lastPart(path) || tree.name
    const name = kind === "skill" ? nameOf(files, folderName) : (plugins.get(path) ?? folderName)
    inspected.push({ name, kind, path, findings, files: name === keep ? files : [] })
  }

  const remote = offers.filter(({ kind }) => kind === "remote").length
  const message = `The source lists ${count(remote, "plugin")} from elsewhere, which were neither fetched nor inspected.`
  const warnings: ReadonlyArray<Warning> = [...source.warnings, ...(remote > 0 ? [{ code: "remote", message }] : [])]
  return { inspected, warnings }
})
