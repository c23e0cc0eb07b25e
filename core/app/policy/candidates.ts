import type { Plugin } from "../../catalog/plugin/plugin.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { withName } from "../../catalog/skill/rename.js"
import type { Skill } from "../../catalog/skill/skill.js"
import type { Pin } from "../../delivery/lock/pin.js"
import { below } from "../../delivery/paths.js"
import { packFiles } from "../../files/file-list.js"
import { withoutCrlf } from "../../files/line-endings.js"
import { lastPart } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import type { Candidate } from "../../inspect/policy/rules.js"
import { sourceName } from "../../inspect/policy/source-name.js"
import type { Hashing } from "../../kernel/digest.js"
import { within } from "../../kernel/origin.js"

type Files = ReadonlyArray<LoadedFile>

/** Of the file list and of each file, also with the line endings that a lock counts. */
export const digestsOf = (sha256: Hashing, files: Files): ReadonlyArray<string> =>
  [files, files.map((file) => ({ ...file, bytes: withoutCrlf(file.bytes) }))].flatMap((version) =>
    packFiles(sha256, version).blobs.map(({ digest }) => digest),
  )

export const sourceOfSkill = ({ origin, source }: Skill): string =>
  origin ? sourceName(origin) : source === "user" ? "own" : source === "builtin" ? source : "unknown"

const versionsOf = ({ digest, upstream }: Skill) => (upstream ? [digest, upstream] : [digest])

export const skillCandidate = (sha256: Hashing, skill: Skill, files: Files): Candidate => ({
  name: skill.name,
  names: [skill.name, skill.asked],
  sources: skill.source === "builtin" ? [] : [sourceOfSkill(skill)],
  files,
  digests: () => [...versionsOf(skill), ...digestsOf(sha256, files)],
})

const memberNames = (plugins: ReadonlyArray<string>, names: ReadonlyArray<string>) =>
  names.flatMap((name) => [name, ...plugins.map((plugin) => `${plugin}:${name}`)])

export const pluginCandidate = (
  sha256: Hashing,
  { id, asked, origin, digest, whole }: Plugin,
  members: ReadonlyArray<Skill>,
  files: Files,
): Candidate => ({
  name: id,
  names: [id, asked, ...members.flatMap((skill) => memberNames([id, asked], [skill.name, skill.asked]))],
  sources: ["", ...members.map(({ plugin }) => plugin?.path ?? "")].map((path) => sourceName(within(origin, path))),
  files,
  digests: () => [digest, ...members.flatMap(versionsOf), ...digestsOf(sha256, files)],
  whole,
})

/** A lock does not say what a renamed skill was called. Its folder at the source, or its name without a number, does. */
const namesOf = (name: string, path = "") =>
  lastPart(path) === name ? [name] : [...new Set([name, name.replace(/-\d+$/, ""), lastPart(path) || name])]

const digestsUnder = (sha256: Hashing, names: ReadonlyArray<string>, files: Files) => [
  ...digestsOf(sha256, files),
  ...names.slice(1).flatMap((name) =>
    digestsOf(
      sha256,
      files.map((file) => (isEntry(file.path) ? { ...file, bytes: withName(file.bytes, name) } : file)),
    ),
  ),
]

export const filesBelow = (folder: string, files: Files) =>
  files.flatMap((file) => {
    const path = below(folder, file.path)
    return path ? [{ ...file, path }] : []
  })

export const pinCandidate = (sha256: Hashing, project: string, pin: Pin, files: Files): Candidate => {
  const { name, source, skills = [], whole } = pin
  const own = namesOf(name, source?.path)
  const members = skills.map(({ name, path }) => ({ names: namesOf(name, path), path }))
  return {
    name,
    names: [...own, ...members.flatMap(({ names }) => memberNames(own, names))],
    sources: source
      ? ["", ...skills.map(({ path }) => path)].map((path) => sourceName(within(source, path), project))
      : ["unknown"],
    files,
    digests: () => [
      ...pin.files.map(({ digest }) => digest),
      ...digestsUnder(sha256, own, files),
      ...members.flatMap(({ names, path }) => digestsUnder(sha256, names, filesBelow(path, files))),
    ],
    whole,
  }
}
