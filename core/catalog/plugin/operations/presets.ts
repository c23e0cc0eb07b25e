import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { blobOf, Sha256 } from "../../../kernel/digest.js"
import { Refused } from "../../../kernel/errors.js"
import { FileText } from "../../../kernel/input-limits.js"
import { operation } from "../../../kernel/operation.js"
import { bytesOf, PURGED, textOrPurged } from "../../../kernel/text.js"
import { change } from "../../../ledger/change.js"
import { readCatalog, readContent } from "../../../ledger/library.js"
import type { Catalog } from "../../../ledger/rows/rows.js"
import { readBlob } from "../../content.js"
import { isPluginOn } from "../../skill/tables.js"
import {
  allPresets,
  decideCopyPreset,
  decideEditPreset,
  decideRemovePreset,
  findOwnPreset,
  findPreset,
  type HeldPreset,
  presetRows,
} from "../decide-preset.js"
import { checkJson, parseJson } from "../read/json-file.js"
import { PresetData, PresetId } from "../read/preset-file.js"

const ById = Schema.Struct({ id: Schema.String })

const PresetView = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  base: Schema.Struct({ connectionId: Schema.String, modelId: Schema.String }),
  icon: Schema.optional(Schema.String),
  systemPrompt: Schema.optional(Schema.String),
  skills: Schema.optional(Schema.Array(Schema.String)),
  params: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.Unknown })),
  source: Schema.Literal("user", "plugin"),
  plugin: Schema.optional(Schema.String),
  enabled: Schema.Boolean,
  /** The preset as written, fields that Skillbook does not know included. */
  data: Schema.Unknown,
})

const dataOf = (bytes: Uint8Array | undefined): PresetData =>
  bytes
    ? JSON.parse(textOrPurged(bytes))
    : { id: PURGED, name: PURGED, base: { connectionId: PURGED, modelId: PURGED } }

const viewOf = (catalog: Catalog, { id, plugin }: HeldPreset, data: PresetData): typeof PresetView.Type => {
  const { name, base, icon, systemPrompt, skills, params } = data
  const source = plugin === undefined ? "user" : "plugin"
  const enabled = plugin === undefined || isPluginOn(catalog, plugin)
  return { id, name, base, icon, systemPrompt, skills, params, source, plugin, enabled, data }
}

const asInput = ({ message }: Refused) => new Refused({ code: "invalid-input", message })

const readData = (text: string, where: string) =>
  parseJson(bytesOf(text), where).pipe(
    Either.flatMap((json) => checkJson(PresetData, json, where)),
    Either.mapLeft(asInput),
  )

export const presetList = operation({
  summary: "List the presets of plugins, and your copies of them",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(PresetView),
  errors: [],
  run: Effect.fn("presetList")(function* () {
    const catalog = yield* readCatalog(presetRows)
    const held = catalog.derive(allPresets)
    const blobs = yield* readContent(held.map(({ data }) => data))
    return held.map((preset) => viewOf(catalog, preset, dataOf(blobs.get(preset.data))))
  }),
})

export const presetShow = operation({
  summary: "Show a preset",
  access: "read",
  input: ById,
  output: PresetView,
  errors: ["not-found", "purged"],
  run: Effect.fn("presetShow")(function* ({ id }) {
    const catalog = yield* readCatalog(presetRows)
    const preset = yield* findPreset(catalog, id)
    return viewOf(catalog, preset, dataOf(yield* readBlob(preset.data, `preset ${id}`)))
  }),
})

export const presetCopy = operation({
  summary: "Copy a preset to one of your own, which you can edit",
  access: "write",
  input: Schema.Struct({
    id: Schema.String,
    to: Schema.optional(Schema.String),
    text: Schema.optional(FileText).annotations({ description: "The copy's JSON, if it is to differ" }),
  }),
  output: PresetView,
  errors: ["invalid-input", "name-taken", "not-found", "purged"],
  run: Effect.fn("presetCopy")(({ id, to, text }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }) {
        const held = yield* findPreset(catalog, id)
        const original =
          text === undefined ? dataOf(yield* readBlob(held.data, `preset ${id}`)) : yield* readData(text, "The copy")
        const data = {
          ...original,
          id: yield* Either.mapLeft(checkJson(PresetId, to ?? original.id, "The copy's name"), asInput),
        }
        const blob = blobOf(yield* Sha256, JSON.stringify(data))
        const copy = { id: data.id, data: blob.digest }
        return { facts: yield* decideCopyPreset(catalog, id, copy), blobs: [blob], result: viewOf(catalog, copy, data) }
      }),
      { catalog: presetRows },
    ),
  ),
})

export const presetEdit = operation({
  summary: "Replace the JSON of a preset of your own",
  access: "write",
  input: Schema.Struct({ id: Schema.String, text: FileText }),
  output: PresetView,
  errors: ["invalid-input", "not-found", "read-only"],
  run: Effect.fn("presetEdit")(function* ({ id, text }) {
    yield* findOwnPreset(yield* readCatalog(presetRows), id)
    const where = `Preset ${id}`
    const data = yield* readData(text, where)
    if (data.id !== id) {
      return yield* new Refused({
        code: "invalid-input",
        message: `${where}: "id" must stay ${id}. Copy the preset to rename it.`,
      })
    }
    const blob = blobOf(yield* Sha256, JSON.stringify(data))
    const preset = { id, data: blob.digest }
    return yield* change(
      ({ catalog }) =>
        Effect.map(decideEditPreset(catalog, preset), (facts) => ({
          facts,
          blobs: [blob],
          result: viewOf(catalog, preset, data),
        })),
      { catalog: presetRows },
    )
  }),
})

export const presetRemove = operation({
  summary: "Remove a preset of your own",
  access: "write",
  input: ById,
  output: ById,
  errors: ["not-found", "read-only"],
  run: Effect.fn("presetRemove")(({ id }) =>
    change(({ catalog }) => Effect.map(decideRemovePreset(catalog, id), (facts) => ({ facts, result: { id } })), {
      catalog: presetRows,
    }),
  ),
})
