import * as Effect from "effect/Effect"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { type Problem, reportTo } from "../../catalog/skill/read/problem.js"
import { isIgnored, lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { sourceRef } from "../../kernel/origin.js"
import { textOf } from "../../kernel/text.js"
import { type OpenSource, Sources } from "../../source/sources.js"
import { isWithin, join, resolve } from "../discover/listing.js"
import type { Survey } from "../discover/survey.js"
import { type Pointer, pointersIn } from "./pointers.js"

/** Templates and examples point into the project that they will be copied to. */
export const mayHaveDeadEnds = (path: string): boolean =>
  /\.md$/i.test(path) && !/(?:^|\/)(?:assets|examples?|evals|tests?|fixtures)\/|template/i.test(path)

/** Gives a check of one file of a skill for links, paths and names that lead nowhere. `names` are the skills', by folder. */
export const deadEndsIn = (
  source: OpenSource,
  { listing, offers, skills }: Survey,
  names: ReadonlyMap<string, string>,
) => {
  const plugins = offers.filter((offer) => offer.kind === "ecosystem" || offer.kind === "declared")
  const partsIn = (root: string) => [
    ...[...names].flatMap(([folder, name]) => (isWithin(root, folder) ? [name, lastPart(folder)] : [])),
    ...skills.flatMap(({ path }) => (isWithin(root, path) ? lastPart(path) : [])),
    ...listing
      .filesUnder(root)
      .flatMap(({ path }) => /(?:^|\/)(?:commands|agents)\/([^/]+)\.md$/.exec(path)?.[1] ?? []),
  ]
  const known = new Set([...partsIn(""), ...plugins.map(({ id }) => id)])

  /** For what is outside the folder that is being checked. Undefined where that cannot be told. */
  const isOnDisk = (path: string) =>
    source.origin.kind === "path" && /\.md$/i.test(path)
      ? Effect.flatMap(Sources, (sources) => sources.open({ typed: `${sourceRef(source.origin)}/${path}` })).pipe(
          Effect.match({ onSuccess: () => true, onFailure: ({ _tag }) => (_tag === "NotFound" ? false : undefined) }),
        )
      : Effect.succeed(undefined)

  const absentSkill = Effect.fnUntraced(function* (target: string, folder: string) {
    const [name = "", id] = target.toLowerCase().split(":").reverse()
    const plugin = plugins.find((one) => one.id === id)
    // Any other `a:b` may be another plugin's, or no skill at all.
    if (id !== undefined && !plugin) return undefined
    const candidates = plugin ? new Set(partsIn(plugin.path)) : known
    if (candidates.has(name) || (!plugin && (yield* isOnDisk(join(folder, `../${name}/SKILL.md`))))) return undefined
    const advice = didYouMean(name, candidates) || " Add it, or give its URL or install command on this line."
    return ["absent-skill", `The skill "${target}" is not among those here.${advice}`] as const
  })

  const absentFile = Effect.fnUntraced(function* ({ kind, target, fromPlugin }: Pointer, folder: string, from: string) {
    const roots = plugins.flatMap(({ path }) => (isWithin(path, folder) ? path : []))
    if (target.split("/").some(isIgnored) || (fromPlugin && roots.length === 0)) return undefined
    const places = [from, folder, ...roots, ""].flatMap((base) => resolve(base, target) ?? [])
    if (places.some((place) => listing.file(place) || listing.filesUnder(place).length > 0)) return undefined
    const place = resolve(from, target)
    if (place === undefined && (yield* isOnDisk(join(from, target))) !== false) return undefined
    // A path in the text may be that of another skill's file.
    if (kind === "file" && listing.filesUnder("").some(({ path }) => path.endsWith(`/${resolve("", target)}`)))
      return undefined
    const beside = place === undefined ? [] : listing.filesUnder(parentOf(place)).map(({ path }) => lastPart(path))
    const advice = didYouMean(lastPart(target), new Set(beside)) || " Add the file, or correct the path."
    return kind === "link"
      ? (["dead-link", `The link to ${target} leads nowhere.${advice}`] as const)
      : (["missing-file", `There is no ${target}.${advice}`] as const)
  })

  return Effect.fnUntraced(function* (folder: string, { path, bytes }: LoadedFile, shownAs: string) {
    const problems: Array<Problem> = []
    const seen = new Set<string>()
    for (const pointer of pointersIn(textOf(bytes))) {
      const { kind, target, line } = pointer
      // Other files are often guides to some kind of project, whose paths and names are not the skill's.
      if (seen.has(target) || (kind !== "link" && !isEntry(path))) continue
      seen.add(target)
      const from = parentOf(join(folder, path))
      const found = kind === "skill" ? yield* absentSkill(target, folder) : yield* absentFile(pointer, folder, from)
      if (found) reportTo(problems, shownAs).warning(found[0], line, found[1])
    }
    return problems
  })
}
