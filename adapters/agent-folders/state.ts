import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { ChangeNote, ChangeRef } from "../../core/delivery/state.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { CATALOG } from "../../core/ledger/rows/rows.js"
import type { Commit, StorePort } from "../../core/ledger/store/port.js"
import { machineFileIn, stateIn } from "./state-paths.js"

/** Where the first release left upstream's side of an update's conflicts. */
const upstreamIn = (state: string): string => join(state, "upstream")

export const notesIn = (state: string): string => join(state, "changes")

export const noteFileIn = (state: string, { hash }: ChangeRef): string => join(notesIn(state), `${hash}.json`)

/** A restored backup brings old changes in under a commit id of its own, and has no writes to make. */
const noteOf = ({ id, events }: Commit): ChangeNote | undefined => {
  const last = events.at(-1)
  return last?.stream === CATALOG && last.change === id
    ? { version: last.version, hash: last.hash, events: events.length }
    : undefined
}

/** A store that saves a note before each change to the catalog commits, and deletes `upstream` before a purge. */
export const withChangeNotes = (home: string, store: StorePort): StorePort => ({
  ...store,
  commit: (commit) => {
    const [state, note] = [stateIn(home), noteOf(commit)]
    const before = () => {
      if (commit.erase.length > 0) rmSync(upstreamIn(state), { recursive: true, force: true })
      if (!note || !existsSync(machineFileIn(state))) return
      mkdirSync(notesIn(state), { recursive: true })
      writeFileSync(noteFileIn(state, note), JSON.stringify(note))
    }
    const failure = (cause: unknown) =>
      new Failed({ code: "file", message: `Could not write in ${state}: ${reasonOf(cause)}. Nothing was changed.` })
    // After any other failure the change may still have been committed, so its note stays.
    const withdraw = Effect.ignore(Effect.try(() => note && rmSync(noteFileIn(state, note), { force: true })))
    return Effect.try({ try: before, catch: failure }).pipe(
      Effect.andThen(() => store.commit(commit)),
      Effect.tapErrorTag("VersionConflict", () => withdraw),
    )
  },
})
