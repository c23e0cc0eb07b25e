// `<plugin>:<name>` names one skill or command of a plugin, to be linked or unlinked by itself.
import * as Arr from "effect/Array"
import { lookUp } from "../../catalog/skill/find.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { findPart, type Project } from "../lock/open-project.js"
import { pathInPlugin } from "./subject.js"

type Paths = ReadonlyArray<string>

/** The paths of the named parts, by plugin. A plugin that is also named as a whole has no entry. */
export type Parts = ReadonlyMap<string, Paths>

export const partsNamed = (names: ReadonlyArray<string>, catalog: Catalog, project: Project | undefined): Parts => {
  const parts = new Map<string, Paths>()
  for (const name of names.filter((name) => name.includes(":"))) {
    const skill = lookUp(catalog, name)
    const part = skill?.plugin ? { id: skill.plugin.id, path: pathInPlugin(skill) } : project && findPart(project, name)
    if (part && !names.includes(part.id)) parts.set(part.id, [...(parts.get(part.id) ?? []), part.path])
  }
  return parts
}

/** What is linked once `added` is too. Undefined stands for all of a plugin, in both. */
export const withParts = (
  old: { readonly only?: Paths | undefined } | undefined,
  added: Paths | undefined,
  all: Paths,
) => {
  const only = added && Arr.union(old ? (old.only ?? all) : [], added).sort()
  return all.every((path) => only?.includes(path)) ? undefined : only
}

export const withoutParts = (only: Paths | undefined, removed: Paths, all: Paths): Paths =>
  Arr.difference(Arr.intersection(only ?? all, all), removed).sort()
