import { chmodSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished } from "vitest"
import { scratch } from "../../properties/support/scratch.js"
import { policyFiles } from "./policy-files.js"

const found = (root, from = "repo") =>
  Effect.runSync(policyFiles(join(root, "home"), () => join(root, from)).find([])).map(({ path, fault }) => [
    path.slice(root.length + 1),
    fault,
  ])

it("finds each policy from the working folder up to the repository's root, and the user's", () => {
  const paths = ["repo/a/skillbook.policy.yaml", "repo/skillbook.policy.yaml", "home/policy.yaml"]
  const others = ["repo/.git", "repo/a/b/file", "skillbook.policy.yaml", "repo/c/skillbook.policy.yaml"]
  const root = scratch(Object.fromEntries([...paths, ...others].map((path) => [path, ""])))
  expect(found(root, "repo/a/b")).toEqual(paths.map((path) => [path, undefined]))
})

it.each([
  "repo/skillbook.policy.yml",
  "repo/.skillbook-policy.yaml",
  "repo/skilbook.policy.yaml",
  "repo/skillbook.policy.yaml.txt",
  "repo/skillbook.policy.json",
  "repo/skillbook.policy",
  "home/policy.yml",
  "home/polciy.yaml",
  "home/skillbook.policy.yaml",
])("reports %s as misspelt", (path) =>
  expect(found(scratch({ "repo/.git": "", [path]: "" }), "repo/below")).toEqual([
    [path, expect.stringContaining("Did you mean")],
  ]),
)

it.each([
  "repo/skillbook.policy.yaml.bak",
  "repo/skillbook.policy.yaml~",
  "repo/policy.yaml",
  "repo/skillbook.lock",
  "home/policy.example.yaml",
])("passes over %s", (path) => expect(found(scratch({ "repo/.git": "", [path]: "" }))).toEqual([]))

it("reports a folder, a broken symlink and an oversized file", () => {
  const root = scratch({
    "repo/.git": "",
    "repo/a/skillbook.policy.yaml/x": "",
    "home/policy.yaml": "#".repeat(2 ** 21),
  })
  symlinkSync("gone", join(root, "repo/skillbook.policy.yaml"))
  expect(found(root, "repo/a").map(([, fault]) => fault)).toEqual([
    "It is not a file.",
    expect.stringContaining("cannot be read"),
    "It is larger than 1 MiB.",
  ])
})

it.skipIf(process.getuid?.() === 0)(
  "reports a policy that it may not read, but not a folder that it may not enter",
  () => {
    const root = scratch({ "repo/.git": "", "repo/closed/file": "", "repo/skillbook.policy.yaml": "" })
    for (const path of ["repo/closed", "repo/skillbook.policy.yaml"]) chmodSync(join(root, path), 0)
    onTestFinished(() => chmodSync(join(root, "repo/closed"), 0o700))
    expect(found(root, "repo/closed")).toEqual([
      ["repo/skillbook.policy.yaml", expect.stringContaining("cannot be read")],
    ])
  },
)
