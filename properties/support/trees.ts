import * as Effect from "effect/Effect"
import type { Tree } from "../../core/files/tree/tree.js"

/** The text of each file of a tree, by path. */
export const textsOf = (tree: Tree) =>
  Object.fromEntries(tree.files.map(({ path, read }) => [path, Buffer.from(Effect.runSync(read)).toString()]))

export const unsafeOf = (tree: Tree) => Object.fromEntries(tree.unsafe.map(({ path, reason }) => [path, reason]))
