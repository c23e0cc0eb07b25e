import { mkdirSync, symlinkSync } from "node:fs"
import { dirname, join, posix } from "node:path"
import { pathToFileURL } from "node:url"
import fc from "fast-check"
import { expect, it } from "vitest"
import { forgeTarGz, forgeZip } from "../archives/forge.js"
import { gitRepository } from "../support/git-repository.js"
import { openLibrary } from "../support/library.js"
import { onPath, seed } from "../support/needs.js"
import { scratch, skillText } from "../support/scratch.js"
import { ecosystem, type Files, marketplace, namesOf, under } from "./samples.fixture.js"

const plain = [
  "skills",
  "skills/deep/er",
  "docs/mirror",
  "plugins/a/skills",
  "plugins/a/skills/old",
  "plugins/b/skills",
]
const agents = [".claude/skills", ".cursor/skills", ".agents/skills", "dist/x/.gemini/skills"]

const repositories = fc.record({
  skills: fc.array(
    fc.record({
      homes: fc.shuffledSubarray([...plain, ...agents], { minLength: 1, maxLength: 5 }),
      /** Whether its second home is a symlink to its first. */
      linked: fc.boolean(),
      adapted: fc.boolean(),
      /** Whether it holds a sample SKILL.md, which is no skill. */
      nesting: fc.boolean(),
    }),
    { minLength: 1, maxLength: 5 },
  ),
  manifests: fc.subarray(["plugins/a", "plugins/b", ""]),
  listsSkills: fc.boolean(),
  listed: fc.subarray(["plugins/a", "plugins/b"]),
  rootSkill: fc.boolean(),
  linkedFolder: fc.boolean(),
})

const build = ({ skills, manifests, listsSkills, listed, rootSkill, linkedFolder }) => {
  const files: Files = { "README.md": "Skills.", "skills/README.md": "" }
  const links: Record<string, string> = linkedFolder ? { ".codex/skills": "../skills" } : {}
  skills.forEach(({ homes, linked, adapted, nesting }, n) => {
    homes.forEach((home, index) => {
      const folder = `${home}/s${n}`
      if (linked && index === 1) {
        links[folder] = posix.relative(home, `${homes[0]}/s${n}`)
        return
      }
      // An adapted copy that a link also shows outside agents' folders would be a different skill there.
      const differs = adapted && agents.includes(home) && !(linked && index === 0)
      files[`${folder}/SKILL.md`] = skillText(`s${n}`, differs ? `For ${home}.` : "Plain.")
      if (nesting) files[`${folder}/sample/SKILL.md`] = skillText("sample")
    })
  })
  for (const folder of manifests) {
    const manifest = ecosystem(`kit-${folder.at(-1) ?? "root"}`, {}, listsSkills ? { skills: [] } : {})
    Object.assign(files, folder ? under(folder, manifest) : manifest)
  }
  if (listed.length > 0)
    Object.assign(files, marketplace(...listed.map((path) => ({ name: `kit-${path.at(-1)}`, source: `./${path}` }))))
  if (rootSkill) files["SKILL.md"] = skillText("router")
  return { files, links, names: [...(rootSkill ? ["router"] : []), ...skills.map((_, n) => `s${n}`)] }
}

const sourcesOf = (files: Files, links: Record<string, string>, withGit: boolean) => {
  const folder = scratch(files)
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    symlinkSync(target, join(folder, path))
  }
  const entries = [
    ...Object.entries(files).map(([path, content]) => ({ path: `repo/${path}`, content: Buffer.from(content) })),
    ...Object.entries(links).map(([path, target]) => ({ path: `repo/${path}`, target })),
  ]
  const asLinks = Object.fromEntries(Object.entries(links).map(([path, link]) => [path, { link }]))
  return [
    { source: folder },
    { upload: { name: "repo.zip", bytes: forgeZip(entries) } },
    { upload: { name: "repo.tar.gz", bytes: forgeTarGz(entries) } },
    ...(withGit ? [{ source: `${pathToFileURL(gitRepository({ ...files, ...asLinks }).folder)}/.git` }] : []),
  ]
}

const placesOf = ({ skills }) => skills.map(({ name, path, plugin }) => `${name} ${path} ${plugin}`).sort()

it("all takes each distinct skill once, and a list names the same, from a folder, an archive or git", async () => {
  let run = 0
  await fc.assert(
    fc.asyncProperty(repositories, async (repository) => {
      const { files, links, names } = build(repository)
      const sources = sourcesOf(files, links, run++ % 10 === 0 && onPath("git"))
      const library = await openLibrary()
      const lists = await Promise.all(sources.map((source) => library.add({ ...source, list: true })))
      const source = sources[run % sources.length]
      const taken = await library.add({ ...source, all: true })
      expect(namesOf(await library.list())).toEqual(names)
      for (const list of lists) expect(placesOf(list)).toEqual(placesOf(taken))
      const again = await library.add({ ...source, all: true })
      expect(again.skills.map(({ outcome }) => outcome)).toEqual(names.map(() => "unchanged"))
    }),
    { seed, numRuns: 80 },
  )
}, 120_000)
