import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { blobOf, Sha256 } from "../../kernel/digest.js"
import { Refused } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { change } from "../../ledger/change.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { withUnixLines } from "../skill/read/body.js"
import {
  decideAddSite,
  decideCopySite,
  decideMoveSite,
  decideRemoveSite,
  findSite,
  ownSite,
  requireSeen,
} from "./decide.js"
import { userSites } from "./events.js"
import { allSites, siteRows, withPrompts } from "./instructions.js"

const MAX_PROMPT = 32_000

const Pattern = Schema.Struct({ pattern: Schema.String })
const id = Schema.String.annotations({ description: "A pattern, or <plugin>:<pattern>" })

export const siteAdd = operation({
  summary: "Set the instruction for the pages that match a pattern.",
  access: "write",
  input: Schema.Struct({
    pattern: Schema.String,
    prompt: Schema.String,
    from: Schema.optional(Schema.String).annotations({ description: "The pattern that it has had, to change that" }),
    seen: Schema.optional(Schema.String).annotations({
      description: "The prompt that it replaces, or none if empty. Refuse if another is there now.",
    }),
  }),
  output: Schema.Struct({
    ...Pattern.fields,
    status: Schema.Literal("added", "replaced", "unchanged"),
    held: Schema.optional(
      Schema.String.annotations({
        description: "The pattern of the instruction that was there, which may be spelled otherwise",
      }),
    ),
  }),
  errors: ["changed-meanwhile", "invalid-input", "invalid-pattern", "name-taken"],
  run: Effect.fn("siteAdd")(function* (typed) {
    const [pattern, prompt] = [typed.pattern.trim(), withUnixLines(typed.prompt).trim()]
    if (prompt === "" || prompt.length > MAX_PROMPT) {
      const message = `The prompt for ${pattern.slice(0, 120)} must have 1 to 32,000 characters, as every matching page sends it to the model.`
      return yield* new Refused({ code: prompt ? "too-large" : "invalid-input", message })
    }
    const sha256 = yield* Sha256
    const blob = blobOf(sha256, prompt)
    const seen = typed.seen && blobOf(sha256, typed.seen).digest
    return yield* change(
      Effect.fnUntraced(function* ({ catalog }) {
        const [site, { from }] = [{ pattern, prompt: blob.digest }, typed]
        const facts = yield* from === undefined ? decideAddSite(catalog, site) : decideMoveSite(catalog, from, site)
        yield* requireSeen(catalog, from ?? pattern, seen)
        const held = ownSite(catalog, from ?? pattern)?.pattern
        const status = held === undefined ? "added" : facts.length > 0 ? "replaced" : "unchanged"
        return { facts, blobs: [blob], result: { pattern, status, held } as const }
      }),
      { catalog: selecting(userSites.all) },
    )
  }),
})

export const siteList = operation({
  summary: "List the site instructions of the user and of plugins.",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(
    Schema.Struct({
      id,
      pattern: Schema.String,
      prompt: Schema.String,
      plugin: Schema.NullOr(Schema.String),
      enabled: Schema.Boolean,
    }),
  ),
  errors: [],
  run: Effect.fn("siteList")(function* () {
    return yield* withPrompts((yield* readCatalog(siteRows)).derive(allSites))
  }),
})

export const siteRemove = operation({
  summary: "Remove one of the user's site instructions.",
  access: "write",
  input: Schema.Struct({ id }),
  output: Pattern,
  errors: ["not-found", "read-only"],
  run: Effect.fn("siteRemove")(({ id }) =>
    change(
      Effect.fnUntraced(function* ({ catalog }) {
        const site = yield* findSite(catalog, id, "user")
        return { facts: yield* decideRemoveSite(site), result: { pattern: site.pattern } }
      }),
      { catalog: siteRows },
    ),
  ),
})

export const siteCopy = operation({
  summary: "Copy a site instruction, such as a plugin's, to one that the user can change.",
  access: "write",
  input: Schema.Struct({ id, pattern: Schema.optional(Schema.String) }),
  output: Pattern,
  errors: ["invalid-pattern", "name-taken", "not-found"],
  run: Effect.fn("siteCopy")((input) =>
    change(
      Effect.fnUntraced(function* ({ catalog }) {
        const site = yield* findSite(catalog, input.id, "plugin")
        const pattern = (input.pattern ?? site.pattern).trim()
        return { facts: yield* decideCopySite(catalog, { pattern, prompt: site.prompt }), result: { pattern } }
      }),
      { catalog: siteRows },
    ),
  ),
})
