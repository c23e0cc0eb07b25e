import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { lastPart } from "../files/tree/path.js"
import { loadFindings } from "../inspect/load-findings.js"
import { Refused, retryWith } from "../kernel/errors.js"
import { bytesOf, count } from "../kernel/text.js"
import { differing, pluginKey, skillKey } from "./changes.js"
import type { SyncPlan } from "./plan.js"
import { Snapshot } from "./snapshot/snapshot.js"
import { filesOf, foldersOf, recordFilesOf } from "./snapshot/to-files.js"

/** The secrets that the repository would get, and does not hold already. */
export const secretsSent = Effect.fnUntraced(function* ({ remote, content }: SyncPlan) {
  const [before, texts] = [foldersOf(remote.from), recordFilesOf(remote.from)]
  const found: Array<{ readonly subject: string; readonly note: string }> = []
  const changed = [...foldersOf(remote.to)].filter(([folder, digest]) => before.get(folder) !== digest)
  // Only the new lines of a file of records are looked at, as it grows with the library.
  const records = [...recordFilesOf(remote.to)].flatMap(([path, text]) => {
    const known = new Set(texts.get(path)?.split("\n"))
    const added = text.split("\n").map((line) => (known.has(line) ? "" : line))
    return added.some(Boolean) ? [{ path, executable: false, bytes: bytesOf(added.join("\n")) }] : []
  })
  if (changed.length + records.length === 0) return found
  const { newSecrets } = yield* loadFindings
  const note = (folder: string, findings: ReturnType<typeof newSecrets>) =>
    found.push(...findings.map(({ path, line, kind }) => ({ subject: `${folder}${path}:${line}`, note: kind })))
  for (const [folder, digest] of changed) {
    const [was, name] = [before.get(folder), lastPart(folder)]
    const old = was ? yield* Effect.catchTag(content.read(was, name), "NotFound", () => Effect.succeed([])) : []
    note(`${folder}/`, newSecrets(old, yield* content.read(digest, name)))
  }
  note("", newSecrets([], records))
  return found
})

export const secretRefusal = (details: Effect.Effect.Success<ReturnType<typeof secretsSent>>) =>
  new Refused({
    code: "findings",
    message: `${count(details.length, "secret")} would be sent, and git keeps what it gets. Nothing was synced.`,
    details,
    remedies: [retryWith("send it all the same", { allowSecrets: true })],
  })

/** A record that cannot be read back would stop every machine's sync, so none is ever written. */
export const editsOf = Effect.fnUntraced(function* ({ remote: { from, to }, content }: SyncPlan) {
  const written = {
    skills: differing(from.skills, to.skills, skillKey).flatMap(({ after }) => after ?? []),
    plugins: differing(from.plugins, to.plugins, pluginKey).flatMap(({ after }) => after ?? []),
    records: {},
  }
  yield* Effect.orDie(Schema.validate(Snapshot)(written))
  return yield* filesOf(to, content.read, from)
})

export const commitMessage = ({ outgoing }: SyncPlan): string => {
  const lines = outgoing.map(({ kind, name, change, parts }) =>
    `${{ added: "Add", changed: "Change", removed: "Remove" }[change]} ${kind} ${name} ${parts.length > 0 ? `(${parts.join(", ")})` : ""}`.trim(),
  )
  if (lines.length <= 1) return `${lines[0] ?? "Record the ids of skills"}\n`
  return `Sync ${count(lines.length, "change")}\n\n${lines.join("\n")}\n`
}
