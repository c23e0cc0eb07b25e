import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import { Skipped } from "../../catalog/plugin/read/draft.js"
import { type PackedFiles, packFiles } from "../../files/file-list.js"
import { patchOf } from "../../files/patch.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Hashing } from "../../kernel/digest.js"
import { Warning } from "../../kernel/errors.js"
import { pathsOf } from "../adopt/adoptable.js"
import { joined } from "../paths.js"
import type { SkillPlan } from "./decide.js"

const Strings = Schema.Array(Schema.String)

export const InitReport = Schema.Struct({
  agents: Strings,
  /** What is taken in. `removed` are copies that an agent would see twice, as it reads another folder too. */
  skills: Schema.Array(Schema.Struct({ name: Schema.String, agents: Strings, folders: Strings, removed: Strings })),
  /** The first version is the one that the library gets or keeps. Each `patch` leads from its version to that one. */
  differing: Schema.Array(
    Schema.Struct({
      name: Schema.String,
      replaced: Schema.Boolean,
      versions: Schema.Array(Schema.Struct({ id: Schema.String, paths: Strings, patch: Schema.String })),
    }),
  ),
  /** Left as they are, since their scripts were not agreed to. */
  scripted: Schema.Array(Schema.Struct({ name: Schema.String, scripts: Strings })),
  skipped: Schema.Array(Skipped),
  /** Stands for all that would be changed. */
  fingerprint: Schema.String,
  warnings: Schema.Array(Warning),
})

const patchBetween = (sha256: Hashing, from: ReadonlyArray<LoadedFile>, to: ReadonlyArray<LoadedFile>) => {
  const [old, next] = [packFiles(sha256, from), packFiles(sha256, to)]
  const blobs = new Map([...old.blobs, ...next.blobs].map(({ digest, bytes }) => [digest, bytes]))
  const byPath = ({ files }: PackedFiles) => new Map(files.map((file) => [file.path, file]))
  const [before, after] = [byPath(old), byPath(next)]
  return Arr.union([...before.keys()], [...after.keys()])
    .filter((path) => before.get(path)?.digest !== after.get(path)?.digest)
    .map((path) => patchOf(path, blobs, before.get(path), after.get(path)))
    .join("")
}

export const reportOf = (sha256: Hashing, plans: ReadonlyArray<SkillPlan>) => {
  const taking = plans.filter(({ taken }) => taken.length > 0)
  const skills = taking.map(({ found: { name }, taken, targets }) => {
    const folders = Arr.dedupe(targets.map(({ folder }) => folder))
    const removed = Arr.difference(
      taken.flatMap(pathsOf),
      folders.map((folder) => joined(folder, name)),
    )
    return { name, agents: Arr.dedupe(targets.flatMap(({ agent }) => agent ?? [])).sort(), folders, removed }
  })
  const differing = plans
    .filter(({ others, scripts }) => others.length > 0 && scripts.length === 0)
    .map(({ chosen, others, replaces }) => ({
      name: chosen.name,
      replaced: replaces,
      versions: [chosen, ...others].map((version) => ({
        id: version.id,
        paths: pathsOf(version),
        patch: version === chosen ? "" : patchBetween(sha256, version.files, chosen.files),
      })),
    }))
  const scripted = plans.flatMap(({ found: { name }, scripts }) => (scripts.length > 0 ? { name, scripts } : []))
  const contents = taking.map(({ taken }) =>
    taken.map(({ files }) => files.map(({ path, bytes }) => path + sha256.hex(bytes))),
  )
  return { skills, differing, scripted, fingerprint: sha256.hex(JSON.stringify([skills, contents])) }
}
