import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { toName } from "../../catalog/skill/name.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { maxSkillBytes } from "../../catalog/skill/read/parse.js"
import { lastPart, parentOf } from "../../files/tree/path.js"
import type { LoadedFile } from "../../files/tree/tree.js"
import { layoutOf } from "../../install/discover/layout.js"
import { listingOf } from "../../install/discover/listing.js"
import { draftOfFolder } from "../../install/read/read-skill.js"
import { readingOf } from "../../install/read/reading.js"
import { textOf } from "../../kernel/text.js"
import type { OpenSource } from "../../source/sources.js"

/** The lines of a SKILL.md that tell it from another: not its name, fences or blank lines. */
export type Lines = ReadonlySet<string>

export interface SourceSkill {
  /** Its folder in the source. */
  readonly path: string
  readonly name: string
  readonly lines: Lines
}

/** Whether it is the SKILL.md of a skill inside another's folder. */
export const isNestedEntry = ({ path }: { readonly path: string }): boolean =>
  path.includes("/") && isEntry(lastPart(path))

export const linesOfSkill = (files: ReadonlyArray<LoadedFile>): Lines => {
  const text = textOf(files.find(({ path }) => isEntry(path))?.bytes ?? new Uint8Array())
  const lines = text.split("\n").map((line) => line.trim())
  return new Set(lines.filter((line) => line !== "" && line !== "---" && !line.startsWith("name:")))
}

/** The share of two texts that is in lines they have in common, from 0 to 1. */
export const similarity = (a: Lines, b: Lines): number => {
  const length = (lines: ReadonlyArray<string>) => lines.reduce((sum, line) => sum + line.length, 0)
  return (2 * length([...a].filter((line) => b.has(line)))) / (length([...a, ...b]) || 1)
}

/** From this similarity, two skills of one name are versions of one skill. */
export const RELATED = 0.2
/** From this similarity, a skill of another name is a rename. It is git's threshold too. */
export const RENAMED = 0.5

/** Reads only the SKILL.md of each wanted folder. One that is unusable goes by its folder's name. */
export const skillsIn = (source: OpenSource, wanted: (folder: string) => boolean = () => true) => {
  const reading = readingOf(source, listingOf(source.tree))
  const folders = new Set(layoutOf(source.tree).skillFolders.filter(wanted))
  return Effect.forEach(
    source.tree.files.filter(
      ({ path, size }) => isEntry(lastPart(path)) && folders.has(parentOf(path)) && size <= maxSkillBytes,
    ),
    Effect.fnUntraced(function* (entry) {
      const [path, files] = [parentOf(entry.path), [{ path: "SKILL.md", executable: false, bytes: yield* entry.read }]]
      const name = Either.getOrUndefined(draftOfFolder(reading, path, files))?.name ?? toName(lastPart(path))
      const skill: SourceSkill = { path, name, lines: linesOfSkill(files) }
      return skill
    }),
  )
}

export interface Match extends SourceSkill {
  readonly similarity: number
}

/** A line in more skills than this is boilerplate, and finds none of them. This keeps matching linear. */
const MOST_SHARERS = 20

const isInAgentFolder = ({ path }: SourceSkill) => Number(/(?:^|\/)\./.test(path))

/** Finds skills by name or by content, the most alike first. Of equal copies, one outside agents' folders is first. */
export const matcher = (skills: ReadonlyArray<SourceSkill>) => {
  const indexBy = (keysOf: (skill: SourceSkill) => Iterable<string>) => {
    const index = new Map<string, Array<SourceSkill>>()
    for (const skill of skills)
      for (const key of keysOf(skill)) if (!index.get(key)?.push(skill)) index.set(key, [skill])
    return index
  }
  const [byName, byLine] = [indexBy(({ name }) => [name]), indexBy(({ lines }) => lines)]
  const ranked = (found: ReadonlyArray<SourceSkill>, lines: Lines): ReadonlyArray<Match> =>
    Array.from(new Set(found), (skill) => ({ ...skill, similarity: similarity(lines, skill.lines) })).sort(
      (a, b) => b.similarity - a.similarity || isInAgentFolder(a) - isInAgentFolder(b) || a.path.length - b.path.length,
    )
  return {
    named: (name: string, lines: Lines) => ranked(byName.get(name) ?? [], lines),
    alike: (lines: Lines) => {
      const sharers = Array.from(lines, (line) => byLine.get(line) ?? []).filter(({ length }) => length <= MOST_SHARERS)
      return ranked(sharers.flat(), lines).filter((match) => match.similarity >= RENAMED)
    },
  }
}
