import * as Either from "effect/Either"
import { notFound } from "../../kernel/did-you-mean.js"
import { Refused, remedy } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { type Selection, selecting } from "../../ledger/rows/selection.js"
import { pluginSwitches } from "../skill/tables.js"
import { PresetCreated, PresetEdited, PresetRemoved } from "./events.js"
import { allPlugins } from "./find.js"
import type { Preset } from "./plugin.js"
import { plugins, presets } from "./tables.js"

export interface HeldPreset extends Preset {
  readonly plugin?: string
}

/** The user's presets and the plugins', by id. */
export const allPresets = (catalog: Catalog): ReadonlyArray<HeldPreset> =>
  [
    ...catalog.all(presets).values(),
    ...allPlugins(catalog).flatMap((plugin) =>
      plugin.presets.map(({ id, data }) => ({ id: `${plugin.id}:${id}`, data, plugin: plugin.id })),
    ),
  ].sort((a, b) => (a.id < b.id ? -1 : 1))

/** The rows that `allPresets` reads, and the switches of their plugins. */
export const presetRows: Selection = selecting(presets.all, plugins.all, pluginSwitches.all)

export const findPreset = (catalog: Catalog, id: string) => {
  const all = catalog.derive(allPresets)
  return Either.fromNullable(
    all.find((preset) => preset.id === id),
    () =>
      notFound(
        "preset named",
        id,
        all.map((preset) => preset.id),
        "presetList",
      ),
  )
}

const readOnlyPreset = (id: string, plugin: string) =>
  new Refused({
    code: "read-only",
    message: `${id} belongs to plugin ${plugin}, and changes only with it.`,
    facts: { name: id, plugin },
    remedies: [remedy("make your own", "presetCopy", { id, to: null })],
  })

export const findOwnPreset = (catalog: Catalog, id: string) =>
  Either.flatMap(findPreset(catalog, id), (preset) =>
    preset.plugin === undefined ? Either.right(preset) : Either.left(readOnlyPreset(id, preset.plugin)),
  )

export const decideCopyPreset = (
  catalog: Catalog,
  copyOf: string,
  preset: Preset,
): Either.Either<ReadonlyArray<Fact>, Refused<"name-taken">> => {
  if (!catalog.get(presets, preset.id)) return Either.right([PresetCreated.make({ preset, copyOf })])
  const message = `You have a preset named ${preset.id}. Choose another name.`
  return Either.left(new Refused({ code: "name-taken", message, facts: { name: preset.id } }))
}

export const decideEditPreset = (catalog: Catalog, preset: Preset) =>
  Either.map(findOwnPreset(catalog, preset.id), (previous) =>
    previous.data === preset.data ? [] : [PresetEdited.make({ preset, previous })],
  )

export const decideRemovePreset = (catalog: Catalog, id: string) =>
  Either.map(findOwnPreset(catalog, id), (preset) => [PresetRemoved.make({ preset })])
