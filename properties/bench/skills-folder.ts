// What benchmarks install: published skills, from the corpus.
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { strFromU8, unzipSync } from "fflate"
import { corpus } from "../support/needs.js"
import { scratch } from "../support/scratch.js"

const NAME = /^name: *["']?([a-z\d-]+)["']?\r?$/m

/** The first skill of each name, with the files of its folder. */
const publishedSkills = () => {
  if (!corpus) throw new Error("This benchmark needs SKILLBOOK_CORPUS")
  const skills = new Map<string, { text: string; files: Array<[string, Uint8Array]> }>()
  for (const archive of readdirSync(corpus).filter((name) => name.endsWith(".zip"))) {
    const files = Object.entries(unzipSync(readFileSync(join(corpus, archive)))).filter(([path]) => !path.endsWith("/"))
    for (const [path, bytes] of files.filter(([path]) => path.endsWith("/SKILL.md"))) {
      const [folder, text] = [path.slice(0, -"SKILL.md".length), strFromU8(bytes)]
      const name = NAME.exec(text)?.[1]
      if (!name || skills.has(name)) continue
      const own = files.filter(([path]) => path.startsWith(folder))
      // Installers differ on a skill within a skill.
      if (own.some(([other]) => other !== path && other.endsWith("/SKILL.md"))) continue
      skills.set(name, { text, files: own.map(([path, bytes]) => [path.slice(folder.length), bytes]) })
    }
  }
  return [...skills]
}

/** A folder of one-file skills that a model may load. They are the corpus's, repeated under numbered names. */
export const skillsFolder = (size: number) => {
  const skills = publishedSkills().filter(([, { text }]) => !/^disable-model-invocation: *true/m.test(text))
  const files = Array.from({ length: size }, (_, n) => {
    const [name, { text }] = skills[n % skills.length]
    return [`skills/${name}-${n}/SKILL.md`, text.replace(NAME, `name: ${name}-${n}`)]
  })
  return scratch(Object.fromEntries(files))
}

/** The corpus's skills with all their files, side by side, so that every installer finds the same ones. */
const corpusFolder = () =>
  scratch(
    Object.fromEntries(
      publishedSkills().flatMap(([name, { files }]) => files.map(([path, bytes]) => [`skills/${name}/${path}`, bytes])),
    ),
  )

/** Comparisons with other tools run on both, and the worse result is the one to publish. */
export const realSources = () =>
  Object.entries({ "skills of the corpus": corpusFolder(), "one-file skills": skillsFolder(1000) }).map(
    ([what, folder]) => {
      const size = readdirSync(join(folder, "skills")).length
      return { name: `${size.toLocaleString("en")} ${what}`, folder, size }
    },
  )

export type RealSource = ReturnType<typeof realSources>[number]
