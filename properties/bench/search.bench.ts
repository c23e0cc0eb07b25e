import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Arr from "effect/Array"
import { memoryStore } from "../../adapters/memory/store.js"
import { termFor } from "../../core/conversation/search/postings.js"
import { isStopWord, wordsOf } from "../../core/conversation/search/words.js"
import { openSkillbook } from "../../hosts/embed/node.js"
import prompts from "../fixtures/search-prompts.json" with { type: "json" }
import { bin } from "../support/cli.js"
import { corpus } from "../support/needs.js"
import { scratch } from "../support/scratch.js"
import type { Benchmark, Result } from "./benchmark.js"
import { median, ms, race, sample, timeProcess } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const ROUNDS = 21
const [K1, B] = [1.2, 0.75]

const archives = () => readdirSync(corpus).flatMap((name) => (name.endsWith(".zip") ? [join(corpus, name)] : []))

/** Textbook BM25 over one field: gives a function from a query to each text's score. */
const bm25 = (texts: ReadonlyArray<string>, split: (text: string) => ReadonlyArray<string>) => {
  const documents = texts
    .map(split)
    .map((words) => ({ length: words.length, held: Arr.groupBy(words, (word) => `:${word}`) }))
  const mean = documents.reduce((sum, { length }) => sum + length, 0) / documents.length
  return (query: string) => {
    const terms = split(query).map((word) => {
      const holders = documents.filter(({ held }) => held[`:${word}`]).length
      return { word, rarity: Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5)) }
    })
    return documents.map(({ length, held }) =>
      terms.reduce((sum, { word, rarity }) => {
        const count = held[`:${word}`]?.length ?? 0
        return sum + (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / mean))
      }, 0),
    )
  }
}

const ratesOf = async (search: (query: string) => Promise<ReadonlyArray<{ name: string }>>) => {
  const ranks: Array<number> = []
  for (const { prompt, skill } of prompts.heldOut)
    ranks.push((await search(prompt)).findIndex(({ name }) => name === skill))
  const [first, five] = [1, 5].map((top) => ranks.filter((rank) => rank >= 0 && rank < top).length / ranks.length)
  return { first, five, text: `${(first * 100).toFixed(0)}% first, ${(five * 100).toFixed(0)}% in the top five` }
}

const quality = async (): Promise<ReadonlyArray<Result>> => {
  const book = await openSkillbook({ store: memoryStore() })
  for (const source of archives()) await book.add({ source, all: true, scripts: "keep", onConflict: "rename" })
  const skills = await Promise.all((await book.loadable()).map(({ name }) => book.show({ name })))
  const ours = await ratesOf((query) => book.search({ query }))
  await book.close()

  const splitters = {
    "plain BM25": (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [],
    "BM25 with stems and stop words": (text: string) =>
      wordsOf(text).flatMap((word) => (isStopWord(word) ? [] : [termFor(word)])),
  }
  const results: Array<Result> = []
  for (const [rival, split] of Object.entries(splitters)) {
    const fields = (["name", "description", "body"] as const).map((field) =>
      bm25(
        skills.map((skill) => skill[field]),
        split,
      ),
    )
    const theirs = await ratesOf(async (query) => {
      const scores = fields.map((scoresOf) => scoresOf(query))
      const scored = skills.map(({ name }, n) => ({ name, score: scores.reduce((sum, field) => sum + field[n], 0) }))
      return scored.sort((a, b) => b.score - a.score)
    })
    results.push({
      work: `${prompts.heldOut.length} held-out requests among ${skills.length} skills`,
      measured: ours.text,
      target: `at least ${rival}: ${theirs.text}`,
      met: ours.first >= theirs.first && ours.five >= theirs.five,
    })
  }
  return results
}

/** Every search is a new process with a query that no other has. */
const commandLine = async (): Promise<ReadonlyArray<Result>> => {
  const store = join(scratch(), "library.db")
  const book = await openSkillbook({ store })
  await book.add({ source: skillsFolder(10_000), all: true })
  const names = (await book.list()).map(({ name }) => name)
  await book.close()

  const run = (...words: ReadonlyArray<string>) => timeProcess(process.execPath, [bin, "--store", store, ...words])
  const indexing = run("search", "anything")
  let n = 0
  const times = race(ROUNDS, {
    show: () => run("show", names[++n * 97]),
    "a few words": () => run("search", prompts.tuning[n].skill.replaceAll("-", " ")),
    "a whole request": () => run("search", prompts.tuning[prompts.tuning.length - n].prompt),
  })
  return (["a few words", "a whole request"] as const).map((query) => ({
    work: `\`search\` for ${query}, 10,000 skills`,
    measured: `${ms(times[query])}, ${(times[query] / times.show).toFixed(2)} of \`show\`; the first, which indexes, ${ms(indexing)}`,
    target: "at most 1.5",
    met: times[query] / times.show <= 1.5,
  }))
}

/** `add` indexes nothing, but lists its source for `find`. An upload of the same archive is not listed. */
const listing = async (what: string, selection: { all: true } | { skills: Array<string> }): Promise<Result> => {
  const source = join(corpus, "agents.zip")
  const timeOf = async (from: () => { source: string } | { upload: { name: string; bytes: Uint8Array } }) => {
    const book = await openSkillbook({ store: join(scratch(), "library.db") })
    const [time] = await sample(1, () => book.add({ ...from(), ...selection, scripts: "keep", onConflict: "rename" }))
    await book.close()
    return time
  }
  const [listed, unlisted]: Array<Array<number>> = [[], []]
  for (let round = 0; round < 7; round++) {
    listed.push(await timeOf(() => ({ source })))
    unlisted.push(await timeOf(() => ({ upload: { name: "agents.zip", bytes: readFileSync(source) } })))
  }
  const ratio = median(listed) / median(unlisted)
  return {
    work: `\`add\` of ${what} of a marketplace, with its listing`,
    measured: `${ms(median(listed))}, ${ratio.toFixed(2)} of its time without`,
    target: "at most 1.15",
    met: ratio <= 1.15,
  }
}

const benchmark: Benchmark = async () => [
  ...(await quality()),
  await listing("all", { all: true }),
  await listing("one skill", { skills: ["gitops-workflow"] }),
  ...(await commandLine()),
]

export default benchmark
