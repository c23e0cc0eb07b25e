import * as Effect from "effect/Effect"
import { plainCard } from "../../catalog/skill/card.js"
import type { Draft } from "../../catalog/skill/read/draft.js"
import { overLimits, packageLimits } from "../../files/tree/limits.js"
import { type LoadedFile, type Tree, unsafeIn } from "../../files/tree/tree.js"
import { Refused } from "../../kernel/errors.js"
import { isModule, Sandbox } from "../call/sandbox.js"
import { manifestFileOf } from "./add.js"
import { entryPath } from "./manifest.js"
import { readManifest } from "./read-manifest.js"

/** Faults that the system would report only as "no such file" or a shell's syntax error, at the first call. */
const entryFault = (entry: LoadedFile): string | undefined => {
  const start = entry.bytes.subarray(0, 256)
  if (isModule(entry) || start.includes(0)) return undefined
  const [line = ""] = new TextDecoder("utf-8", { ignoreBOM: true }).decode(start).split("\n")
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
