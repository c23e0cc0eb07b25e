import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { join, resolve } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import * as Either from "effect/Either"
import type { ReadCode } from "../../core/files/tree/tree.js"
import { Misused, type Refused } from "../../core/kernel/errors.js"
import { parseSource } from "../../core/source/parse.js"
import type { PathPlace, Place } from "../../core/source/place.js"

export const isFileUrl = (text: string): boolean => /^file:/i.test(text)

const absolute = (path: string) => resolve(path.replace(/^~(?=$|[/\\])/, homedir))

const isBare = (folder: string) => ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)))

const isRepository = (folder: string) => existsSync(join(folder, ".git")) || isBare(folder)

/** The file or folder that typed text names, if one exists. A `file:` URL of a repository is left to git. */
export const existingPath = (typed: string): string | undefined => {
  const text = typed.trim()
  if (text === "") return undefined
  if (!isFileUrl(text)) return [resolve(typed), absolute(text)].find((path) => existsSync(path))
  const path = Either.getOrUndefined(Either.try(() => fileURLToPath(text)))
  return path && existsSync(path) && !isRepository(path) ? path : undefined
}

/** A folder is read as it stands, unless it has no files of its own or a ref is asked for: then git reads it. */
export const asRepository = ({
  location: typed,
  ref,
}: PathPlace): Either.Either<Place, Misused | Refused<ReadCode>> => {
  const location = absolute(typed)
  if (isBare(location) || (ref && isRepository(location))) return parseSource(pathToFileURL(location).href, ref)
  if (!ref || !existsSync(location)) return Either.right({ kind: "path", location })
  const message = `A ref picks a version of a repository, and ${location} is not one. Leave the ref out.`
  return Either.left(new Misused({ code: "usage", message }))
}
