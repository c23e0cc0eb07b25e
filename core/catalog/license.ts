import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import type { LoadedFile } from "../files/tree/tree.js"
import { textOf } from "../kernel/text.js"
import { parseJson } from "./plugin/read/json-file.js"
import { manifestPaths } from "./plugin/read/manifest.js"
import { fencesOf } from "./skill/read/body.js"
import { entryOf } from "./skill/read/entry.js"
import { maxFrontmatterBytes, readFields } from "./skill/read/frontmatter.js"
import { reportTo } from "./skill/read/problem.js"

export interface License {
  readonly name: string
  /** The file that says so. */
  readonly path?: string | undefined
}

/** By SPDX id. Only a title or opening words that one licence alone has. */
const openings: Readonly<Record<string, RegExp>> = {
  "Apache-2.0": /^apache license version 2 0\b/,
  MIT: /^(?:the )?mit license\b/,
  ISC: /^isc license\b/,
  "BSD-2-Clause": /^bsd 2 clause license\b/,
  "BSD-3-Clause": /^bsd 3 clause license\b/,
  "MPL-2.0": /^mozilla public license version 2 0\b/,
  "CC0-1.0": /^(?:creative commons legal code )?cc0 1 0 universal\b/,
  Unlicense: /^this is free and unencumbered software\b/,
}

const LICENSE_FILE = /^(?:(?:un)?licen[cs]e|copying)(?:\.(?:md|txt|rst))?$/i
const manifests = [...manifestPaths, "skills.manifest.json", "package.json"]

/** Whether a file of a plugin, by its path from the plugin's folder, may give the licence. */
export const mayGiveLicense = (path: string): boolean => LICENSE_FILE.test(path) || manifests.includes(path)

const inLicenseFile = (files: ReadonlyArray<LoadedFile>) => {
  const file = files.find(({ path }) => LICENSE_FILE.test(path))
  if (!file) return undefined
  const words = textOf(file.bytes.subarray(0, 400)).toLowerCase().replace(/\W+/g, " ").trim()
  const id = Object.keys(openings).find((id) => openings[id]?.test(words))
  return { name: id ?? `see ${file.path}`, path: file.path }
}

const inFrontmatter = (files: ReadonlyArray<LoadedFile>): License | undefined => {
  const entry = entryOf(files)
  const text = entry ? textOf(entry.bytes.subarray(0, maxFrontmatterBytes + 16)) : ""
  const fences = fencesOf(text)
  const fields = fences && readFields(text.slice(fences.start, fences.end), 2, "warning", reportTo([], ""))
  const name = (fields?.get("license") ?? fields?.get("licence"))?.text.trim()
  return entry && name ? { name, path: entry.path } : undefined
}

const inManifest = (files: ReadonlyArray<LoadedFile>): License | undefined =>
  manifests.flatMap((path) => {
    const file = files.find((file) => file.path === path)
    const json = file && Either.getOrUndefined(parseJson(file.bytes, path))
    const name = Predicate.hasProperty(json, "license") && Predicate.isString(json.license) && json.license.trim()
    return name ? [{ name, path }] : []
  })[0]

/** What the files of a skill or plugin say of their licence. A field that only points to the licence file gives way to it. */
export const licenseOf = (files: ReadonlyArray<LoadedFile>): License | undefined => {
  const [declared, filed] = [inFrontmatter(files) ?? inManifest(files), inLicenseFile(files)]
  const pointsToFile = filed && filed.name in openings && declared?.name.includes(filed.path)
  return pointsToFile ? filed : (declared ?? filed)
}
