// A well-known index of skills, as files that any web server can serve.
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { isSecret } from "../../../adapters/registry/publish.js"
import type { Draft } from "../../../core/catalog/skill/read/draft.js"
import { readArchive } from "../../../core/files/archive/read.js"
import type { LoadedFile, TreeFile } from "../../../core/files/tree/tree.js"
import { digestOf, Sha256 } from "../../../core/kernel/digest.js"
import { Refused } from "../../../core/kernel/errors.js"
import { encodedPath } from "../../../core/source/address.js"
import { artifactFor, indexOf, listedDescription } from "../../../core/source/well-known-site.js"
import { onFile } from "../files.js"
import { JsonDraft } from "./json-draft.js"

export const asTreeFile = ({ path, executable, bytes }: LoadedFile): TreeFile => ({
  path,
  executable,
  size: bytes.length,
  read: Effect.succeed(bytes),
})

/** The files to write in the index's folder and to remove from it, and the skills as an installer unpacks them. */
export const siteFor = Effect.fnUntraced(function* (skills: ReadonlyArray<Draft>, folder: string) {
  const sha256 = yield* Sha256
  const present = (path: string) =>
    onFile("read", join(folder, path), () =>
      existsSync(join(folder, path)) ? readFileSync(join(folder, path)) : undefined,
    )
  const old = yield* present("index.json")
  const index = yield* JsonDraft.open("index.json", old && { read: Effect.succeed(old) })
  index.fill([], indexOf([]))
  const [files, removed, unpacked]: [Array<LoadedFile>, Array<string>, Array<TreeFile>] = [[], [], []]

  // An entry at a URL of another form is the author's own. A file is removed only if it is as the index had it.
  const wanted = new Map(skills.map((skill) => [skill.name, { skill, ...artifactFor(skill.name, skill.files) }]))
  for (const at of index.items("skills").toReversed()) {
    const name = String(index.get(...at, "name"))
    const file = ["SKILL.md", `${name}.tar.gz`].find((one) => encodedPath(`${name}/${one}`) === index.get(...at, "url"))
    if (!file || /[\\/.]/.test(name) || wanted.get(name)?.file === file) continue
    const bytes = yield* present(`${name}/${file}`)
    if (bytes && digestOf(sha256, bytes) === index.get(...at, "digest")) removed.push(`${name}/${file}`)
    if (!wanted.has(name)) index.remove(at)
  }

  for (const [name, { skill, type, file, bytes }] of wanted) {
    const secret = skill.files.find(isSecret)
    if (secret) {
      const message = `${secret.path} in ${name} looks like a secret, and anyone could read it on the site. Move it out.`
      return yield* new Refused({ code: "invalid-input", message })
    }
    const path = `${name}/${file}`
    if (!(yield* present(path))?.equals(bytes)) files.push({ path, bytes, executable: false })
    const description = listedDescription(skill.card.description)
    const fields = { name, type, description, url: encodedPath(path), digest: digestOf(sha256, bytes) }
    const at = index.items("skills").find((one) => index.get(...one, "name") === name)
    if (at) {
      index.fill(at, fields)
      for (const [key, value] of Object.entries(fields)) index.set([...at, key], value)
    } else index.add(["skills"], [fields])
    const inside =
      type === "archive"
        ? (yield* readArchive(file, bytes)).files
        : [asTreeFile({ path: file, bytes, executable: false })]
    unpacked.push(...inside.map((one) => ({ ...one, path: `${name}/${one.path}` })))
  }
  return { files: [...files, ...index.changed], removed, unpacked }
})
