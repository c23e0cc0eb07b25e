import type { KeyObject } from "node:crypto"
import { join, relative, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Schema from "effect/Schema"
import { writeTarGz } from "../../core/files/archive/write.js"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { Refused, retryWith } from "../../core/kernel/errors.js"
import { textOf } from "../../core/kernel/text.js"
import { namespaceOf } from "../../core/runnable/package/manifest.js"
import { readPackage } from "../../core/runnable/package/read-package.js"
import { readFolder } from "../filesystem/read-folder.js"
import { readIfThere, writeWhole } from "./disk.js"
import { readKey } from "./keys.js"
import { archivePath, type Listed, ListFile, listPath, NamespaceFile, namespacePath, parseFile } from "./layout.js"
import { isSignedBy, publicKeyOf, sha256Of, signed } from "./signing.js"

export interface Publication {
  readonly folder: string
  /** The registry's folder. */
  readonly out: string
  readonly key: string
  /** Where the packages will be served, if not beside the namespace files. */
  readonly url?: string | undefined
  /** Whether the namespace may change its key to this one. */
  readonly rotate?: boolean | undefined
}

const readOwn = Effect.fnUntraced(function* <A, I>(schema: Schema.Schema<A, I>, path: string) {
  const bytes = yield* readIfThere(path)
  if (!bytes) return undefined
  const damaged = (why: string) =>
    new Refused({
      code: "invalid-input",
      message: `${path} is damaged (${why}). Put back a good copy, and publish again.`,
    })
  return yield* Either.mapLeft(parseFile(schema, bytes), damaged)
})

export const isSecret = ({ path, bytes }: LoadedFile) =>
  /(^|\/)\.env(\.(local|production|development))?$/.test(path) ||
  /^\s*-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(textOf(bytes.subarray(0, 80)))

const pack = Effect.fnUntraced(function* ({ folder, out }: Publication) {
  const tree = yield* readFolder(folder)
  const registry = `${relative(folder, out).replaceAll(sep, "/")}/`
  if (registry === "/") {
    return yield* new Refused({
      code: "invalid-input",
      message: "The registry cannot be the package's own folder.",
      remedies: [retryWith("name another", { out: null })],
    })
  }
  const { draft, manifest } = yield* readPackage({
    ...tree,
    files: tree.files.filter(({ path }) => !path.startsWith(registry)),
  })
  const secret = draft.files.find(isSecret)
  if (secret) {
    const message = `${join(folder, secret.path)} looks like a secret, and anyone could read it in the package. Move it out.`
    return yield* new Refused({ code: "invalid-input", message })
  }
  const bytes = writeTarGz(draft.files.map((file) => ({ ...file, path: `package/${file.path}` })))
  return { id: manifest.id, version: manifest.version, bytes, warnings: draft.warnings }
})

/** A new key vouches only for what the old one did. */
const signAgain = (listed: ReadonlyArray<Listed>, oldKey: string, key: KeyObject) =>
  listed.map((each) => (isSignedBy(oldKey, each) ? signed(key, each) : each))

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`

/** Adds a signed package to a registry's folder. Each file is written after those it refers to. */
export const publishPackage = Effect.fn("publishPackage")(function* (publication: Publication) {
  const out = resolve(publication.out)
  const key = yield* readKey(publication.key)
  const publicKey = publicKeyOf(key)
  const { id, version, bytes, warnings } = yield* pack(publication)
  const name = namespaceOf(id)
  const [namespaceFile, listFile] = [join(out, namespacePath(name)), join(out, listPath(name))]

  const known = yield* readOwn(NamespaceFile, namespaceFile)
  if (known && known.publicKey !== publicKey && !publication.rotate) {
    const message = `${namespaceFile} has another key.`
    const remedies = [
      retryWith("sign with that one", { key: null }),
      retryWith("replace it with a key that every user must then accept", { rotate: true }),
    ]
    return yield* new Refused({ code: "key-changed", message, facts: { namespace: name }, remedies })
  }
  const before = (yield* readOwn(ListFile, listFile))?.packages ?? []
  const listed = known && known.publicKey !== publicKey ? signAgain(before, known.publicKey, key) : before
  const release = signed(key, { id, version, sha256: sha256Of(bytes) })
  const twin = listed.find((each) => each.id === id && each.version === version)
  if (twin && twin.sha256 !== release.sha256) {
    const message = `${id} ${version} is published already, with other content. Raise "version" in its manifest.`
    return yield* new Refused({ code: "name-taken", message })
  }

  const archive = join(out, archivePath(release))
  yield* writeWhole(archive, bytes)
  yield* writeWhole(listFile, json({ packages: [...listed.filter((each) => each !== twin), release] }))
  yield* writeWhole(namespaceFile, json({ name, registry: publication.url ?? known?.registry ?? "../../", publicKey }))
  return { id, version, archive, sha256: release.sha256, publicKey, registry: out, warnings }
})
