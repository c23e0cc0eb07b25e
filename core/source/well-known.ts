import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readArchive } from "../files/archive/read.js"
import { collectionLimits, overLimits, skillLimits, tooManyFiles, unpacksTooLarge } from "../files/tree/limits.js"
import { byPath, foldPath, pathProblem } from "../files/tree/path.js"
import type { Tree } from "../files/tree/tree.js"
import { Refused, type Warning } from "../kernel/errors.js"
import { originOf } from "../kernel/origin.js"
import { encodedPath, parseUrl, publicUrl } from "./address.js"
import { checkHash, download, type HttpResponse, jsonBody } from "./http.js"
import { narrow } from "./narrow.js"

/** Version 0.2.0 gives each skill a `type`, `url` and `digest`. The older index lists `files` below its name. */
const Listed = Schema.Struct({
  name: Schema.String,
  type: Schema.optional(Schema.String),
  url: Schema.optional(Schema.String),
  digest: Schema.optional(Schema.String),
  files: Schema.optional(Schema.Array(Schema.String)),
})
type Listed = typeof Listed.Type
const Index = Schema.Struct({ skills: Schema.Array(Listed) })

type Fetched = Pick<Tree, "files" | "unsafe"> & { readonly archiveBytes?: number }

const invalid = (indexUrl: string, { name }: Listed, fault: string) =>
  new Refused({
    code: "invalid-source",
    message: `${publicUrl(indexUrl)} lists ${JSON.stringify(name)}, ${fault}. Tell the site's owner.`,
  })

const held = (path: string, bytes: Uint8Array) => ({
  path,
  size: bytes.length,
  executable: false,
  read: Effect.succeed(bytes),
})

const fetchArtifact = Effect.fn("fetchArtifact")(function* (indexUrl: string, skill: Listed) {
  const url = skill.url && parseUrl(skill.url, indexUrl)
  if (!url || !skill.digest) return yield* invalid(indexUrl, skill, "which lacks a valid url or a digest")
  const bytes = yield* download(url.href, skillLimits.unpackedBytes)
  yield* checkHash(url.href, bytes, skill.digest)
  if (skill.type === "archive") return { ...(yield* readArchive(publicUrl(url), bytes)), archiveBytes: bytes.length }
  return { files: [held("SKILL.md", bytes)], unsafe: [] }
})

const fetchLooseFiles = Effect.fn("fetchLooseFiles")(function* (indexUrl: string, skill: Listed) {
  const paths = skill.files ?? ["SKILL.md"]
  if (paths.length > skillLimits.files) return yield* tooManyFiles(skill.name, skillLimits.files)
  const files: Array<Tree["files"][number]> = []
  const seen = new Set<string>()
  for (const path of paths) {
    const problem = pathProblem(path) ?? (seen.has(foldPath(path)) ? "is listed twice" : undefined)
    if (problem) return yield* invalid(indexUrl, skill, `whose file ${JSON.stringify(path)} ${problem}`)
    seen.add(foldPath(path))
    const url = new URL(encodedPath(`${skill.name}/${path}`), indexUrl)
    files.push(held(path, yield* download(url.href, skillLimits.unpackedBytes)))
    const refusal = overLimits(skill.name, files)
    if (refusal) return yield* refusal
  }
  return { files, unsafe: [] }
})

const isKnownType = ({ type = "skill-md" }: Listed) => type === "skill-md" || type === "archive"

const unknownType = ({ name, type }: Listed): Warning => ({
  code: "unknown-type",
  message: `${name} was left out: the index gives it the unknown type ${JSON.stringify(type)}.`,
})

/** Opens the skills of an index as one folder each; with a `path`, only the skill that it is in is fetched. */
export const openIndex = Effect.fn("openIndex")(function* (url: string, response: HttpResponse, path?: string) {
  const { skills } = yield* jsonBody(Index, response)
  if (skills.length > collectionLimits.files) return yield* tooManyFiles(publicUrl(url), collectionLimits.files)
  const wanted = skills.filter(({ name }) => !path || name === path.split("/")[0])
  const names = new Set<string>()
  const total = { files: 0, bytes: 0 }

  const fetchSkill = Effect.fn("fetchSkill")(function* (skill: Listed) {
    const { name } = skill
    if (name.includes("/") || pathProblem(name) || names.has(foldPath(name))) {
      return yield* invalid(url, skill, "which is listed twice or cannot name a folder")
    }
    names.add(foldPath(name))
    // Links are relative to where the index was found. Credentials typed for it reach only links on its origin.
    const base = publicUrl(url) === publicUrl(response.url) ? url : response.url
    const tree: Fetched = yield* (skill.type ?? skill.url) ? fetchArtifact(base, skill) : fetchLooseFiles(base, skill)
    total.files += tree.files.length
    total.bytes += tree.files.reduce((sum, file) => sum + file.size, tree.archiveBytes ?? 0)
    if (total.files > collectionLimits.files) return yield* tooManyFiles(publicUrl(url), collectionLimits.files)
    if (total.bytes > collectionLimits.unpackedBytes) {
      return yield* unpacksTooLarge(publicUrl(url), collectionLimits.unpackedBytes)
    }
    const inFolder = <Entry extends { readonly path: string }>(entry: Entry) => ({
      ...entry,
      path: `${name}/${entry.path}`,
    })
    return { files: tree.files.map(inFolder), unsafe: tree.unsafe.map(inFolder) }
  })

  const trees = yield* Effect.forEach(wanted.filter(isKnownType), fetchSkill, { concurrency: 6 })
  const whole = {
    name: new URL(url).hostname,
    files: trees.flatMap(({ files }) => files).sort(byPath),
    unsafe: trees.flatMap(({ unsafe }) => unsafe),
  }
  const source = yield* narrow(whole, originOf({ kind: "well-known", location: publicUrl(url), path }))
  return { ...source, warnings: wanted.filter((skill) => !isKnownType(skill)).map(unknownType) }
})
