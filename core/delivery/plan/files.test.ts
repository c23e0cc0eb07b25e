import { expect, it } from "vitest"
import { planFiles } from "./files.js"

const list = (files) => Object.entries(files).map(([path, digest]) => ({ path, digest }))

it.each([
  ["replaces what it wrote", { a: "1" }, { a: "1" }, { a: "2" }, { put: ["a"] }],
  ["restores a missing file", { a: "1" }, {}, { a: "1" }, { put: ["a"] }],
  ["removes what it wrote", { a: "1" }, { a: "1" }, {}, { remove: ["a"] }],
  ["leaves an added file", { a: "1" }, { a: "1", b: "x" }, {}, { remove: ["a"] }],
  ["leaves an edit to a file that need not change", { a: "1" }, { a: "x" }, { a: "1" }, {}],
  ["accepts a write that was made already", { a: "1" }, { a: "2" }, { a: "2" }, {}],
  ["stops at an edit it would replace", { a: "1" }, { a: "x" }, { a: "2" }, { put: ["a"], blocked: ["a"] }],
  ["stops at an edit it would remove", { a: "1" }, { a: "x" }, {}, { blocked: ["a"] }],
  ["stops at a file that it did not write", {}, { a: "x" }, { a: "1" }, { put: ["a"], blocked: ["a"] }],
  ["stops at one in another case", {}, { A: "x" }, { a: "1" }, { put: ["a"], blocked: ["A"] }],
  ["stops at a file where it needs a folder", {}, { a: "x" }, { "a/b": "1" }, { put: ["a/b"], blocked: ["a"] }],
  ["stops at a folder where it needs a file", {}, { "a/b": "x" }, { a: "1" }, { put: ["a"], blocked: ["a/b"] }],
])("%s", (_, written, found, wanted, plan) =>
  expect(planFiles({ replaceable: list(written), found: list(found), wanted: list(wanted) })).toEqual({
    put: [],
    remove: [],
    blocked: [],
    ...plan,
  }),
)

it("stops at an edit where an unfinished write may never have arrived", () => {
  const replaceable = [...list({ a: "1" }), { path: "a", digest: "2", unconfirmed: true }]
  expect(planFiles({ replaceable, found: list({ a: "x" }), wanted: list({ a: "2" }) }).blocked).toEqual(["a"])
})
