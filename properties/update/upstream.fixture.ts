import { pathToFileURL } from "node:url"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { gitRepository } from "../support/git-repository.js"
import { skillText } from "../support/scratch.js"

/** A skill of five paragraphs, any of which can be replaced. `topic` makes its text unlike another's. */
export const text = (name: string, paragraphs = {}, topic = name) =>
  skillText(topic, [0, 1, 2, 3, 4].map((n) => paragraphs[n] ?? `Step ${n} of all ${topic} work.`).join("\n\n")).replace(
    `name: ${topic}`,
    `name: ${name}`,
  )

export const entryOf = (name: string) => `.claude/skills/${name}/SKILL.md`

export const upstream = (files) => {
  const repository = gitRepository(files)
  return { repository, source: pathToFileURL(repository.folder).href }
}

/** A computer whose library and project have skills of a repository. */
export const following = async (names: ReadonlyArray<string>, options = {}, files = {}) => {
  const remote = upstream({
    ...Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, text(name)])),
    ...files,
  })
  const computer = newComputer()
  const selection = "skills" in options ? {} : { all: true }
  await computer.must("addTo", { source: remote.source, ...selection, agents: ["claude-code"], ...options })
  return { ...computer, ...remote, raw: async (name) => (await computer.must("show", { name })).raw }
}

export const namesIn = (items) => [...new Set(items.map(({ name }) => name))]
