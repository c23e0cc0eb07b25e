import * as Schema from "effect/Schema"
import { Plugin } from "../../catalog/plugin/plugin.js"
import { PresetData } from "../../catalog/plugin/read/preset-file.js"
import { toName } from "../../catalog/skill/name.js"
import { ScriptConsent, SkillKind } from "../../catalog/skill/skill.js"
import { isSafePath, lastPart, normalisePath } from "../../files/tree/path.js"
import { FileListDigest } from "../../kernel/digest.js"
import { Origin, originOf } from "../../kernel/origin.js"
import { idPattern } from "../../runnable/package/manifest.js"
import { Site } from "./records.js"

const Name = Schema.String.pipe(
  Schema.filter((name) => (name !== "" && toName(name) === name) || "must be lower-case letters, digits and hyphens"),
)

const SkillName = Schema.Union(Name, Schema.String.pipe(Schema.pattern(idPattern)))

/** No space or "@", which the keys of sets and links are made with. */
const Id = Schema.String.pipe(Schema.pattern(/^[^\s@\p{C}]{1,128}$/u))

const usually = <A, I>(schema: Schema.Schema<A, I>, usual: NoInfer<A>) =>
  Schema.optionalWith(schema, { default: () => usual })

const named = {
  name: Name,
  /** The name it came with, if that is another. */
  asked: Schema.optional(Name),
  scripts: Schema.optional(ScriptConsent),
  enabled: usually(Schema.Boolean, true),
  sets: usually(Schema.Array(Name), []),
}

/** The agents that have it in their user-level folders. */
const agents = usually(Schema.Array(Name), [])

/** What a snapshot says of a skill beside its files. */
export const SkillRecord = Schema.Struct({
  ...named,
  name: SkillName,
  asked: Schema.optional(SkillName),
  /** The same on every machine, so that a rename is no removal. */
  id: Id,
  kind: usually(SkillKind, "skill"),
  source: usually(Schema.Literal("user", "imported"), "user"),
  origin: Schema.optional(Origin),
  upstream: Schema.optional(FileListDigest),
  agents,
})

const nameFitsKind = ({ name, kind }: typeof SkillRecord.Type) =>
  idPattern.test(name) === (kind === "runnable") || "only a runnable skill is named NAMESPACE/NAME, and each one is"

export const CheckedSkillRecord = SkillRecord.pipe(Schema.filter(nameFitsKind))

export const SkillEntry = Schema.Struct({ ...SkillRecord.fields, digest: FileListDigest }).pipe(
  Schema.filter(nameFitsKind),
)
export type SkillEntry = typeof SkillEntry.Type

const Member = Schema.Struct({
  ...named,
  kind: usually(Schema.Literal("skill", "command"), "skill"),
  path: Schema.String.pipe(Schema.filter((path) => path === "" || isSafePath(path) || "must be inside the plugin")),
})
export type Member = typeof Member.Type

export const PluginRecord = Schema.Struct({
  ...named,
  ...Plugin.pick("version", "license", "format", "origin", "whole").fields,
  /** `name` is the plugin's id in the library, and this is what it calls itself. */
  title: Schema.String,
  description: Schema.optional(Schema.String),
  agents,
  skills: usually(Schema.Array(Member), []),
  presets: usually(Schema.Array(PresetData), []),
  sites: usually(Schema.Array(Site), []),
  skipped: usually(Schema.Array(Schema.Struct({ path: Schema.String, reason: Schema.String })), []),
})

export const PluginEntry = Schema.Struct({ ...PluginRecord.fields, digest: FileListDigest })
export type PluginEntry = typeof PluginEntry.Type

/** A library without its history, and without all that belongs to one machine. Files are named by their lists. */
export const Snapshot = Schema.Struct({
  skills: Schema.Array(SkillEntry),
  plugins: Schema.Array(PluginEntry),
  /** By the name of their kind. Read them with `RecordKind.in`. */
  records: Schema.Record({ key: Schema.String, value: Schema.Array(Schema.Unknown) }),
})
export type Snapshot = typeof Snapshot.Type

export const emptySnapshot: Snapshot = { skills: [], plugins: [], records: {} }

/** A path means nothing on another machine, and a registry's signature was checked only on this one. */
export const portable = (origin: Origin): Origin =>
  origin.kind === "path" || origin.kind === "registry"
    ? originOf({ kind: "upload", location: lastPart(normalisePath(origin.location)), path: origin.path })
    : originOf(origin)

export const byName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  a.name < b.name ? -1 : a.name > b.name ? 1 : 0

/** Whether two values would be the same JSON, whatever the order of their fields. */
export const sameValue = (a: unknown, b: unknown): boolean => {
  if (a === b) return true
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false
  return [...Object.keys(a), ...Object.keys(b)].every((key) => sameValue(Reflect.get(a, key), Reflect.get(b, key)))
}
