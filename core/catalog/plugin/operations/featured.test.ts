import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { entriesIn } from "../read/marketplace.js"
import { featuredIn } from "./featured.js"

it("features the remote entries of an index, at their pinned commits", () => {
  const plugins = [
    { name: "far", description: "Far.", source: { source: "github", repo: "team/far", ref: "v1", sha: "abc1234" } },
    { name: "near", source: "./near" },
  ]
  expect(featuredIn(Either.getOrThrow(entriesIn({ plugins }, "index")))).toEqual([
    { name: "far", description: "Far.", source: "team/far", ref: "abc1234" },
  ])
})
