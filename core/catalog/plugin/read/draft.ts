import * as Schema from "effect/Schema"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { Warning } from "../../../kernel/errors.js"
import type { Draft } from "../../skill/read/draft.js"
import type { Skill } from "../../skill/skill.js"
import type { PresetData } from "./preset-file.js"
import type { SiteData } from "./sites-file.js"

/** Something in a source that was not taken. */
export const Skipped = Schema.Struct({
  path: Schema.String,
  /** Of a skill that could not be read. */
  name: Schema.optional(Schema.String),
  reason: Schema.String,
  /** It has a fault of its own, as against being left out. */
  unusable: Schema.optional(Schema.Boolean),
  remedies: Warning.fields.remedies,
})
export type Skipped = typeof Skipped.Type

export interface PlacedDraft {
  /** A skill's folder, or the file of a command or of a skill that is one file. */
  readonly path: string
  readonly oneFile?: boolean
  readonly draft: Draft
  /** What the user said of its scripts, where it has any. */
  readonly scripts?: Skill["scripts"]
}

/** A plugin that has been read and checked, and is not yet in a library. Its paths start at its own folder. */
export interface PluginDraft {
  readonly id: string
  readonly name: string
  readonly version: string | undefined
  readonly description: string | undefined
  readonly license?: string | undefined
  readonly format: "declared" | "ecosystem"
  /** Set where `files` has every other file of its folder, wiring included. */
  readonly whole?: true | undefined
  /** Skills, then commands, each in path order. */
  readonly skills: ReadonlyArray<PlacedDraft>
  readonly presets: ReadonlyArray<PresetData>
  readonly sites: ReadonlyArray<SiteData>
  /** The files taken that belong to no one skill. */
  readonly files: ReadonlyArray<LoadedFile>
  readonly skipped: ReadonlyArray<Skipped>
  readonly warnings: ReadonlyArray<Warning>
}
