import { skillsOf } from "../catalog/plugin/find.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { plugins } from "../catalog/plugin/tables.js"
import type { OnConflict } from "../catalog/skill/admit.js"
import { withSuffix } from "../catalog/skill/name.js"
import { samePlace, sourceRef } from "../kernel/origin.js"
import type { Catalog } from "../ledger/rows/rows.js"
import type { StagedPlugin } from "./stage.js"

export interface Terms {
  readonly onConflict: OnConflict
  /** Replaces installed plugins whatever `onConflict` says, which then applies to skills alone. */
  readonly upgrade?: boolean | undefined
  readonly now: string
}

/** What becomes of one plugin. `holder` is the plugin that it met, and `plugin` the record that results. */
export type PluginVerdict = {
  readonly staged: StagedPlugin
  readonly plugin: Plugin
  /** The other plugin of the same source that has its id, if that is the conflict. */
  readonly rival?: StagedPlugin | undefined
} & (
  | { readonly outcome: "added"; readonly holder?: undefined }
  | { readonly outcome: "renamed" | "replaced" | "unchanged" | "skipped" | "refused"; readonly holder: Plugin }
)

/** A version that only a marketplace gave is not seen again in the plugin's own folder. */
const isSame = (installed: Plugin, { digest, whole, version = installed.version }: Plugin) =>
  whole === installed.whole && digest === installed.digest && version === installed.version

/** Taking the rest of an installed version replaces nothing that the user has, so it is no conflict. */
const completes = (catalog: Catalog, installed: Plugin, { plugin, skills }: StagedPlugin) => {
  if (!plugin.whole || installed.whole || plugin.version !== installed.version) return false
  const arriving = new Set(skills.map(({ prepared }) => prepared.digest))
  return skillsOf(catalog, installed.id).every(({ digest }) => arriving.has(digest))
}

/** Equal for versions of one plugin. All uploads share a place, so only equal content relates two of them. */
const versionKey = ({ asked, origin, digest }: Plugin) =>
  `${asked}\n${sourceRef(origin)}\n${origin.kind === "upload" ? digest : ""}`

/** A plugin is replaced only when that is asked for. Another source's plugin of the same id can be given a number. */
export const admitPlugins = (
  catalog: Catalog,
  arriving: ReadonlyArray<StagedPlugin>,
  { onConflict, upgrade, now }: Terms,
): ReadonlyArray<PluginVerdict> => {
  if (arriving.length === 0) return []
  const holders = new Map(catalog.all(plugins))
  const versions = new Map(Array.from(holders.values(), (plugin) => [versionKey(plugin), plugin]))
  const taken = new Set([...holders.keys(), ...arriving.map(({ plugin }) => plugin.id)])
  const claims = new Map<string, StagedPlugin>()

  const judge = (staged: StagedPlugin): PluginVerdict => {
    const plugin = { ...staged.plugin, createdAt: now, updatedAt: now }
    const version = versions.get(versionKey(plugin))
    const holder = version ?? holders.get(plugin.id)
    if (!holder) return { outcome: "added", staged, plugin }
    if (version && isSame(version, plugin)) return { outcome: "unchanged", staged, plugin: holder, holder }
    const met = { staged, holder, rival: claims.get(holder.id) }
    const replaces = upgrade || onConflict === "overwrite" || (version && completes(catalog, version, staged))
    if (replaces && !met.rival) {
      return { outcome: "replaced", ...met, plugin: { ...plugin, id: holder.id, createdAt: holder.createdAt } }
    }
    if (onConflict !== "rename" || (plugin.origin.kind !== "upload" && samePlace(holder.origin, plugin.origin))) {
      return { outcome: onConflict === "skip" ? "skipped" : "refused", ...met, plugin }
    }
    let n = 2
    while (taken.has(withSuffix(plugin.id, n))) n++
    return { outcome: "renamed", ...met, plugin: { ...plugin, id: withSuffix(plugin.id, n) } }
  }

  return arriving.map((staged) => {
    const verdict = judge(staged)
    const { plugin, holder = plugin } = verdict
    if (verdict.outcome === "added") holders.set(plugin.id, plugin)
    if (!claims.has(holder.id)) claims.set(holder.id, staged)
    taken.add(plugin.id)
    return verdict
  })
}

export const describePluginConflict = ({ holder, rival, staged }: PluginVerdict): string | undefined => {
  if (rival)
    return `The source has two plugins named ${staged.plugin.id}: ${rival.path || "."} and ${staged.path || "."}`
  if (!holder) return undefined
  const { id, version, origin } = holder
  return `The plugin ${id}${version ? ` ${version}` : ""} is installed from ${sourceRef(origin)}`
}
