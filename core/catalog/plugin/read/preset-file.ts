import * as Arr from "effect/Array"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { Refused } from "../../../kernel/errors.js"
import { checkJson, Filled, invalidPlugin, maybe, parseJson, Text } from "./json-file.js"

const Rest = Schema.Record({ key: Schema.String, value: Schema.Unknown })

export const PresetId = Text.pipe(
  Schema.pattern(/^[^\p{C}:]{1,64}$/u, { message: () => 'must be 1 to 64 characters, none of them ":"' }),
)

/** A model with its prompt and skills. Fields beyond these are kept as data and grant nothing. */
export const PresetData = Schema.Struct({
  id: PresetId,
  name: Filled,
  base: Schema.Struct({ connectionId: Text, modelId: Text }).annotations({ identifier: "{connectionId, modelId}" }),
  icon: maybe(Schema.String),
  systemPrompt: maybe(Schema.String),
  skills: maybe(Schema.Array(Text)),
  params: maybe(Rest),
}).annotations({ identifier: "a preset", parseOptions: { onExcessProperty: "preserve" } })
export type PresetData = typeof PresetData.Type

/** A file of one preset, or of a list of them. */
export const readPresets = (
  bytes: Uint8Array,
  path: string,
): Either.Either<ReadonlyArray<PresetData>, Refused<"invalid-plugin">> =>
  Either.flatMap(parseJson(bytes, path), (json) =>
    Array.isArray(json)
      ? checkJson(Schema.Array(PresetData), json, path)
      : Either.map(checkJson(PresetData, json, path), Arr.of),
  )

/** Refuses a preset whose id the plugin has used already. Adds the new ids to `seen` otherwise. */
export const claimPresetIds = (seen: Set<string>, presets: ReadonlyArray<PresetData>, path: string) => {
  const own = new Set<string>()
  for (const { id } of presets) {
    if (seen.has(id) || own.has(id)) return Either.left(invalidPlugin(`${path}: two presets have the id "${id}".`))
    own.add(id)
  }
  for (const id of own) seen.add(id)
  return Either.right(presets)
}
