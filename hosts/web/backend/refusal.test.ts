import { Effect, Schema } from "effect"
import { describe, expect, it, vi } from "vitest"
import { errorOf } from "../../../adapters/http-client/request.js"
import { unauthenticated } from "../../../core/access/token-in-force.js"
import { DeniedCode, Failed, NotFoundCode, RefusedCode } from "../../../core/kernel/errors.js"
import { decodeInput } from "../../../core/kernel/operation.js"
import { language } from "../shell/preferences.js"
import { explain } from "./refusal.js"

vi.mock("../shell/preferences.js", () => ({ language: { value: "en" } }))
vi.stubGlobal("location", { origin: "https://skills.test" })

const codes = ["usage", ...[RefusedCode, NotFoundCode, DeniedCode, Failed.fields.code].flatMap((one) => one.literals)]

const forProgrammers = [
  "Choose another with --port.",
  'Send "Authorization: Bearer TOKEN".',
  'Run "skillbook doctor".',
  "Renew or unset GITHUB_TOKEN.",
  "See /api/v1/openapi.json.",
  "Expected { readonly name: string }, actual null",
].join(" ")
const jargon = /--[a-z]|Authorization|skillbook [a-z]|[A-Z]_[A-Z]|api\/|readonly|Expected|schema|header/

const factSets = [
  {},
  { name: "pdf" },
  { id: "pdf" },
  { thread: "chat" },
  { name: "pdf", plugin: "kit" },
  { field: "name" },
  { limit: 16e6 },
  { scopes: ["write"] },
  ...["expired", "revoked", "invalid"].map((token) => ({ token })),
  { origin: "https://skills.test" },
  { origin: "https://skills.test", status: 502 },
  { url: "https://far.test/a", status: 404 },
]

describe.each([
  ["en", /^[^\p{sc=Han}]+\.$|\?$/u],
  ["zh-CN", /\p{sc=Han}.*[。？]$/u],
])("a refusal in %s", (chosen, sentence) => {
  const explained = (error) => {
    language.value = chosen
    return explain(error)
  }

  it("has a sentence of its own for every code, and names no flag, header, command line or Schema", () => {
    const message = `SKILL.md:3: it has no name. ${forProgrammers}`
    const details = [{ subject: "pdf", note: message }]
    for (const code of codes) {
      for (const facts of factSets) {
        const shown = explained(errorOf({ code, message, details, facts }))
        expect(shown.text, code).toMatch(sentence)
        expect(shown.text, code).not.toMatch(/undefined|NaN/)
        expect(JSON.stringify(shown), code).not.toMatch(jargon)
        expect([undefined, "SKILL.md:3: it has no name."], code).toContain(shown.particulars)
      }
    }
    expect(new Set(codes.map((code) => explained(errorOf({ code, message })).text)).size).toBe(codes.length)
  })

  it("needs none of the library's English for a bad token or a malformed request", () => {
    const malformed = Effect.runSync(Effect.flip(decodeInput(Schema.Struct({ name: Schema.String }), { name: 1 })))
    for (const error of [malformed, unauthenticated("The token has expired.", "expired")])
      expect(explained(error)).toEqual({ text: expect.stringMatching(sentence) })
  })

  it("keeps a cause that only the library's message tells", () => {
    const message = "my--skill/SKILL.md:2: description is missing.\nhttps://far.test/a--b answered nothing."
    expect(explained(errorOf({ code: "invalid-skill", message })).particulars).toBe(message)
  })
})
