import { join, relative, resolve, sep } from "node:path"
import * as Effect from "effect/Effect"
import { readFolder } from "../../../adapters/filesystem/read-folder.js"
import { invalidPlugin } from "../../../core/catalog/plugin/read/json-file.js"
import { fieldsLost, pack, packedId } from "../../../core/install/pack.js"
import { Refused, retryWith } from "../../../core/kernel/errors.js"
import { writeFiles } from "../files.js"

export interface PackOptions {
  readonly out?: string
  readonly id?: string
  readonly name?: string
  readonly pluginVersion?: string
  readonly manifest?: boolean
  readonly force?: boolean
}

const everyFileDeclared = {
  code: "closed-manifest",
  message:
    'This manifest lists every file. Once another is committed, even a README, nobody can install the repository until you run this again. "skillbook publish" writes manifests that allow other files.',
}

export const packFolder = Effect.fnUntraced(function* (folder: string, options: PackOptions) {
  const tree = yield* readFolder(folder)
  const without = (path: string) => {
    const inside = relative(folder, resolve(path)).split(sep).join("/")
    return { ...tree, files: tree.files.filter((file) => file.path !== inside) }
  }
  const identity = { id: options.id, name: options.name, version: options.pluginVersion }
  // The archive of an earlier run may lie in the folder, and must not be packed into the next.
  const out = options.out ?? `${yield* packedId(tree, identity)}.zip`
  const { manifest, manifestFile, bytes, skipped, warnings } = yield* pack(
    options.manifest ? tree : without(out),
    identity,
  )
  if (options.manifest && skipped[0]) {
    return yield* invalidPlugin(
      `The folder holds ${skipped[0].path}, which a declared plugin leaves out. Remove it, or pack a ZIP.`,
    )
  }
  const path = options.manifest ? join(folder, manifestFile.path) : resolve(out)
  const lost = options.manifest && !options.force ? yield* fieldsLost(tree) : []
  if (lost.length > 0) {
    const message = `${path} has fields that a declared manifest would drop: ${lost.join(", ")}. A ZIP leaves it as it is.`
    return yield* new Refused({
      code: "not-empty",
      message,
      facts: { path, fields: lost },
      remedies: [retryWith("replace it", { force: true })],
    })
  }
  yield* writeFiles(
    [{ path, executable: false, bytes: options.manifest ? manifestFile.bytes : bytes }],
    options.manifest || options.force,
  )
  return { ...manifest, path, skipped, warnings: options.manifest ? [...warnings, everyFileDeclared] : warnings }
})
