import { readdirSync, readFileSync } from "node:fs"
import { builtinModules } from "node:module"
import { join, posix } from "node:path"
import { expect, it } from "vitest"
import { root } from "./support/cli.js"

/** A folder imports only from itself and from later lines. */
const layers = [
  ["hosts"],
  ["adapters"],
  ["core/app"],
  ["core/sync", "core/review"],
  ["core/history"],
  ["core/delivery", "core/runnable", "core/access"],
  ["core/install", "core/conversation"],
  ["core/inspect"],
  ["core/catalog", "core/source"],
  ["core/ledger", "core/files"],
  ["core/kernel"],
]
const IMPORT = /(?:\bfrom|\bimport)\s*\(?\s*"([^"\n]+)"/g
const AMBIENT =
  /\b(?:Date\.now\(|new Date\(\)|Math\.random\(|Effect\.run[A-Z]\w*\(|(?<![.\w"])(?:process\.(?:env|cwd|platform)|document\.\w+\(|window\.\w|Buffer\.\w|crypto\.\w))/

const folderOf = (path) => layers.flat().find((folder) => path.startsWith(`${folder}/`))
const lineOf = (path) => layers.findIndex((line) => line.includes(folderOf(path)))
const codeOf = (text) => text.replace(/^\s*(?:\/\/|\/?\*).*$/gm, "")
const importsOf = (path, text) =>
  Array.from(codeOf(text).matchAll(IMPORT), ([, target]) =>
    target.startsWith(".") ? { file: posix.join(path, "..", target) } : { module: target },
  )

/** What a file does that its layer may not. */
const faults = (path, text) => {
  if (!folderOf(path)) return [`${path}: in no layer`]
  const isCore = path.startsWith("core/")
  const imports = importsOf(path, text).filter(({ file, module }) => {
    if (module)
      return (
        ["effect", "better-sqlite3"].includes(module) ||
        (isCore && (module.startsWith("node:") || builtinModules.includes(module)))
      )
    if (file === "package.json") return folderOf(path) !== "hosts"
    return folderOf(file) !== folderOf(path) && lineOf(file) <= lineOf(path)
  })
  const ambient = (isCore && AMBIENT.exec(codeOf(text))) || []
  return [...imports.map(({ file, module }) => file ?? module), ...ambient].map((fault) => `${path}: ${fault}`)
}

/** Each circle of files that import one another, types and lazy imports included. */
const circles = (files) => {
  const stem = (path) => path.replace(/\.[jt]sx?$/, "")
  const arrows = new Map(
    files.map(([path, text]) => [stem(path), importsOf(path, text).flatMap(({ file }) => (file ? [stem(file)] : []))]),
  )
  const [found, done] = [[], new Set()]
  const visit = (file, trail) => {
    if (trail.includes(file)) return found.push([...trail.slice(trail.indexOf(file)), file].join(" > "))
    if (done.has(file)) return
    for (const next of arrows.get(file) ?? []) visit(next, [...trail, file])
    done.add(file)
  }
  for (const file of arrows.keys()) visit(file, [])
  return found
}

const sources = ["core", "adapters", "hosts"]
  .flatMap((top) =>
    readdirSync(join(root, top), { recursive: true }).map((path) => `${top}/${path}`.replaceAll("\\", "/")),
  )
  .filter((path) => /(?<!\.test|\.fixture)\.tsx?$/.test(path))
  .map((path) => [path, readFileSync(join(root, path), "utf8")])

it("points every import to a lower layer, and keeps core free of Node, the DOM, clocks and chance", () => {
  expect(sources.length).toBeGreaterThan(100)
  expect(sources.flatMap(([path, text]) => faults(path, text))).toEqual([])
})

it("has no circle of files", () => expect(circles(sources)).toEqual([]))

it.each([
  ["core/ledger/b.ts", 'import { x } from "../../adapters/x.js"'],
  ["adapters/a/b.ts", 'await import("../../hosts/x.js")'],
  ["core/ledger/a.ts", 'import type { X } from "../catalog/x.js"'],
  ["core/ledger/a.ts", 'import { x } from "../files/x.js"'],
  ["core/other/a.ts", ""],
  ["core/kernel/a.ts", 'import fs from "fs"'],
  ["core/kernel/a.ts", "const now = Date.now()"],
  ["hosts/a.ts", 'import { Effect } from "effect"'],
])("would catch %s with %s", (path, text) => expect(faults(path, text)).toHaveLength(1))

it("would catch a circle", () => {
  const files = [
    ["core/a.ts", 'import type { B } from "./b.js"'],
    ["core/b.ts", 'const a = import("./a.js")'],
  ]
  expect(circles(files)).toEqual(["core/a > core/b > core/a"])
})
