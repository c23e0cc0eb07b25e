import * as Effect from "effect/Effect"
import { adoptForUser } from "../delivery/adopt/decide-adopt.js"
import { managedForUser } from "../delivery/adopt/managed.js"
import { changeFolders } from "../delivery/apply/change-folders.js"
import { mergePending } from "../delivery/apply/merge-pending.js"
import { compare } from "../delivery/plan/compare.js"
import { exactly } from "../delivery/plan/fingerprints.js"
import { readLinked } from "../delivery/plan/links.js"
import { refuseBlocked } from "../delivery/plan/move.js"
import { subjectKey } from "../delivery/plan/subject.js"
import { readWritten } from "../delivery/plan/written.js"
import { AgentFolders } from "../delivery/port.js"
import { Sha256 } from "../kernel/digest.js"
import { remedy, type Warning } from "../kernel/errors.js"

/** The linked skills whose user-level folders are not as they were written. It reads no content from the library. */
export const editedInFolders = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const machine = yield* disk.machine
  if (machine === undefined) return []
  const skills = (yield* readLinked(machine)).subjects.filter(({ kind }) => kind === "skill")
  const [fingerprint, edited] = [exactly(yield* Sha256), new Set<string>()]
  for (const {
    links: [link],
    incoming,
    ...record
  } of yield* readWritten(skills.map(subjectKey))) {
    // A half-written folder is not the user's edit, and one that cannot be read is for `status` to report.
    if (link !== undefined || incoming) continue
    const found = yield* Effect.option(compare({ root: record.root, path: "" }, [record], fingerprint))
    const differences = found._tag === "Some" ? found.value.differences : []
    if (differences.some(({ path }) => path !== record.path)) edited.add(record.subject)
  }
  return skills.filter((subject) => edited.has(subjectKey(subject))).map(({ name }) => name)
}).pipe(Effect.catchTag("Refused", () => Effect.succeed([])))

const adoptEdit = Effect.fnUntraced(function* (name: string) {
  const { edited } = yield* managedForUser((other) => other === name)
  if (edited.length === 0) return []
  const { warnings } = yield* changeFolders(
    Effect.fnUntraced(function* (context, now) {
      const { facts, steps, warnings } = yield* adoptForUser(context, { found: [], edited, consent: "keep" }, now)
      yield* refuseBlocked(steps)
      return { facts, result: { warnings } }
    }),
  )
  return warnings
})

/** Takes edits into the library as changes of their own, so that undoing the sync leaves them. */
export const adoptFolderEdits = Effect.gen(function* () {
  const names = yield* editedInFolders
  const warnings: Array<Warning> = []
  if (names.length === 0) return warnings
  const merged = yield* Effect.catchTag(mergePending(), "Refused", () => Effect.succeed({ warnings: [] }))
  warnings.push(...merged.warnings)
  for (const name of names) {
    const left = ({ message }: { readonly message: string }): ReadonlyArray<Warning> => [
      {
        code: "not-synced",
        message: `The edit of ${name} in an agent's folder stays there. ${message}`,
        remedies: [remedy("take it in once that is settled", "adopt", { names: [name], global: true })],
      },
    ]
    warnings.push(...(yield* Effect.catchAll(adoptEdit(name), (error) => Effect.succeed(left(error)))))
  }
  return warnings
})
