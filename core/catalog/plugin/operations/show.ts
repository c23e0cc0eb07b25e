import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { FileEntry, parseFileList } from "../../../files/file-list.js"
import { Digest } from "../../../kernel/digest.js"
import { operation } from "../../../kernel/operation.js"
import { Origin, sourceRef } from "../../../kernel/origin.js"
import { textOrPurged } from "../../../kernel/text.js"
import { readCatalog, readContent } from "../../../ledger/library.js"
import type { Catalog } from "../../../ledger/rows/rows.js"
import { together } from "../../../ledger/rows/selection.js"
import { ScriptConsent } from "../../skill/skill.js"
import { isEnabled, isPluginOn, pluginSwitches, skillsByPlugin } from "../../skill/tables.js"
import { allPlugins, findPlugin, pluginNamed, skillsOf, skillsOfPlugins } from "../find.js"
import { Plugin } from "../plugin.js"
import { Skipped } from "../read/draft.js"
import { plugins as pluginRows } from "../tables.js"

const Asset = Schema.Struct({
  kind: Schema.Literal("skill", "command", "preset", "site-instruction"),
  /** What the library calls it; for a site instruction, its pattern. */
  name: Schema.String,
  path: Schema.optional(Schema.String),
  enabled: Schema.Boolean,
})

export const PluginSummary = Schema.Struct({
  id: Schema.String,
  name: Schema.String,
  version: Schema.NullOr(Schema.String),
  description: Schema.NullOr(Schema.String),
  enabled: Schema.Boolean,
  format: Plugin.fields.format,
  assets: Schema.Array(Asset),
  sourceRef: Schema.String,
  origin: Origin,
  digest: Digest,
  scripts: Schema.optional(ScriptConsent),
  whole: Schema.optional(Schema.Boolean),
  createdAt: Schema.String,
  updatedAt: Schema.String,
})
export type PluginSummary = typeof PluginSummary.Type

const summaryOf = (catalog: Catalog, plugin: Plugin, blobs: ReadonlyMap<Digest, Uint8Array>): PluginSummary => {
  const { id, name, version, description, format, origin, digest, scripts, createdAt, updatedAt } = plugin
  const enabled = isPluginOn(catalog, id)
  const skills = (kind: "skill" | "command") =>
    skillsOf(catalog, id)
      .filter((skill) => skill.kind === kind)
      .map((skill) => ({ kind, name: skill.name, path: skill.plugin?.path, enabled: isEnabled(catalog, skill) }))
  return {
    id,
    name,
    version: version ?? null,
    description: description ? textOrPurged(blobs.get(description)) : null,
    enabled,
    format,
    assets: [
      ...skills("skill"),
      ...skills("command"),
      ...plugin.presets.map((preset) => ({ kind: "preset", name: `${id}:${preset.id}`, enabled }) as const),
      ...plugin.sites.map(({ pattern }) => ({ kind: "site-instruction", name: pattern, enabled }) as const),
    ],
    sourceRef: sourceRef(origin),
    origin,
    digest,
    scripts,
    whole: plugin.whole,
    createdAt,
    updatedAt,
  }
}

export const pluginList = operation({
  summary: "List the installed plugins and their assets",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(PluginSummary),
  errors: [],
  run: Effect.fn("pluginList")(function* () {
    const catalog = yield* readCatalog(function* () {
      const rows = yield [pluginRows.all, pluginSwitches.all, skillsByPlugin.startingWith("")]
      yield* skillsOfPlugins([...rows.all(pluginRows).keys()])()
    })
    const plugins = allPlugins(catalog)
    const blobs = yield* readContent(plugins.flatMap(({ description }) => description ?? []))
    return plugins.map((plugin) => summaryOf(catalog, plugin, blobs))
  }),
})

export const pluginShow = operation({
  summary: "Show a plugin: its assets, its files and what was not imported",
  access: "read",
  input: Schema.Struct({ id: Schema.String }),
  output: Schema.Struct({ ...PluginSummary.fields, files: Schema.Array(FileEntry), skipped: Schema.Array(Skipped) }),
  errors: ["not-found"],
  run: Effect.fn("pluginShow")(function* ({ id }) {
    const catalog = yield* readCatalog(together([pluginNamed(id), skillsOfPlugins([id])]))
    const plugin = yield* findPlugin(catalog, id)
    const blobs = yield* readContent([
      plugin.digest,
      plugin.skipped,
      ...(plugin.description ? [plugin.description] : []),
    ])
    const [files, skipped] = [blobs.get(plugin.digest), blobs.get(plugin.skipped)]
    return {
      ...summaryOf(catalog, plugin, blobs),
      files: files ? parseFileList(files) : [],
      skipped: skipped ? JSON.parse(textOrPurged(skipped)) : [],
    }
  }),
})
