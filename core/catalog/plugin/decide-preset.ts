import * as Either from "effect/Either"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Refused } from "../../kernel/errors.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { PresetCreated, PresetEdited, PresetRemoved } from "./events.js"
import { allPlugins } from "./find.js"
import type { Preset } from "./plugin.js"
import { presets } from "./tables.js"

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

export const findPreset = (catalog: Catalog, id: string): Either.Either<HeldPreset, NotFound> => {
  const all = catalog.derive(allPresets)
  return Either.fromNullable(
    all.find((preset) => preset.id === id),
    () => {
      const hint =
        didYouMean(
          id,
          all.map((preset) => preset.id),
        ) || ' "skillbook preset list" shows what there is.'
      return new NotFound({ code: "not-found", message: `There is no preset named "${id}".${hint}` })
    },
  )
}

export const findOwnPreset = (catalog: Catalog, id: string): Either.Either<Preset, NotFound | Refused> =>
  Either.flatMap(findPreset(catalog, id), (preset) => {
    const message = `${id} belongs to plugin ${preset.plugin}, and changes only with it. Make your own with "skillbook preset copy ${id} NEW".`
    return preset.plugin === undefined ? Either.right(preset) : Either.left(new Refused({ code: "read-only", message }))
  })

type Decided = Either.Either<ReadonlyArray<Fact>, NotFound | Refused>

export const decideCopyPreset = (catalog: Catalog, copyOf: string, preset: Preset): Decided =>
  catalog.get(presets, preset.id)
    ? Either.left(
        new Refused({ code: "name-taken", message: `You have a preset named ${preset.id}. Choose another name.` }),
      )
    : Either.right([PresetCreated.make({ preset, copyOf })])

export const decideEditPreset = (catalog: Catalog, preset: Preset): Decided =>
  Either.map(findOwnPreset(catalog, preset.id), (previous) =>
    previous.data === preset.data ? [] : [PresetEdited.make({ preset, previous })],
  )

export const decideRemovePreset = (catalog: Catalog, id: string): Decided =>
  Either.map(findOwnPreset(catalog, id), (preset) => [PresetRemoved.make({ preset })])
