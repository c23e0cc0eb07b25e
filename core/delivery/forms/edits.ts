import * as Effect from "effect/Effect"
import { sameText } from "../../files/line-endings.js"
import { mergeFiles } from "../../files/merge.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Refused, remedy } from "../../kernel/errors.js"
import { joined } from "../paths.js"
import { isTemporary } from "../plan/compare.js"
import { addressOf, type FolderContent } from "../plan/layout.js"
import { loadAll } from "../plan/step.js"
import { AgentFolders } from "../port.js"

const cannotAdopt = (path: string, reason: string) =>
  new Refused({
    code: "changed-meanwhile",
    message: `The edit to ${path} cannot be taken in: ${reason}. It is left as it is. Nothing was changed.`,
    facts: { path },
    remedies: [remedy("set it aside, saved for undo", "install", { force: true })],
  })

/** A plugin's files with the edits made to its copies, each carried back to the file that it was made from. */
export const withEditsTo = Effect.fnUntraced(function* (
  files: ReadonlyArray<LoadedFile>,
  written: ReadonlyArray<FolderContent>,
) {
  const result = new Map(files.map((file) => [file.path, file]))
  let edited = false
  for (const content of written) {
    const found = content.link === undefined ? yield* (yield* AgentFolders).look(content) : undefined
    if (found?.kind !== "folder") continue
    const expected = new Map(content.files.map((file) => [file.path, file]))
    const wanted = found.files.filter(({ path }) => expected.has(path) || !isTemporary(path))
    const present = new Map((yield* loadAll(wanted, addressOf(content))).map((file) => [file.path, file]))
    for (const path of new Set([...expected.keys(), ...present.keys()])) {
      const [base, mine, address] = [expected.get(path), present.get(path), joined(addressOf(content), path)]
      if (base && mine && sameText(base.bytes, mine.bytes)) continue
      const from = base ? base.from : joined(content.from ?? "", path)
      if (from === undefined && mine) return yield* cannotAdopt(address, "Skillbook generates that file")
      if (from === undefined) continue
      const theirs = result.get(from)
      // Not every system keeps execute bits, so a lost one is no edit.
      const side = (file: LoadedFile | undefined) =>
        file ? [{ path: from, bytes: file.bytes, executable: (theirs ?? file).executable }] : []
      const merged = mergeFiles({ base: side(base), mine: side(mine), theirs: side(theirs) })
      if (merged.conflicts.length > 0)
        return yield* cannotAdopt(address, "those lines were rewritten for this agent, or differ in another copy")
      result.delete(from)
      for (const file of merged.files) result.set(from, file)
      edited = true
    }
  }
  return edited ? [...result.values()] : undefined
})
