import * as Either from "effect/Either"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { plugins } from "../catalog/plugin/tables.js"
import type { OnConflict } from "../catalog/skill/admit.js"
import { withSuffix } from "../catalog/skill/name.js"
import { Refused } from "../kernel/errors.js"
import { samePlace, sourceRef } from "../kernel/origin.js"
import { count } from "../kernel/text.js"
import type { Catalog } from "../ledger/rows/rows.js"
import type { StagedPlugin } from "./stage.js"

export interface Terms {
  readonly onConflict: OnConflict
  /** Replaces installed plugins whatever `onConflict` says, which then applies to skills alone. */
  readonly upgrade?: boolean | undefined
  readonly now: string
}

/** What becomes of one plugin. `holder` is the installed plugin that it met, and `plugin` the record that results. */
export type PluginVerdict = { readonly staged: StagedPlugin; readonly plugin: Plugin } & (
  | { readonly outcome: "added"; readonly holder?: undefined }
  | { readonly outcome: "renamed" | "replaced" | "unchanged" | "skipped" | "refused"; readonly holder: Plugin }
)

/** A version that only a marketplace gave is not seen again in the plugin's own folder. */
const isSame = (installed: Plugin, { digest, version = installed.version }: Plugin) =>
  digest === installed.digest && version === installed.version

/** A plugin is replaced only when that is asked for. Another source's plugin of the same id can be given a number. */
export const admitPlugins = (
  catalog: Catalog,
  arriving: ReadonlyArray<StagedPlugin>,
  terms: Terms,
): ReadonlyArray<PluginVerdict> => {
  const { onConflict, upgrade, now } = terms
  const present = catalog.all(plugins)
  const kin = new Map([...present.values()].map((plugin) => [`${plugin.asked}\n${sourceRef(plugin.origin)}`, plugin]))
  const taken = new Set([...present.keys(), ...arriving.map(({ plugin }) => plugin.id)])
  const holders = new Map(present)
  const settled = new Set<string>()

  const judge = (staged: StagedPlugin): PluginVerdict => {
    const plugin = { ...staged.plugin, createdAt: now, updatedAt: now }
    const holder = kin.get(`${plugin.asked}\n${sourceRef(plugin.origin)}`) ?? holders.get(plugin.id)
    if (!holder) return { outcome: "added", staged, plugin }
    const isKin = samePlace(holder.origin, plugin.origin)
    if (isKin && isSame(holder, plugin)) return { outcome: "unchanged", staged, plugin: holder, holder }
    if ((upgrade || onConflict === "overwrite") && !settled.has(holder.id)) {
      return { outcome: "replaced", staged, plugin: { ...plugin, id: holder.id, createdAt: holder.createdAt }, holder }
    }
    if (onConflict !== "rename" || isKin)
      return { outcome: onConflict === "skip" ? "skipped" : "refused", staged, plugin, holder }
    let n = 2
    while (taken.has(withSuffix(plugin.id, n))) n++
    return { outcome: "renamed", staged, plugin: { ...plugin, id: withSuffix(plugin.id, n) }, holder }
  }

  return arriving.map((staged) => {
    const verdict = judge(staged)
    const { id } = verdict.plugin
    if (!holders.has(id)) holders.set(id, verdict.plugin)
    taken.add(id)
    settled.add(id)
    return verdict
  })
}

export const describeHolder = ({ id, version, origin }: Plugin): string =>
  `plugin ${id}${version ? ` ${version}` : ""} is installed from ${sourceRef(origin)}`

export const refusePluginConflicts = (verdicts: ReadonlyArray<PluginVerdict>): Either.Either<void, Refused> => {
  const details = verdicts.flatMap(({ outcome, plugin, holder }) =>
    outcome === "refused" ? [{ subject: plugin.id, note: describeHolder(holder) }] : [],
  )
  if (details.length === 0) return Either.void
  const what =
    details.length === 1
      ? `The ${details[0]?.note}, and this one has other content or another source`
      : `${count(details.length, "plugin")} are installed already, with other content or from another source`
  const way =
    "Replace with --upgrade (or --on-conflict overwrite), which keeps ids and switches, or keep what you have with --on-conflict skip."
  return Either.left(new Refused({ code: "name-taken", message: `${what}.\n${way} Nothing was installed.`, details }))
}
