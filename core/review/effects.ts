// What a proposal would do, for a reviewer to read.
import * as Effect from "effect/Effect"
import { readBase } from "../catalog/content.js"
import { diffFiles, FileDiff } from "../catalog/file-diff.js"
import { plugins } from "../catalog/plugin/tables.js"
import { lookUp, rowsNamed } from "../catalog/skill/find.js"
import { skills } from "../catalog/skill/tables.js"
import { type FileEntry, parseFileList } from "../files/file-list.js"
import { sidesOf } from "../history/changes.js"
import { loadFindings } from "../inspect/load-findings.js"
import type { Digest } from "../kernel/digest.js"
import { PURGED } from "../kernel/text.js"
import type { Fact } from "../ledger/events/definition.js"
import { idOf } from "../ledger/events/event-index.js"
import { referencesIn } from "../ledger/events/references.js"
import { Library, readCatalog, readContent } from "../ledger/library.js"
import type { Rows } from "../ledger/rows/rows.js"
import { selecting } from "../ledger/rows/selection.js"
import { prefixOf } from "../ledger/rows/table.js"
import { idsWritten } from "./proposal.js"

/** A skill's or plugin's file lists. */
interface Versions {
  readonly name: string
  readonly before?: Digest | undefined
  readonly after?: Digest | undefined
}

type Sides = ReturnType<typeof sidesOf>

/** A plugin's files include those of its skills. */
const treesIn = (rows: Rows) =>
  new Map([
    ...Array.from(rows.all(plugins), ([id, { digest }]) => [plugins.key(id), { name: id, digest }] as const),
    ...[...rows.all(skills)].flatMap(([id, skill]) => (skill.plugin ? [] : [[skills.key(id), skill] as const])),
  ])

const versionsIn = (sides: Sides): ReadonlyArray<Versions> => {
  const [before, after] = [treesIn(sides.before), treesIn(sides.after)]
  return Array.from(new Map([...before, ...after]), ([key, { name }]) => ({
    name,
    before: before.get(key)?.digest,
    after: after.get(key)?.digest,
  }))
}

/** What is switched on, trusted or let back in with its files unchanged. All that it can do is new. */
const switchedOn = Effect.fnUntraced(function* (facts: ReadonlyArray<Fact>, { before, after }: Sides) {
  const isRewritten = (id: string) => [before, after].some((rows) => rows.get(skills, id) ?? rows.get(plugins, id))
  const gaining = facts.filter(({ definition, data }) => !definition.skipsReview?.(data))
  const ids = [...new Set(gaining.flatMap(idsWritten))].filter((id) => !isRewritten(id))
  const catalog = yield* readCatalog(
    selecting(...ids.flatMap((id) => [skills.row(id), plugins.row(id), ...rowsNamed(id)])),
  )
  return ids.flatMap((id): ReadonlyArray<Versions> => {
    const plugin = catalog.get(plugins, id)
    const found = plugin ? { ...plugin, name: id } : (catalog.get(skills, id) ?? lookUp(catalog, id))
    return found ? [{ name: found.name, after: found.digest }] : []
  })
})

const diffOf = Effect.fnUntraced(function* ({ name, before, after }: Versions) {
  const lists = yield* readContent([before ?? [], after ?? []].flat())
  const [old, next] = [before, after].map((digest) => {
    const bytes = digest && lists.get(digest)
    return bytes ? parseFileList(bytes) : digest ? undefined : []
  })
  const files = next
    ? yield* diffFiles(old ?? [], next)
    : [FileDiff.make({ path: "", status: "changed", patch: PURGED })]
  return files.map((file) => ({ name, ...file }))
})

/** The text behind any other row, such as a site instruction or a preset. */
const otherDiffs = Effect.fnUntraced(function* ({ before, after }: Sides) {
  const { tables } = yield* (yield* Library).domains.definitions
  const textsIn = (rows: Rows) =>
    [...rows.entries()].flatMap(([key, value]) => {
      const table = tables.get(prefixOf(key))
      if (!table || table === skills || table === plugins) return []
      return referencesIn(table.schema, table.parse(value))
        .filter(({ isList }) => !isList)
        .map(({ digest }, n): FileEntry => {
          const path = `${table.prefix}${idOf(key)}${n > 0 ? ` (${n + 1})` : ""}`
          return { path, digest, size: 0, executable: false }
        })
    })
  return (yield* diffFiles(textsIn(before), textsIn(after))).map((file) => ({ name: idOf(file.path), ...file }))
})

const gainsIn = Effect.fnUntraced(function* ({ name, before, after }: Versions) {
  if (!after || before === after) return []
  const [old, next] = [before ? yield* readBase(before, name) : [], yield* readBase(after, name)]
  return (yield* loadFindings).gainsBetween(old, next).map((finding) => ({ name, ...finding }))
})

/** Nothing is left out, however large the change: it is approved whole. */
export const effectsOf = Effect.fnUntraced(function* (facts: ReadonlyArray<Fact>) {
  const sides = sidesOf(facts)
  const versions = versionsIn(sides)
  return {
    files: [...(yield* Effect.forEach(versions, diffOf)).flat(), ...(yield* otherDiffs(sides))],
    gains: (yield* Effect.forEach([...versions, ...(yield* switchedOn(facts, sides))], gainsIn)).flat(),
  }
})
