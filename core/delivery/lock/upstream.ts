import * as Effect from "effect/Effect"
import type { PluginDraft } from "../../catalog/plugin/read/draft.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { filesOf } from "../../install/consent.js"
import { listingOf } from "../../install/discover/listing.js"
import { openPlan, type Planned, planSource } from "../../install/plan.js"
import { readLooseSkill } from "../../install/read/read-skill.js"
import { readingOf } from "../../install/read/reading.js"
import { NotFound } from "../../kernel/errors.js"
import { type Origin, sourceRef } from "../../kernel/origin.js"
import type { OpenSource } from "../../source/sources.js"
import { joined } from "../paths.js"
import type { Kind } from "../tables.js"

/** What a source has now for one skill or plugin. */
export interface Upstream {
  readonly origin: Origin
  readonly files: ReadonlyArray<LoadedFile>
  /** Each by its folder, or its one file, among `files`. */
  readonly skills: ReadonlyArray<{ readonly path: string; readonly draft: Draft }>
  readonly plugin?: Planned<PluginDraft> | undefined
}

export const pluginUpstream = (plugin: Planned<PluginDraft>, origin: Origin): Upstream => {
  const { draft } = plugin
  return { origin, files: filesOf(draft), skills: draft.skills.filter(({ draft }) => draft.kind === "skill"), plugin }
}

export const skillUpstream = (draft: Draft, origin: Origin): Upstream => ({
  origin,
  files: draft.files,
  skills: [{ path: "", draft }],
})

/** `asked` is the id that a plugin came with. Its source may be a marketplace that only lists it. */
export const readUpstream = Effect.fnUntraced(function* (source: OpenSource, kind: Kind, asked: string, whole = false) {
  const { origin, tree } = source

  if (kind === "skill") return skillUpstream(yield* readLooseSkill(readingOf(source, listingOf(tree)), ""), origin)

  const wanted = { plugins: [asked], whole }
  const plan = yield* Effect.catchTag(planSource(source, wanted), "NotFound", () => openPlan({ origin }, wanted))
  const [plugin] = plan.plugins
  if (!plugin)
    return yield* new NotFound({ code: "not-found", message: `${sourceRef(origin)} no longer has plugin ${asked}.` })
  return pluginUpstream(plugin, origin)
}, Effect.scoped)

/** The same with only some of its files. */
export const keeping = (upstream: Upstream, keep: (file: LoadedFile) => boolean): Upstream => {
  const dropped = new Set(upstream.files.filter((file) => !keep(file)).map(({ path }) => path))
  const filter = <D extends Draft | PluginDraft>(draft: D, folder: string): D => ({
    ...draft,
    files: draft.files.filter(({ path }) => !dropped.has(joined(folder, path))),
  })
  const { plugin } = upstream
  const skills = plugin?.draft.skills.map((placed) => ({ ...placed, draft: filter(placed.draft, placed.path) })) ?? []
  return {
    ...upstream,
    files: upstream.files.filter(({ path }) => !dropped.has(path)),
    plugin: plugin && { ...plugin, draft: { ...filter(plugin.draft, ""), skills } },
  }
}
