// What a snapshot holds beside skills and plugins. Each kind is one sorted file, and one definition here.
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { readBlob } from "../../catalog/content.js"
import { PresetCreated, PresetEdited, PresetRemoved } from "../../catalog/plugin/events.js"
import type { Preset as PresetRow } from "../../catalog/plugin/plugin.js"
import { PresetData } from "../../catalog/plugin/read/preset-file.js"
import { presets } from "../../catalog/plugin/tables.js"
import { decideRevocation } from "../../catalog/revocation/decide.js"
import { RevocationLifted } from "../../catalog/revocation/events.js"
import { readReason } from "../../catalog/revocation/find.js"
import { revocations } from "../../catalog/revocation/tables.js"
import {
  type SiteInstruction,
  SiteInstructionAdded,
  SiteInstructionEdited,
  SiteInstructionRemoved,
  userSites,
} from "../../catalog/site/events.js"
import { checkPattern } from "../../catalog/site/pattern.js"
import { SkillPurged } from "../../history/events.js"
import type { Digest } from "../../kernel/digest.js"
import type { Failed, NotFound } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import type { Fact } from "../../ledger/events/definition.js"
import { Library } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { Store } from "../../ledger/store/port.js"

interface Definition<A> {
  /** Its file is `.skillbook/NAME.jsonl`. */
  readonly name: string
  /** Tells one record from another, and orders the file. */
  key(record: A): string
  read(catalog: Catalog): Effect.Effect<ReadonlyArray<A>, Failed | NotFound<"purged">, Library | Store>
  /** The facts that give the library `next` under this key, or nothing. `store` puts a text in a blob. */
  change(catalog: Catalog, key: string, next: A | undefined, store: (text: string) => Digest): ReadonlyArray<Fact>
  /** What to keep if both sides changed a record. `rename` derives a name. Without it, theirs is kept. */
  keepBoth?(mine: A, theirs: A, rename: (name: string) => string): ReadonlyArray<A>
  /** Set if a record is never taken out again. */
  readonly permanent?: boolean
}

export interface RecordKind<A = unknown> extends Definition<A> {
  readonly schema: Schema.Schema.AnyNoContext
  in(snapshot: { readonly records: Readonly<Record<string, ReadonlyArray<unknown>>> }): ReadonlyArray<A>
}

const recordKind = <A, I>(schema: Schema.Schema<A, I>, definition: Definition<A>): RecordKind<A> => ({
  ...definition,
  schema,
  in: ({ records }) => records[definition.name]?.filter(Schema.is(schema)) ?? [],
})

export const Site = Schema.Struct({
  pattern: Schema.String.pipe(Schema.filter((pattern) => checkPattern(pattern))),
  prompt: Schema.String,
})

export const readText = (digest: Digest, what: string) =>
  Effect.map(readBlob(digest, what), (bytes) => textOf(bytes, { keepBom: true }))

export const readSite = ({ pattern, prompt }: SiteInstruction) =>
  Effect.map(readText(prompt, pattern), (text) => ({ pattern, prompt: text }))

export const readPreset = ({ id, data }: PresetRow) =>
  Effect.map(readText(data, id), (text): PresetData => JSON.parse(text))

const siteRecords = recordKind(Site, {
  name: "sites",
  key: ({ pattern }) => pattern,
  read: (catalog) => Effect.forEach(catalog.all(userSites).values(), readSite),
  change: (catalog, pattern, next, store) => {
    const held = catalog.get(userSites, pattern)
    if (!next) return held ? [SiteInstructionRemoved.make(held)] : []
    const site = { pattern, prompt: store(next.prompt) }
    return [held ? SiteInstructionEdited.make({ ...site, previous: held.prompt }) : SiteInstructionAdded.make(site)]
  },
  // A pattern has one instruction, so that holds the lines of both.
  keepBoth: (mine, theirs) => {
    const lines = theirs.prompt.split("\n")
    return [{ ...theirs, prompt: [...lines, ...Arr.difference(mine.prompt.split("\n"), lines)].join("\n") }]
  },
})

const presetRecords = recordKind(PresetData, {
  name: "presets",
  key: ({ id }) => id,
  read: (catalog) => Effect.forEach(catalog.all(presets).values(), readPreset),
  change: (catalog, id, next, store) => {
    const previous = catalog.get(presets, id)
    if (!next) return previous ? [PresetRemoved.make({ preset: previous })] : []
    const preset = { id, data: store(JSON.stringify(next)) }
    return [previous ? PresetEdited.make({ preset, previous }) : PresetCreated.make({ preset })]
  },
  keepBoth: (mine, theirs, rename) => [theirs, { ...mine, id: rename(mine.id) }],
})

/** One for each purged version of a skill, by the hash of its file list. */
export const tombstones = recordKind(Schema.Struct({ name: Schema.String, version: Schema.String }), {
  name: "purged",
  key: ({ name, version }) => `${name} ${version}`,
  read: Effect.fnUntraced(function* () {
    const [store, decode] = [yield* Store, yield* (yield* Library).decoder]
    const stored = yield* store.events({ types: [SkillPurged.type], limit: 1_000_000 })
    return (yield* Either.all(stored.map(decode))).flatMap((event) =>
      SkillPurged.is(event) ? event.data.versions.map((version) => ({ name: event.data.name, version })) : [],
    )
  }),
  // A purge is final, so it is no part of a change that can be undone.
  change: () => [],
  permanent: true,
})

export const revocationRecords = recordKind(Schema.Struct({ name: Schema.NonEmptyString, reason: Schema.String }), {
  name: "revoked",
  key: ({ name }) => name,
  read: (catalog) =>
    Effect.forEach(
      [...catalog.all(revocations).values()].filter(({ team }) => !team).sort((a, b) => (a.name < b.name ? -1 : 1)),
      (revocation) => Effect.map(readReason(revocation), (reason) => ({ name: revocation.name, reason })),
    ),
  change: (catalog, name, next, store) => {
    if (next) return decideRevocation(catalog, { name, reason: store(next.reason) })
    const held = catalog.get(revocations, name)
    return held ? [RevocationLifted.make(held)] : []
  },
})

export const recordKinds: ReadonlyArray<RecordKind> = [siteRecords, presetRecords, tombstones, revocationRecords]
