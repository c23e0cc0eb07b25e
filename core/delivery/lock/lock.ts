import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { byPath, isSafePath } from "../../files/tree/path.js"
import { Failed, type Refused } from "../../kernel/errors.js"
import { agentIds } from "../agents/agents.js"
import { isPlainName, isPlainPath } from "../paths.js"
import { firstClash } from "../plan/files.js"
import type { LockCode } from "./json-document.js"
import { decodeDocument, type JsonPath, readDocument } from "./json-document.js"
import { keyOf, Pin, suppliedTo } from "./pin.js"

const VERSION = 2
const Lock = Schema.Struct({ version: Schema.Literal(1, VERSION), pins: Schema.Array(Pin) })

type Problem = readonly [path: JsonPath, reason: string, code?: LockCode]

function* problemsOf(pin: Pin): Generator<Problem> {
  const unsafe = (path: string) => `${JSON.stringify(path)} is not a plain path inside the project`
  const { name, source, agents, dirs = [], skills = [], files, local = [], generated = [] } = pin
  if (!isPlainName(name)) yield [["name"], unsafe(name), "unsafe-path"]
  if (source?.path && !isSafePath(source.path)) yield [["source", "path"], unsafe(source.path), "unsafe-path"]
  for (const [n, id] of agents.entries()) if (!agentIds.includes(id)) yield [["agents", n], `"${id}" is no known agent`]
  for (const [n, dir] of dirs.entries()) if (!isPlainPath(dir)) yield [["dirs", n], unsafe(dir), "unsafe-path"]
  for (const [n, { name, path }] of skills.entries()) {
    if (!isPlainName(name)) yield [["skills", n], unsafe(name), "unsafe-path"]
    if (path !== "" && !isPlainPath(path)) yield [["skills", n], unsafe(path), "unsafe-path"]
  }
  for (const [n, path] of (pin.commands ?? []).entries())
    if (!isPlainPath(path)) yield [["commands", n], unsafe(path), "unsafe-path"]
  for (const [field, list] of Object.entries({ files, local, generated })) {
    for (const [n, { path }] of list.entries()) if (!isPlainPath(path)) yield [[field, n], unsafe(path), "unsafe-path"]
    const twice = firstClash(list.filter((file) => Object.keys(file).length > 1).map(({ path }) => path))
    if (twice) yield [[field], `${twice} is listed twice`]
  }
  if (suppliedTo(pin).length === 0 && local.every(({ lines, base64 }) => !lines && base64 === undefined))
    yield [["files"], `${name} has no files`]
  for (const [n, { base64 = "" }] of local.entries()) {
    if (Either.isLeft(Encoding.decodeBase64(base64))) yield [["local", n], "this is not base64"]
  }
}

/** The first reason that these pins cannot be a lock. */
export const firstProblem = (pins: ReadonlyArray<Pin>): Problem | undefined => {
  const seen = new Set<string>()
  for (const [n, pin] of pins.entries()) {
    for (const [path, reason, code = "invalid-lock"] of problemsOf(pin)) return [["pins", n, ...path], reason, code]
    const skills = pin.skills?.map(({ name }) => keyOf({ kind: "skill", name })) ?? []
    for (const key of [keyOf(pin), ...skills]) {
      if (seen.has(key)) return [["pins", n], `the ${key} is pinned twice`, "name-taken"]
      seen.add(key)
    }
  }
  return undefined
}

export const parseLock = (
  bytes: Uint8Array,
  file: string,
): Either.Either<ReadonlyArray<Pin>, Refused<LockCode> | Failed> =>
  Either.gen(function* () {
    const parsed = yield* readDocument(bytes, file, "Fix the file and try again. Nothing was changed.")
    const version = Predicate.hasProperty(parsed.value, "version") && parsed.value.version
    if (typeof version === "number" && version > VERSION) {
      const message = `${file} has version ${version}, which only a newer Skillbook can read. Upgrade Skillbook.`
      return yield* Either.left(new Failed({ code: "newer-data", message }))
    }
    // An unknown field is refused, as writing the file again would drop it.
    const { pins } = yield* decodeDocument(parsed, Lock, "error")
    const problem = firstProblem(pins)
    return problem ? yield* Either.left(parsed.refuse(...problem)) : pins
  })

const some = <A>(list: ReadonlyArray<A> | undefined) => (list?.length ? list : undefined)
const byName = (a: { readonly name: string }, b: { readonly name: string }) => (a.name < b.name ? -1 : 1)

const inOrder = (files: Pin["files"]) =>
  files.map(({ path, digest, executable }) => ({ path, digest, executable })).sort(byPath)

/** One spelling for each pin, so that equal pins are equal text. */
const canonical = ({ name, kind, source, scripts, whole, agents, dirs, skills, files, local, ...pin }: Pin): Pin => ({
  name,
  kind,
  source: source && {
    kind: source.kind,
    location: source.location,
    ref: source.ref,
    commit: source.commit,
    path: source.path,
  },
  scripts,
  whole,
  agents: agents.toSorted(),
  dirs: some(dirs)?.toSorted(),
  skills: skills?.map(({ name, path }) => ({ name, path })).sort(byName),
  layout: pin.layout,
  commands: some(pin.commands)?.toSorted(),
  only: pin.only?.toSorted(),
  generated: some(pin.generated && inOrder(pin.generated)),
  files: inOrder(files),
  local: some(local)
    ?.map(({ path, executable, lines, base64 }) => ({ path, executable, lines, base64 }))
    .sort(byPath),
})

export const pinText = (pin: Pin): string => JSON.stringify(canonical(pin))

/** Sorted, without times or totals, and a line to each file, so that unrelated changes touch unrelated lines. */
export const formatLock = (pins: Iterable<Pin>): string => {
  const sorted = [...pins].map(canonical).sort((a, b) => (`${a.name} ${a.kind}` < `${b.name} ${b.kind}` ? -1 : 1))
  // The first release can go on using a lock that needs nothing newer.
  const version = sorted.some(({ whole, layout, only }) => whole || layout || only) ? VERSION : 1
  const spread = JSON.stringify({ version, pins: sorted }, null, 2)
  const flatEntry = /^ {8}\{\n(?: {10}".*[^[\n]\n)+ {8}\}/gm
  return `${spread.replace(flatEntry, (entry) => entry.replace(/\n +/g, " "))}\n`
}
