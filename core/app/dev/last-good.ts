import * as Effect from "effect/Effect"
import { isError } from "../../catalog/skill/read/problem.js"
import { isTemporary } from "../../delivery/plan/compare.js"
import { byPath } from "../../files/tree/path.js"
import type { Tree } from "../../files/tree/tree.js"
import { layoutOf } from "../../install/discover/layout.js"
import { listingOf } from "../../install/discover/listing.js"
import { checkSource } from "../../install/validate-source.js"
import type { OpenSource } from "../../source/sources.js"

/** Also the locks and half-saved files of Emacs, Vim and JetBrains' editors. */
export const isEditorsOwn = (path: string): boolean =>
  isTemporary(path) || /(?:^|\/)(?:\.#[^/]*|#[^/]*#|4913)$|(?:\.sw[a-p]|___jb_\w+___|\.tmp(?:\.[\w.]+)?)$/.test(path)

const bySkill = (tree: Tree) => listingOf(tree, layoutOf(tree).skillFolders)

/**
 * Checks a folder as it is now, and gives the tree to serve: each skill with an error is as it was in `previous`, or
 * left out. With a plugin that cannot be read there is none.
 */
export const lastGoodOf = Effect.fnUntraced(function* (source: OpenSource, root: string, previous: Tree | undefined) {
  // Each file is read once, so that what is served is what was checked, and is still at hand after the next save.
  const files = yield* Effect.forEach(
    source.tree.files.filter(({ path }) => !isEditorsOwn(path)),
    (file) => Effect.map(Effect.cached(file.read), (read) => ({ ...file, read })),
  )
  const now = { ...source.tree, files, unsafe: source.tree.unsafe.filter(({ path }) => !isEditorsOwn(path)) }
  const { problems, unusable } = yield* checkSource({ ...source, tree: now }, root)
  const listing = bySkill(now)
  const isSound = ({ path }: { readonly path: string }) =>
    !unusable.skills.some((one) => one === listing.skillHolding(path))
  const before = previous && bySkill(previous)
  const earlier = before
    ? unusable.skills.flatMap((one) =>
        before.skillAt(one).files.filter(({ path }) => before.skillHolding(path) === one),
      )
    : []
  const tree: Tree = {
    ...now,
    files: [...files.filter(isSound), ...earlier].sort(byPath),
    unsafe: now.unsafe.filter(isSound),
  }
  return { problems, isBroken: problems.some(isError), tree: unusable.plugins.length > 0 ? undefined : tree }
})
