import * as Effect from "effect/Effect"
import { diffFiles } from "../../catalog/file-diff.js"
import { allPresets } from "../../catalog/plugin/decide-preset.js"
import { allSites } from "../../catalog/site/instructions.js"
import type { FileEntry } from "../../files/file-list.js"
import type { Digest } from "../../kernel/digest.js"
import { bytesOf, textOf } from "../../kernel/text.js"
import { readContent } from "../../ledger/library.js"
import type { Catalog } from "../../ledger/rows/rows.js"

const entry = (path: string, digest: Digest): FileEntry => ({ path, digest, size: 0, executable: false })

const diffTexts = Effect.fnUntraced(function* (
  before: ReadonlyArray<FileEntry>,
  after: ReadonlyArray<FileEntry>,
  readable: (stored: string) => string,
) {
  const stored = yield* readContent([...before, ...after].map(({ digest }) => digest))
  const texts = new Map(Array.from(stored, ([digest, bytes]) => [digest, bytesOf(`${readable(textOf(bytes))}\n`)]))
  return yield* diffFiles(before, after, texts)
})

const sitesIn = (catalog: Catalog) => allSites(catalog).map(({ id, prompt }) => entry(`site/${id}`, prompt))
const presetsIn = (catalog: Catalog) => allPresets(catalog).map(({ id, data }) => entry(`preset/${id}`, data))

/** How the site instructions and presets differ, as if each were a file. */
export const diffAssets = Effect.fnUntraced(function* (before: Catalog, after: Catalog) {
  return [
    ...(yield* diffTexts(sitesIn(before), sitesIn(after), (prompt) => prompt)),
    ...(yield* diffTexts(presetsIn(before), presetsIn(after), (json) => JSON.stringify(JSON.parse(json), null, 2))),
  ]
})
