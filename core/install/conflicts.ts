import * as Effect from "effect/Effect"
import { describeConflict, type OnConflict, type Verdict } from "../catalog/skill/admit.js"
import { parseFileList } from "../files/file-list.js"
import type { Blob, Digest, Hashing } from "../kernel/digest.js"
import { Refused, retryWith } from "../kernel/errors.js"
import { count } from "../kernel/text.js"
import { readBlobs } from "../ledger/library.js"
import { describePluginConflict, type PluginVerdict } from "./admit-plugins.js"
import type { Replaces } from "./report.js"

/** What becomes of everything in an add. The skills of a plugin that stays as it is, or stays out, have no verdict. */
export interface Judgement {
  readonly plugins: ReadonlyArray<PluginVerdict>
  readonly skills: ReadonlyArray<Verdict>
}

export type Answer = Exclude<OnConflict, "error">

/** By the verdict of each skill or plugin that replaces another, or would if the user chose to overwrite. */
export type Replacements = ReadonlyMap<object, Replaces>

/** Reads which files each replacement drops. A purged version has no files to lose. */
export const readReplacements = Effect.fnUntraced(function* ({ plugins, skills }: Judgement, canOverwrite: boolean) {
  const replaces = ({ outcome }: { readonly outcome: string }) =>
    outcome === "replaced" || (outcome === "refused" && canOverwrite)
  const pairs = [
    ...plugins.filter(replaces).flatMap((verdict) => {
      const { holder, plugin, staged } = verdict
      return holder
        ? [{ verdict, old: { ...holder, name: holder.id }, digest: plugin.digest, blobs: staged.blobs }]
        : []
    }),
    ...skills
      .filter(replaces)
      .flatMap((verdict) => (verdict.conflict ? [{ verdict, old: verdict.conflict.holder, ...verdict.prepared }] : [])),
  ]
  const stored = yield* readBlobs(pairs.map(({ old }) => old.digest))
  const pathsIn = (list: Uint8Array | undefined) => (list ? parseFileList(list).map(({ path }) => path) : [])
  const droppedBy = (old: Digest, next: Digest, blobs: ReadonlyArray<Blob>) => {
    const kept = new Set(pathsIn(blobs.find(({ digest }) => digest === next)?.bytes))
    return pathsIn(stored.get(old)).filter((path) => !kept.has(path))
  }
  const replacements: Replacements = new Map(
    pairs.map(({ verdict, old, digest, blobs }) => [
      verdict,
      { id: old.id, name: old.name, dropped: droppedBy(old.digest, digest, blobs) },
    ]),
  )
  return replacements
})

/** Stands for what arrives and what it meets in the library, given a judgement that leaves every conflict open. */
export const fingerprintOf = (sha256: Hashing, { plugins, skills }: Judgement): string => {
  const lines = [
    ...plugins.map(({ staged, holder, rival }) => [
      staged.path,
      staged.plugin.digest,
      !rival && [holder?.id, holder?.digest],
    ]),
    ...skills.map((verdict) => {
      const { prepared, conflict, outcome } = verdict
      const met = outcome === "unchanged" || outcome === "edited" ? verdict.skill : !conflict?.rival && conflict?.holder
      return [prepared.asked, prepared.digest, met && [met.id, met.name, met.digest]]
    }),
  ]
  return sha256.hex(JSON.stringify(lines.map((line) => JSON.stringify(line)).sort()))
}

const MOST_NAMED = 10

const dropping = (replaces: Replaces | undefined) => {
  const dropped = replaces?.dropped ?? []
  const more = dropped.length > MOST_NAMED ? ` and ${dropped.length - MOST_NAMED} more` : ""
  return dropped.length > 0 ? `. Overwriting drops ${dropped.slice(0, MOST_NAMED).join(", ")}${more}` : ""
}

/** The refusal of an add that leaves conflicts open. It offers only the answers that would settle all of them. */
export const conflictRefusal = (
  judgement: Judgement,
  answers: ReadonlyArray<Answer>,
  replacements: Replacements = new Map(),
) => {
  const plugins = judgement.plugins.filter(({ outcome }) => outcome === "refused")
  const skills = judgement.skills.flatMap((verdict) => (verdict.outcome === "refused" ? [verdict] : []))
  const details = [
    ...plugins.map((verdict) => ({
      subject: verdict.plugin.id,
      note: `${describePluginConflict(verdict)}${verdict.rival ? "" : ", and this one has other content or another source"}${dropping(replacements.get(verdict))}`,
    })),
    ...skills.map((verdict) => ({
      subject: verdict.prepared.asked,
      note: describeConflict(verdict.conflict, verdict.prepared) + dropping(replacements.get(verdict)),
    })),
  ]
  const inSource = [...plugins.filter(({ rival }) => rival), ...skills.filter(({ conflict }) => conflict.rival)].length
  const allInSource = inSource === details.length
  const several = allInSource
    ? `The source repeats a name ${count(inSource, "time")}`
    : `${count(details.length, "name")} are taken`
  const purposes = allInSource
    ? { overwrite: "", rename: "take each under a name of its own", skip: "take only the first" }
    : { overwrite: "replace what you have", rename: "keep both", skip: "keep what you have" }
  return new Refused({
    code: "name-taken",
    message: `${details.length === 1 ? details[0]?.note : several}. Nothing was installed.`,
    details,
    facts: { names: details.map(({ subject }) => subject), inSource },
    remedies: [
      ...(plugins.some(({ rival }) => !rival)
        ? [retryWith("upgrade, keeping ids and switches", { upgrade: true })]
        : []),
      ...answers.map((onConflict) => retryWith(purposes[onConflict], { onConflict })),
    ],
  })
}
