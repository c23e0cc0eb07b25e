import { expect, it } from "vitest"
import { nodeHashing } from "../../../adapters/sha256/node.js"
import { diffOf } from "../../../core/delivery/update/review.js"
import { patchesIn } from "./patches.js"

const filesOf = (texts) =>
  Object.entries(texts).map(([path, text]) => ({ path, executable: false, bytes: Buffer.from(text) }))

it("splits a diff by file, also where a file's lines look like headers", () => {
  const before = { "a.md": "same\n-- a/x\n", "b.png": "\0a", "gone.md": "old" }
  const after = { "a.md": "same\n++ b/x\n", "b.png": "\0bc", "new.md": "new\n" }
  expect(patchesIn(diffOf(nodeHashing, "kit", filesOf(before), filesOf(after)))).toEqual([
    { path: "kit/a.md", lines: ["@@ -1,2 +1,2 @@", " same", "--- a/x", "+++ b/x"] },
    { path: "kit/b.png is binary: 2 bytes, then 3", lines: [] },
    { path: "kit/gone.md", lines: ["@@ -1,1 +0,0 @@", "-old", "\\ No newline at end of file"] },
    { path: "kit/new.md", lines: ["@@ -0,0 +1,1 @@", "+new"] },
  ])
})
