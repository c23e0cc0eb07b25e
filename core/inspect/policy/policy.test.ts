import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { bytesOf } from "../../kernel/text.js"
import { parsePolicy } from "./policy.js"

const read = (text) => Either.merge(parsePolicy({ path: "/p/policy.yaml", bytes: bytesOf(text) }))

const SAMPLE = `sources: { allow: ["github.com/acme/**"], deny: [] }
scripts: deny        # or allow
whole: deny
failOn: high
unmanaged: deny
revoked: [{ name: pdf-helper, reason: Sends files away }, { digest: "SHA256:ABCDEF012345" }]
`

it.each([SAMPLE, `\ufeff---\r\n${SAMPLE.replaceAll("\n", "\r\n")}`])("reads every rule", (text) =>
  expect(read(text)).toEqual({
    file: "/p/policy.yaml",
    ...{ allow: ["github.com/acme/**"], deny: [], scripts: "deny", whole: "deny", failOn: "high", unmanaged: "deny" },
    revoked: [{ name: "pdf-helper", reason: "Sends files away" }, { digest: "abcdef012345" }],
  }),
)

it.each(["", "# None yet\n", "---\n", "sources:\nrevoked:\n"])("finds no rule in %j", (text) =>
  expect(read(text)).toEqual({ file: "/p/policy.yaml", deny: [], revoked: [] }),
)

it.each([
  ["whole: deny\nscrpits: deny", ':2 cannot be used. There is no key "scrpits". Did you mean "scripts"?'],
  ["fail-on: high", 'Did you mean "failOn"?'],
  ["sources:\n  allow: []\n  denny: []", ':3 cannot be used. There is no key "denny". Did you mean "deny"?'],
  ["scripts: denied", "scripts must be allow or deny"],
  ["failOn: hihg", 'Did you mean "high"?'],
  ["scripts:", "and is empty"],
  ["scripts: false", "and is false"],
  ["scripts: deny\nscripts: allow", "appears twice"],
  ["scripts: allow\n---\nscripts: deny", "multiple documents"],
  ["scripts: [deny", "cannot be used"],
  ["- scripts", "key: value"],
  ["s\0c\0", "UTF-8"],
  ["sources: [github.com/acme]", "takes the keys allow, deny"],
  ["sources:\n  allow:", "write [] to allow none"],
  ["sources: { deny: [acme/**] }", 'Did you mean "github.com/acme/**"?'],
  ["sources: { deny: [locl] }", 'Did you mean "local"?'],
  ["sources:\n  deny: a.invalid, b.invalid", "names no source"],
  ["sources:\n  deny: [“a.invalid”]", "names no source"],
  ["sources: { deny: [github.com/acme/skills@main] }", "names no source"],
  ["revoked: [{ nmae: pdf }]", 'Did you mean "name"?'],
  ["revoked: [{ reason: Bad }]", "either a name or a digest"],
  ["revoked: [{ digest: abc }]", "hexadecimal"],
  ["revoked: [{ name: pdf-* }]", "not the name of one skill"],
])("refuses %j", (text, cause) => {
  expect(read(text)).toMatchObject({ code: "policy", facts: { file: "/p/policy.yaml" } })
  expect(read(text).message).toContain(cause)
})
