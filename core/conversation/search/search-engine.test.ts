import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { searchEngine } from "./search-engine.js"

const searching = (items) => {
  const search = searchEngine()
  return (...request) => search(items, ...request).map(({ item }) => item)
}

const search = searching([
  { name: "release-notes", summary: "Writes release notes when a version ships." },
  { name: "sql-tuning", summary: "Optimization of slow Postgres queries." },
  { name: "cluster", summary: "Deploys services to Kubernetes, and takes notes, notes and more notes." },
  { name: "post-writer", summary: "把文章改写成短帖。" },
  { name: "translate", summary: "翻译文章，支持PDF文件。" },
  { name: "cv", summary: "Polishes a résumé for C++ jobs." },
  { name: "notes", summary: "Keeps a diary." },
])
const names = (query, admits = () => true) => search(query, 5, admits).map(({ name }) => name)

it.each([
  ["a stem", "deploying", "cluster"],
  ["a prefix", "kuber", "cluster"],
  ["a prefix longer than the stem", "optimiz", "sql-tuning"],
  ["a typo", "kuberentes", "cluster"],
  ["swapped letters in a short word", "solw", "sql-tuning"],
  ["a sentence", "why is my query so slow?", "sql-tuning"],
  ["Chinese", "帮我改写这篇文章", "post-writer"],
  ["one Chinese character", "帖", "post-writer"],
  ["Latin letters inside Chinese", "pdf", "translate"],
  ["no accents", "RESUME", "cv"],
  ["a language's name", "c++", "cv"],
  ["the exact name", "notes", "notes"],
])("finds a skill by %s", (_, query, name) => expect(names(query)[0]).toBe(name))

it.each(["", "?!", "zzzzqqq", "__proto__ constructor"])("finds nothing for %j", (query) =>
  expect(names(query)).toEqual([]),
)

it("takes a word for the nearest that it knows, and no other", () => {
  const search = searching([
    { name: "paint", summary: "Picks a color." },
    { name: "hosting", summary: "Runs in the cloud." },
  ])
  expect(search("colour", 5, () => true).map(({ name }) => name)).toEqual(["paint"])
})

it.each(["why don't my tests pass", "I’ve tests that won’t pass"])("passes over the contractions in %j", (query) => {
  const search = searching([
    { name: "router", summary: "For when you don't know what you've got, and won't ask." },
    { name: "debugging", summary: "Mends failing tests." },
  ])
  expect(search(query, 5, () => true).map(({ name }) => name)).toEqual(["debugging"])
})

it.each(["résumé", "改写文章"])("puts the exact name %s first", (name) => {
  const search = searching([
    { name: `${name}-2`, summary: `${name} ${name}` },
    { name, summary: "Polishes." },
  ])
  expect(search(name, 5, () => true)[0].name).toBe(name)
})

it("leaves out what the caller does not admit", () => {
  expect(names("notes", ({ name }) => name === "cluster")).toEqual(["cluster"])
})

it("ranks after any changes as an index made afresh does", () => {
  const word = fc.constantFrom("deploy", "deploys", "cluster", "notes", "notebook", "改写")
  const summary = fc.array(word, { maxLength: 4 }).map((words) => words.join(" "))
  const library = fc.dictionary(fc.constantFrom("a", "b", "notes", "cluster-c"), summary)
  fc.assert(
    fc.property(fc.array(library, { maxLength: 6 }), (states) => {
      const followed = searchEngine()
      for (const state of states) {
        const items = Object.entries(state)
          .sort()
          .map(([name, summary]) => ({ name, summary }))
        for (const query of ["deploying", "note", "notebok", "clsuter", "改"])
          expect(followed(items, query, 9, () => true).map(({ item }) => item)).toEqual(
            searching(items)(query, 9, () => true),
          )
      }
    }),
    { seed: 1, numRuns: 60 },
  )
})
