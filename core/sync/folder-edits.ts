import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { adoptForUser } from "../delivery/adopt/decide-adopt.js"
import { managedForUser } from "../delivery/adopt/managed.js"
import { changeFolders } from "../delivery/apply/change-folders.js"
import { mergePending } from "../delivery/apply/merge-pending.js"
import { joined } from "../delivery/paths.js"
import { type Copy, compare } from "../delivery/plan/compare.js"
import { exactly, type Fingerprint } from "../delivery/plan/fingerprints.js"
import { readLinked } from "../delivery/plan/links.js"
import { refuseBlocked } from "../delivery/plan/move.js"
import { isPluginKey, type Subject, subjectKey } from "../delivery/plan/subject.js"
import { readWritten } from "../delivery/plan/written.js"
import { AgentFolders } from "../delivery/port.js"
import type { Written } from "../delivery/state.js"
import { Sha256 } from "../kernel/digest.js"
import { remedy, type Warning } from "../kernel/errors.js"

interface ChangedFolder {
  readonly subject: Subject
  readonly path: string
  /** It was there before the link, so it is another skill of that name and no edit of this one. */
  readonly isForeign: boolean
  /** In whole paths. */
  readonly differences: Copy["differences"]
}

/** Makes a skill's file differ if it has become executable since it was written. */
const withMode = ({ subject, files }: Pick<Written, "subject" | "files">, hashed: Fingerprint): Fingerprint => {
  const plain = new Set(isPluginKey(subject) ? [] : files.flatMap(({ path, executable }) => (executable ? [] : path)))
  return (file) => (file.executable && plain.has(file.path) ? { path: file.path, digest: "" } : hashed(file))
}

/** The linked user-level folders that are not as they were written. It reads no content from the library. */
const changedFolders = Effect.fnUntraced(
  function* (names?: ReadonlyArray<string>) {
    const machine = yield* (yield* AgentFolders).machine
    if (machine === undefined) return []
    const linked = (yield* readLinked(machine)).subjects.filter(({ name }) => names?.includes(name) ?? true)
    const subjects = new Map(linked.map((subject) => [subjectKey(subject), subject]))
    const [hashed, changed] = [exactly(yield* Sha256), [] as ChangedFolder[]]
    for (const { links, incoming, ...record } of yield* readWritten([...subjects.keys()])) {
      const subject = subjects.get(record.subject)
      // A half-written folder is not the user's edit, and one that cannot be read is for `status` to report.
      if (!subject || links.length > 0 || incoming) continue
      const found = yield* Effect.option(compare({ root: record.root, path: "" }, [record], withMode(record, hashed)))
      const differences = (found._tag === "Some" ? found.value.differences : [])
        .filter(({ path }) => path !== record.path)
        .map((one) => ({ ...one, path: joined(record.root, one.path) }))
      const path = joined(record.root, record.path)
      if (differences.length > 0) changed.push({ subject, path, isForeign: record.files.length === 0, differences })
    }
    return changed
  },
  Effect.catchTag("Refused", () => Effect.succeed([])),
)

/** The skills whose changed folders are all theirs. */
const adoptableIn = (folders: ReadonlyArray<ChangedFolder>) => {
  const namesOf = (some: typeof folders) =>
    Arr.dedupe(some.flatMap(({ subject }) => (subject.kind === "skill" ? [subject.name] : [])))
  return Arr.difference(namesOf(folders), namesOf(folders.filter(({ isForeign }) => isForeign)))
}

/** Says why a folder that no adoption takes in stays as it is. Other line endings alone are no edit. */
const leftIn = ({ subject: { kind, name }, path, isForeign, differences }: ChangedFolder): ReadonlyArray<Warning> => {
  const left = (message: string, ...remedies: NonNullable<Warning["remedies"]>) => [
    { code: "left-in-folder", message, remedies },
  ]
  const replace = remedy("use the library's, with yours saved for undo", "link", {
    ...{ names: [name], agents: null, global: true, force: true },
  })
  if (isForeign) {
    const adopt = remedy("make it the version on every machine", "adopt", { names: [name], global: true })
    const message = `${path} was there before the library's ${name}, and differs from it. It is not synced.`
    return left(message, ...(kind === "skill" ? [adopt] : []), replace)
  }
  if (kind === "plugin") return left(`Edits to a plugin are not synced, so those in ${path} stay there.`, replace)
  const [first] = differences.filter(({ change }) => change !== "edited")
  if (first?.change === "added") return left(`${first.path} is not synced, as it is no plain file.`)
  return first ? left(`${first.path} is missing, so the edits in that folder are not synced.`, replace) : []
}

const editsOf = (name: string) =>
  Effect.map(
    managedForUser((other) => other === name),
    ({ edited }) => edited.filter(({ bundle }) => bundle.kind === "skill"),
  )

const adoptEdit = Effect.fnUntraced(function* (name: string) {
  const edited = yield* editsOf(name)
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

const notAdopted = (name: string, { message }: { readonly message: string }): Warning => ({
  code: "not-synced",
  message: `The edit of ${name} in an agent's folder stays there. ${message}`,
  remedies: [remedy("take it in once that is settled", "adopt", { names: [name], global: true })],
})

/** The skills whose edits a sync would take in, and what it would leave in the folders. It changes nothing. */
export const findFolderEdits = Effect.gen(function* () {
  const folders = yield* changedFolders()
  const names = yield* Effect.filter(adoptableIn(folders), (name) =>
    Effect.match(editsOf(name), { onSuccess: (edited) => edited.length > 0, onFailure: () => true }),
  )
  return { names, warnings: folders.filter(({ subject }) => !names.includes(subject.name)).flatMap(leftIn) }
})

/** Takes edits into the library as changes of their own, so that undoing the sync leaves them. */
export const adoptFolderEdits = Effect.gen(function* () {
  const folders = yield* changedFolders()
  const names = adoptableIn(folders)
  const warnings = folders.filter(({ subject }) => !names.includes(subject.name)).flatMap(leftIn)
  if (names.length === 0) return warnings
  const merged = yield* Effect.catchTag(mergePending(), "Refused", () => Effect.succeed({ warnings: [] }))
  warnings.push(...merged.warnings)
  const adopted: Array<string> = []
  for (const name of names) {
    const outcome = yield* Effect.either(adoptEdit(name))
    if (outcome._tag === "Right") adopted.push(name)
    warnings.push(...(outcome._tag === "Right" ? outcome.right : [notAdopted(name, outcome.left)]))
  }
  return [...warnings, ...(yield* changedFolders(adopted)).flatMap(leftIn)]
})
