import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { Failed, reasonOf } from "../../core/kernel/errors.js"

/** Imports the entry and answers on descriptor 3, so that what a handler logs cannot spoil its result. */
const runner = `const fs = require("node:fs")
const answer = (result) => {
  const bytes = Buffer.from(JSON.stringify(result) ?? "null")
  for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(3, bytes, sent)
  process.exit(0)
}
const fail = (cause) => answer({ success: false, error: String(cause?.message ?? cause) })
process.on("uncaughtException", fail)
const { input, context } = JSON.parse(fs.readFileSync(0, "utf8"))
import(require("node:url").pathToFileURL(process.argv[2]).href)
  .then((entry) => {
    const handle = entry.handle ?? entry.default?.handle
    if (typeof handle !== "function") throw new Error("its entry exports no handle(input, context)")
    return handle(input, context)
  })
  .then(answer)
  .catch(fail)
`

export interface CallFolder {
  readonly root: string
  /** The one place where the skill may write: its working folder, home and TMPDIR. */
  readonly work: string
  readonly runner: string
  readonly entry: string
}

const failed = (path: string) => (cause: unknown) =>
  new Failed({
    code: "file",
    message: `Sandbox: cannot prepare the call in ${path}: ${reasonOf(cause)}. Free some space there, or set TMPDIR.`,
  })

/** A skill may leave a folder that even its owner cannot enter. */
const unlock = (folder: string) => {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) unlock(join(folder, entry.name))
  }
}

const remove = (root: string) => {
  const attempt = Effect.tryPromise(() => rm(root, { recursive: true, force: true, maxRetries: 3 }))
  return attempt.pipe(
    Effect.orElse(() =>
      Effect.andThen(
        Effect.try(() => unlock(root)),
        attempt,
      ),
    ),
    Effect.ignoreLogged,
  )
}

/** Every call gets its own copy of the package from the library, so nothing on disk can stand in for what was trusted. */
export const callFolder = Effect.fnUntraced(function* (
  parent: string,
  files: ReadonlyArray<LoadedFile>,
  entry: string,
) {
  const root = yield* Effect.acquireRelease(
    Effect.try({ try: () => mkdtempSync(join(realpathSync(parent), "skillbook-call-")), catch: failed(parent) }),
    remove,
  )
  const folder: CallFolder = {
    root,
    work: join(root, "work"),
    runner: join(root, "runner.cjs"),
    entry: join(root, "package", entry),
  }
  const fill = () => {
    mkdirSync(folder.work)
    writeFileSync(folder.runner, runner)
    // Ends Node's search for a package.json here, short of the folders above.
    writeFileSync(join(root, "package.json"), "{}")
    for (const { path, bytes, executable } of files) {
      const target = join(root, "package", path)
      mkdirSync(dirname(target), { recursive: true })
      writeFileSync(target, bytes, { mode: executable || path === entry ? 0o700 : 0o600 })
    }
  }
  yield* Effect.try({ try: fill, catch: failed(root) })
  return folder
})
