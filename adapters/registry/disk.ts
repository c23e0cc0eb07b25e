import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs"
import { dirname } from "node:path"
import * as Effect from "effect/Effect"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { writeAtomically } from "../filesystem/write-atomically.js"

const failed = (doing: string, path: string) => (cause: unknown) =>
  new Failed({
    code: "file",
    message: `Cannot ${doing} ${path}: ${reasonOf(cause)}. Check the free space and permissions there.`,
  })

export const readIfThere = (path: string) =>
  Effect.try({ try: () => (existsSync(path) ? readFileSync(path) : undefined), catch: failed("read", path) })

/** Whoever reads the path meanwhile, a web server included, gets the old file or the new one. */
export const writeWhole = (path: string, content: Uint8Array | string, mode = 0o644) =>
  Effect.try({
    try: () => {
      // A private file may be the first thing in SKILLBOOK_HOME, which must be private too.
      mkdirSync(dirname(path), { recursive: true, mode: mode & 0o077 ? 0o777 : 0o700 })
      writeAtomically(path, content, { mode })
    },
    catch: failed("write", path),
  })

export const removeFolder = (path: string) =>
  Effect.try({
    try: () => (existsSync(path) ? rmSync(path, { recursive: true, force: true }) : undefined),
    catch: failed("delete", path),
  })
