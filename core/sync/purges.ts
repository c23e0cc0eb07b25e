import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { skills } from "../catalog/skill/tables.js"
import { purgeSkill } from "../history/purge/purge.js"
import { readHistories, rowsPut } from "../history/versions/versions.js"
import { hexOf } from "../kernel/digest.js"
import type { Warning } from "../kernel/errors.js"
import { findEvents } from "../ledger/events/find-events.js"

export const stillInGit = (name: string, location: string): Warning => ({
  code: "purged",
  message: `${name} was purged, but the history of ${location} keeps any version that was pushed, and so does each machine's cache of it. If it held a secret, replace that.`,
})

/** Erases the versions that another machine purged. An edit that was made here is another version, and stays. */
export const applyPurges = Effect.fnUntraced(function* (versions: ReadonlyArray<string>, location: string) {
  const events = yield* findEvents(versions.map((hex) => `sha256:${hex}`))
  const ids = Arr.dedupe(events.flatMap((event) => rowsPut(skills, event).map(({ id }) => id)))
  const warnings: Array<Warning> = []
  for (const history of yield* readHistories(skills, ids)) {
    const last = history.at(-1) ?? history[0]
    const { name } = last.row
    const purged = history.filter(({ row }) => versions.includes(hexOf(row.digest)))
    for (const { from } of Arr.dedupeWith(purged, (a, b) => a.row.digest === b.row.digest)) {
      const outcome = yield* Effect.match(purgeSkill(name, from.position, false), {
        onSuccess: (result) => result.warnings,
        onFailure: ({ message }) => [
          { code: "not-erased", message: `${name} was purged on another machine, but not here. ${message}` },
        ],
      })
      warnings.push(...outcome)
    }
    if (purged.length > 0) warnings.push(stillInGit(name, location))
  }
  return warnings
})
