import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Plugin } from "../../catalog/plugin/plugin.js"
import { plugins } from "../../catalog/plugin/tables.js"
import { expandSets } from "../../catalog/set/members.js"
import { findSkill, lookUp, rowsNamed } from "../../catalog/skill/find.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { Refused } from "../../kernel/errors.js"
import { FOLLOWED, type Origin, sourceRef } from "../../kernel/origin.js"
import { readCatalog } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type Selection, selecting, together } from "../../ledger/rows/selection.js"
import { findPin, type Project, projectAround } from "../lock/open-project.js"
import type { Pin } from "../lock/pin.js"
import { originOf } from "../lock/pinning.js"
import type { Identified } from "./report.js"

/** A project's pin, or something in the library that changes as a whole. */
export type Installed = {
  readonly name: string
  /** The name that it came with. */
  readonly asked: string
  /** Where and at which commit it came from. */
  readonly from: Origin | undefined
} & (
  | { readonly scope: "project"; readonly kind: Pin["kind"]; readonly pin: Pin }
  | { readonly scope: "library"; readonly kind: "skill" | "runnable"; readonly record: Skill }
  | { readonly scope: "library"; readonly kind: "plugin"; readonly record: Plugin }
)

/** Installed from a source that can be asked again. `origin` names no commit, and so opens at the newest. */
export type Tracked = Installed & { readonly origin: Origin }

export const asTracked = (one: Installed): Tracked | undefined => {
  if (!one.from || one.from.kind === "upload" || one.from.kind === FOLLOWED) return undefined
  const { commit: _, ...origin } = one.from
  return { ...one, origin }
}

export const isWhole = (one: Installed): boolean =>
  (one.scope === "project" ? one.pin.whole : one.kind === "plugin" && one.record.whole) === true

export const identify = ({ name, kind, scope, origin }: Tracked): Identified => ({
  name,
  kind,
  scope,
  source: sourceRef(origin),
})

const ofSkill = (record: Skill): ReadonlyArray<Installed> => {
  const { name, asked, kind, origin: from, plugin, source } = record
  return plugin || kind === "command" || source === "builtin"
    ? []
    : [{ scope: "library", kind, name, asked, from, record }]
}

const ofPlugin = (record: Plugin): Installed => ({
  scope: "library",
  kind: "plugin",
  name: record.id,
  asked: record.asked,
  from: record.origin,
  record,
})

const ofPin = Effect.fnUntraced(function* (project: Project, pin: Pin) {
  const from = pin.source && (yield* originOf(project.root, pin.source))
  const one: Installed = { scope: "project", kind: pin.kind, name: pin.name, asked: pin.name, from, pin }
  return one
})

/** A skill or plugin by name. If the project has none either: all skills, to suggest one. */
const named = (name: string, pinned: boolean): Selection =>
  function* () {
    const catalog = yield [...rowsNamed(name), plugins.row(name)]
    const skill = lookUp(catalog, name)
    if (skill?.plugin) yield [plugins.row(skill.plugin.id)]
    else if (!skill && !pinned && !catalog.get(plugins, name)) yield [skills.all]
  }

/** By default, both the project's pins and the library. */
export interface Scope {
  readonly names?: ReadonlyArray<string> | undefined
  readonly cwd?: string | undefined
  readonly global?: boolean | undefined
  readonly project?: boolean | undefined
}

/** Everything in scope, or what is named. A plugin's skill stands for its plugin. */
export const findInstalled = Effect.fnUntraced(function* ({ names: typed = [], ...scope }: Scope) {
  const names = yield* expandSets(typed)
  const project = scope.global && !scope.project ? undefined : yield* projectAround(scope.cwd)
  const pinOf = (name: string) => project && findPin(project, name)
  const selection =
    names.length === 0
      ? selecting(skills.all, plugins.all)
      : together(names.map((name) => named(name, pinOf(name) !== undefined)))
  const catalog = scope.project && !scope.global ? undefined : yield* readCatalog(selection)

  const everything = Effect.gen(function* () {
    const pins = project ? yield* Effect.forEach(project.pins.values(), (pin) => ofPin(project, pin)) : []
    if (!catalog) return pins
    const [loose, whole] = [[...catalog.all(skills).values()], [...catalog.all(plugins).values()]]
    return [...pins, ...loose.flatMap(ofSkill), ...whole.map(ofPlugin)]
  })
  const byName = Effect.fnUntraced(function* (name: string) {
    const [pin, skill] = [pinOf(name), catalog && lookUp(catalog, name)]
    const plugin = skill && !skill.plugin ? undefined : catalog?.get(plugins, skill?.plugin?.id ?? name)
    if (catalog && !pin && !plugin) yield* findSkill(catalog, name)
    const found = [
      ...(project && pin ? [yield* ofPin(project, pin)] : []),
      ...(plugin ? [ofPlugin(plugin)] : skill ? ofSkill(skill) : []),
    ]
    if (found.length > 0) return found
    const message = skill ? `${name} is built in, and has no source.` : `${name} is not pinned in this project.`
    return yield* new Refused({ code: "invalid-input", message, facts: { name } })
  })

  const groups = names.length === 0 ? [yield* everything] : yield* Effect.forEach(names, byName)
  const all = new Map(groups.flat().map((one) => [`${one.scope} ${one.kind} ${one.name}`, one]))
  const installed = [...all.values()].sort((a, b) => (a.name === b.name ? 0 : a.name < b.name ? -1 : 1))
  return { project, installed }
})

/** For a decision that fetched or asked on the strength of a record that it read earlier. */
export const requireUnchanged = (catalog: Catalog, one: Installed & { readonly scope: "library" }) => {
  const now = one.kind === "plugin" ? catalog.get(plugins, one.record.id) : catalog.get(skills, one.record.id)
  if (JSON.stringify(now) === JSON.stringify(one.record)) return Either.void
  const message = `${one.name} changed while this was running. Run it again. Nothing was changed.`
  return Either.left(new Refused({ code: "changed-meanwhile", message, facts: { name: one.name } }))
}
