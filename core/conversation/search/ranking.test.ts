import * as Effect from "effect/Effect"
import fc from "fast-check"
import { expect, it } from "vitest"
import { seed } from "../../../properties/support/needs.js"
import { emptyIndex, rank, withDocuments } from "./segments.js"
import { piecesOf, wordsOf } from "./words.js"

const searching = (documents) => {
  const index = withDocuments(
    emptyIndex,
    documents.map((one) => ({ id: one.name, ...one })),
  )
  return (query) => {
    const { best, explain } = Effect.runSync(rank(index, query))
    const hits = best()
    return explain(hits).map((matched, n) => ({ name: hits[n].name, matched }))
  }
}

const search = searching([
  { name: "release-notes", description: "Writes release notes when a version ships." },
  { name: "sql-tuning", description: "Optimization of slow Postgres queries." },
  { name: "cluster", description: "Deploys services to Kubernetes, and takes notes, notes and more notes." },
  { name: "post-writer", description: "把文章改写成短帖。" },
  { name: "translate", description: "翻译文章，支持PDF文件。" },
  { name: "cv", description: "Polishes a résumé for C++ jobs." },
  { name: "notes", description: "Keeps a diary.", body: "Write by hand, in a notebook.", aliases: ["/jot", "kit:log"] },
])
const names = (query) => search(query).map(({ name }) => name)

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
  ["a missing letter", "kuberntes", "cluster"],
  ["a word of its body", "hand", "notes"],
  ["its slash command", "/jot", "notes"],
  ["a slash command with arguments", "/jot slow Postgres queries", "notes"],
  ["its plugin's name for it", "kit:log", "notes"],
  ["its name within a request", "use post-writer on my slow queries", "post-writer"],
  ["the exact name", "notes", "notes"],
])("finds a skill by %s", (_, query, name) => expect(names(query)[0]).toBe(name))

it.each(["", "?!", "zzzzqqq", "__proto__ constructor"])("finds nothing for %j", (query) =>
  expect(names(query)).toEqual([]),
)

it("takes a word for the nearest that it knows, and no other", () => {
  const search = searching([
    { name: "paint", description: "Picks a color." },
    { name: "hosting", description: "Runs in the cloud." },
  ])
  expect(search("colour").map(({ name }) => name)).toEqual(["paint"])
})

it.each(["why don't my tests pass", "I’ve tests that won’t pass"])("passes over the contractions in %j", (query) => {
  const search = searching([
    { name: "router", description: "For when you don't know what you've got, and won't ask." },
    { name: "debugging", description: "Mends failing tests." },
  ])
  expect(search(query).map(({ name }) => name)).toEqual(["debugging"])
})

it.each(["résumé", "改写文章"])("puts the exact name %s first", (name) => {
  const search = searching([
    { name: `${name}-2`, description: `${name} ${name}` },
    { name, description: "Polishes." },
  ])
  expect(search(name)[0].name).toBe(name)
})

it("says which words matched, and where, the rarest first", () => {
  expect(search("diaries and notes, by hand, on zebras")[0].matched).toEqual([
    { word: "diaries", fields: ["description"] },
    { word: "hand", fields: ["body"] },
    { word: "notes", fields: ["name"] },
  ])
  const [{ matched }] = search("/release-notes")
  expect(matched.map(({ word }) => word)).toEqual(["release", "notes"])
})

it("finds the same words in a text's pieces as in the whole", () => {
  const unit = fc.constantFrom(..."an't’s_ -.+#é\u0301改写\u00a0９😀", "don't", "we've", "C++")
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(piecesOf(text).flatMap(wordsOf)).toEqual(wordsOf(text))
    }),
    { seed, numRuns: 500 },
  )
})

it("guesses at no word of a long request", () => {
  expect(names("Priya sent Marek seven boxes via kuberentes yesterday")).toEqual([])
})

it("numbers documents across segments, and orders ties by name", () => {
  const many = Array.from({ length: 4_100 }, (_, n) => ({ name: `s${n}`, description: `Does t${n % 2_050}x.` }))
  expect(searching(many)("t2049x").map(({ name }) => name)).toEqual(["s2049", "s4099"])
})
