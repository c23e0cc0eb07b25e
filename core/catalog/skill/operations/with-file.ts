import * as Either from "effect/Either"
import { overLimits } from "../../../files/tree/limits.js"
import { foldPath, isIgnored, pathProblem } from "../../../files/tree/path.js"
import type { LoadedFile } from "../../../files/tree/tree.js"
import { Refused } from "../../../kernel/errors.js"

/** Whether two different paths cannot both exist on some file system. */
const clash = (a: string, b: string) => {
  const [first, second] = [`${foldPath(a)}/`, `${foldPath(b)}/`]
  return first.startsWith(second) || second.startsWith(first)
}

/** A skill's files with one of them written, or deleted if there are no bytes. */
export const withFile = (
  files: ReadonlyArray<LoadedFile>,
  path: string,
  bytes: Uint8Array | undefined,
): Either.Either<ReadonlyArray<LoadedFile>, Refused<"unsafe-path" | "too-large">> => {
  const others = files.filter((file) => file.path !== path)
  const rival = others.find((file) => clash(file.path, path))
  const problem =
    pathProblem(path) ??
    (path.split("/").some(isIgnored) ? "is never part of a skill" : rival && `would collide with ${rival.path}`)
  if (problem)
    return Either.left(new Refused({ code: "unsafe-path", message: `"${path}" ${problem}. Choose another path.` }))
  if (bytes === undefined) return Either.right(others)
  const all = [...others, { path, bytes, executable: files.some((file) => file.path === path && file.executable) }]
  const refusal = overLimits(
    "The skill",
    all.map((file) => ({ size: file.bytes.length })),
  )
  return refusal ? Either.left(refusal) : Either.right(all)
}
