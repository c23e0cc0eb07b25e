import { lstatSync, mkdirSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../core/files/tree/tree.js"
import { Failed, Refused, reasonOf } from "../../core/kernel/errors.js"

/** File work whose failure names the path. */
export const onFile = <A>(doing: string, path: string, work: () => A): Effect.Effect<A, Failed> =>
  Effect.try({
    try: work,
    catch: (cause) => new Failed({ code: "file", message: `Cannot ${doing} ${path}: ${reasonOf(cause)}` }),
  })

/** A symlink to nothing is in the way too, as a write would go through it. */
export const refuseExisting = Effect.fnUntraced(function* (paths: ReadonlyArray<string>) {
  for (const path of paths) {
    if (!(yield* onFile("look at", path, () => lstatSync(path, { throwIfNoEntry: false })))) continue
    const message = `${path} exists. Choose another --out, or replace it with --force.`
    return yield* new Refused({ code: "not-empty", message })
  }
})

/** Writes files at their own paths. Without `force`, it writes none if one is in the way. */
export const writeFiles = Effect.fnUntraced(function* (files: ReadonlyArray<LoadedFile>, force = false) {
  if (!force) yield* refuseExisting(files.map(({ path }) => path))
  for (const { path, bytes, executable } of files) {
    yield* onFile("write", path, () => {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, bytes, { mode: executable ? 0o777 : 0o666 })
    })
  }
})
