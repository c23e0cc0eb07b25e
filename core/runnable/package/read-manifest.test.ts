import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { readManifest } from "./read-manifest.js"

const least = { id: "acme/transcribe", version: "1.3.0", entry: "./dist/index.js" }
const readText = (text: string, file = "skills.manifest.json") =>
  Either.merge(readManifest(file, new TextEncoder().encode(text), ["dist/index.js"]))
const read = (fields) => readText(JSON.stringify({ ...least, ...fields }, null, 2))

it("fills in the defaults", () => {
  expect(read({}).manifest).toEqual({
    ...least,
    description: "",
    requires: [],
    capabilities: [],
    priority: 0,
    input_format: "json",
    output_format: "json",
  })
})

it("reads the same from package.json, and with a BOM, CRLF and stray spaces", () => {
  const { manifest } = read({})
  expect(readText(JSON.stringify({ name: "x", skills: least }), "package.json").manifest).toEqual(manifest)
  const typed = JSON.stringify({ ...least, id: " acme/transcribe " }, null, 2).replaceAll("\n", "\r\n")
  expect(readText(`\uFEFF${typed}`).manifest).toEqual(manifest)
})

it.each([
  [{ id: "https://example.com/acme/x" }, /json:2: "id" is a URL, but an id is namespace\/name/],
  [{ id: "transcribe" }, /"id" must be namespace\/name/],
  [{ id: "../x" }, /"id" must be/],
  [{ version: undefined }, /"version" is missing/],
  [{ version: "1.0" }, /json:3: "version" must be a semantic version/],
  [{ entry: "../outside.js" }, /"entry" ..\/outside.js is not a file of the package/],
  [{ requires: ["/usr/bin/ffmpeg"] }, /json:6: "requires.0" .*bare name/],
  [{ requires: ["ffmpeg>=six"] }, /no valid version range/],
  [{ priority: "high" }, /"priority" Expected number/],
  [{ output_format: "pdf" }, /"output_format" must be one of json, text/],
  [{ authorization: { scopes: ["a b"] } }, /a scope is one word/],
  [{ output_mapping: { a: "x", b: "x" } }, /two fields to one name/],
])("refuses %j", (fields, message) => {
  expect(read(fields)).toMatchObject({ code: "invalid-manifest", message: expect.stringMatching(message) })
})

it("names the line of broken JSON, and survives deep or huge text", () => {
  expect(readText('{\n"id": "a/b"\n"version": "1.0.0"}').message).toMatch(/json:3: this is not valid JSON/)
  expect(readText("[".repeat(200_000)).code).toBe("invalid-manifest")
  expect(read({ description: "x".repeat(300_000) }).message).toMatch(/at most 256 KiB/)
})

it("warns of a misspelt field", () => {
  expect(read({ capabilites: [] }).warnings[0].message).toContain('"capabilites" is not a manifest field')
})
