import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { manifestPaths } from "../../catalog/plugin/read/manifest.js"
import { plainCard } from "../../catalog/skill/card.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { overLimits, packageLimits } from "../../files/tree/limits.js"
import { type LoadedFile, type Tree, unsafeIn } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"
import { isModule, Sandbox } from "../call/sandbox.js"
import { entryPath, isJsonObject } from "./manifest.js"
import { readManifest } from "./read-manifest.js"

/** The file that makes a tree a runnable package. Other tools put other things in package.json's `skills` field. */
const manifestFileOf = Effect.fnUntraced(function* ({ files }: Tree) {
  const own = files.find(({ path }) => path === "skills.manifest.json")
  const shared = files.find(({ path }) => path === "package.json")
  if (own || !shared) return own
  const text = textOf(yield* shared.read)
  const json: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(text)))
  // Broken JSON that seems to hold a manifest is taken for one, so that its fault is named.
  if (json === undefined) return /"skills"\s*:\s*\{/.test(text) ? shared : undefined
  const skills = isJsonObject(json) ? json.skills : undefined
  return isJsonObject(skills) && ("entry" in skills || "id" in skills) ? shared : undefined
})

/** A plugin is data, whatever else its folder holds. */
export const isRunnablePackage = (tree: Tree) =>
  Effect.map(
    manifestFileOf(tree),
    (file) => file !== undefined && !tree.files.some(({ path }) => manifestPaths.includes(path)),
  )

/** Faults that the system would report only as "no such file" or a shell's syntax error, at the first call. */
const entryFault = (entry: LoadedFile): string | undefined => {
  const start = entry.bytes.subarray(0, 256)
  if (isModule(entry) || start.includes(0)) return undefined
  const [line = ""] = textOf(start, { keepBom: true }).split("\n")
  if (/^\uFEFF#!|^#!.*\r$/.test(line))
    return "has a byte order mark or a CRLF in its #! line, so it cannot start. Save it with LF line ends and no mark"
  return line.startsWith("#!")
    ? undefined
    : "is neither JavaScript nor a program. Start it with a line such as #!/usr/bin/env python3, or build it to .js"
}

/** Reads and checks a runnable package without running any of it. */
export const readPackage = Effect.fn("readPackage")(function* (tree: Tree) {
  const file = yield* manifestFileOf(tree)
  if (!file) {
    const message = `${tree.name} has no skills.manifest.json, and no "skills" field in a package.json.`
    return yield* new Refused({ code: "invalid-manifest", message })
  }
  const refusal = unsafeIn(tree) ?? overLimits(tree.name, tree.files, packageLimits)
  if (refusal) return yield* refusal

  const paths = tree.files.map(({ path }) => path)
  const { manifest, fields, warnings } = yield* readManifest(file.path, yield* file.read, paths)
  const sandbox = yield* Sandbox
  const [fault] = yield* sandbox.checkSchema(manifest.schema?.input ?? {})
  if (fault) {
    const message = `${file.path}: "schema.input" is not a usable JSON Schema: ${fault}`
    return yield* new Refused({ code: "invalid-manifest", message })
  }
  const files = yield* Effect.forEach(tree.files, ({ path, executable, read }) =>
    Effect.map(read, (bytes) => ({ path, executable, bytes })),
  )
  const [unfit] = files.filter(({ path }) => path === entryPath(manifest.entry)).map(entryFault)
  if (unfit) return yield* new Refused({ code: "invalid-manifest", message: `The entry ${manifest.entry} ${unfit}.` })
  const draft: Draft = {
    kind: "runnable",
    name: manifest.id,
    command: null,
    card: plainCard({ entry: file.path, description: manifest.description, frontmatter: fields }),
    files,
    warnings,
  }
  return { draft, manifest }
})
