import { createPatch } from "diff"
import { useMemo } from "preact/hooks"
import { Diff } from "./diff.js"

/** What changed between two texts that the page holds. */
export const TextDiff = ({ title, before, after }: { title: string; before: string; after: string }) => (
  <Diff
    title={title}
    patch={useMemo(() => createPatch(title, before, after, "", "", { context: 1 }), [before, after])}
  />
)
