import assert from "node:assert/strict"
import { posix } from "node:path"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import fc from "fast-check"
import { readManifest } from "../../core/catalog/plugin/read/manifest.js"
import { readMarketplace } from "../../core/catalog/plugin/read/marketplace.js"
import { readSites } from "../../core/catalog/plugin/read/sites-file.js"
import { Card } from "../../core/catalog/skill/card.js"
import { lintSkill } from "../../core/catalog/skill/read/lint.js"
import { readSkill } from "../../core/catalog/skill/read/read.js"
import { withName } from "../../core/catalog/skill/rename.js"
import { resolve } from "../../core/install/discover/listing.js"
import { Refused } from "../../core/kernel/errors.js"
import { damaged } from "./damage.js"
import type { Target } from "./target.js"

/** The value, or undefined after a refusal that names its file. */
const accepted = <Value>(result: Either.Either<Value, Refused>, file: string) => {
  assert.deepEqual(Object.keys(Object.prototype), [])
  if (Either.isRight(result)) return result.right
  assert.ok(result.left instanceof Refused)
  assert.ok(result.left.message.includes(file), result.left.message)
}

const read = (bytes: Uint8Array) =>
  accepted(readSkill([{ path: "SKILL.md", executable: false, bytes }], { fallbackName: "f", where: "f" }), "SKILL.md")

const frontmatter: Target<string> = {
  name: "frontmatter",
  input: damaged(
    [
      "---\nname: notes\ndescription: Writes notes.\nallowed-tools: Read, Grep\n---\nBody\n",
      '\ufeff---\r\nname: "Two Words"\r\ndescription: >\r\n  Folded\r\n  text\r\nmetadata: {a: [1, 2]}\r\n---\r\n',
      "---\ndescription: Posts.\npanelot:\n  sites: ['*.example.com']\n  variables:\n    - { key: a, label: A, type: text }\n---\n",
    ],
    [
      ..."\n\r\t \"'#[]{}|>-?%`\\\0",
      ": ",
      "\n  ",
      "\n---\n",
      "&a ",
      "*a",
      "<<: ",
      "!!binary ",
      ".nan",
      "\n__proto__: {a: 1}\n",
      "\nname: x\n",
    ],
  ),
  check: (text) => {
    const bytes = Buffer.from(text)
    for (const profile of ["default", "spec", "panelot"] as const) {
      for (const { line } of lintSkill(bytes, { path: "SKILL.md", profile })) assert.ok(line >= 1)
    }
    const draft = read(bytes)
    if (!draft) return false
    assert.match(draft.name, /^[\p{L}\p{N}\p{M}-]{1,64}$/u)
    Schema.decodeUnknownSync(Card)(JSON.parse(JSON.stringify(draft.card)))
    const renamed = read(withName(bytes, "other"))
    assert.deepEqual([renamed?.name, renamed?.card.description], ["other", draft.card.description])
    return true
  },
}

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom(
    "../x",
    "/x",
    "a/../../x",
    "..\\x",
    "C:/x",
    "./",
    "__proto__",
    "constructor",
    "local",
    "github",
    "url",
  ),
)

/** A sound document with one value swapped for any other, or with its text damaged. */
const json = (...documents: object[]) =>
  fc.oneof(
    damaged(
      documents.map((document) => JSON.stringify(document)),
      [...'{}[]",:\\\ufeff', "../", '"__proto__":{"a":1},', "null"],
    ),
    fc.tuple(fc.constantFrom(...documents), fc.noBias(fc.nat(30)), oddValue).map(([document, at, value]) => {
      let count = 0
      return JSON.stringify(document, (_key, original) => (count++ === at ? value : original))
    }),
  )

const manifest: Target<string> = {
  name: "manifest",
  input: json(
    { id: "kit", name: "Kit", version: "1", assets: [{ path: "skills/a/SKILL.md", kind: "skill" }] },
    { name: "kit", version: "1.0.0", description: "A kit", skills: ["./more"], commands: "./c", hooks: { a: 1 } },
  ),
  check: (text) => {
    const found = accepted(readManifest(Buffer.from(text), ".codex-plugin/plugin.json"), "plugin.json")
    if (found?.format === "declared") assert.match(found.id, /^[a-z0-9][a-z0-9._-]{1,63}$/)
    return found !== undefined
  },
}

const marketplace: Target<string> = {
  name: "manifest-marketplace",
  input: json({
    metadata: { pluginRoot: "./plugins" },
    plugins: [
      { name: "a", source: "./a", skills: ["./s"] },
      { name: "b", source: { source: "local", path: "b" } },
      { name: "c", source: { source: "github", repo: "o/r", ref: "v1" } },
      { name: "d", source: { source: "git-subdir", url: "https://example.com/r.git", path: "d" } },
    ],
  }),
  check: (text) => {
    const entries = accepted(readMarketplace(Buffer.from(text), "marketplace.json"), "marketplace.json")
    for (const { source } of entries ?? []) {
      const folder = source.kind === "local" ? resolve("", source.path) : undefined
      assert.match(`${posix.resolve("/root", folder ?? "")}/`, /^\/root\//)
    }
    return entries !== undefined
  },
}

const sites: Target<string> = {
  name: "manifest-sites",
  input: json([{ pattern: "*.example.com", prompt: "Be brief." }], { "example.com:8080/a/*": "Be kind." }),
  check: (text) => accepted(readSites(Buffer.from(text), "sites.json"), "sites.json") !== undefined,
}

export const textTargets: Target[] = [frontmatter, manifest, marketplace, sites]
