import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { publicUrl } from "./address.js"
import { parseSource, placeOfOrigin } from "./parse.js"

const github = { kind: "github", repo: "o/r" }

it.each([
  [" o/r\n", github],
  ["o/r.git", github],
  ["github:o/r/a/b", { ...github, path: "a/b" }],
  ["o/r/@scope/a#feature/x", { ...github, path: "@scope/a", ref: "feature/x" }],
  ["o/r@v1", { ...github, refOrSkill: "v1" }],
  ["github.com/o/r/", github],
  ["https://www.github.com/o/r.git#v2", { ...github, ref: "v2" }],
  ["https://github.com/o/r?tab=readme-ov-file#install", github],
  ["https://github.com/o/r/blob/a/b%20c/SKILL.md#L3", { ...github, refAndPath: ["a", "b c", "SKILL.md"] }],
  ["https://github.com/o/r/archive/refs/heads/a/b.tar.gz", { ...github, ref: "a/b" }],
  ["https://codeload.github.com/o/r/zip/refs/tags/v1", { ...github, ref: "v1" }],
  ["https://github.com/o/r/pull/7/files", { ...github, ref: "refs/pull/7/head" }],
  ["git@host:t/r.git#dev", { kind: "git", url: "git@host:t/r.git", location: "git@host:t/r.git", ref: "dev" }],
  ["git+https://u:p@host/r", { kind: "git", url: "https://u:p@host/r", location: "https://host/r" }],
  ["ssh://git@host:2222/r", { kind: "git", url: "ssh://git@host:2222/r", location: "ssh://git@host:2222/r" }],
  ["https://github.com.example.com/o/r", { kind: "url", url: "https://github.com.example.com/o/r" }],
  ...["./o/r", "/o/r", "~/o", "notes", "C:\\o\\r", "C:/o/r", "out/kit.zip"].map((location) => [
    location,
    { kind: "path", location },
  ]),
] as [string, object][])("reads %j", (typed, place) => {
  expect(Either.getOrThrow(parseSource(typed))).toEqual(place)
})

it.each([
  "",
  "ext::sh -c true",
  "git+ext::sh://x",
  "ftp://host/a.zip",
  "ssh://-oProxyCommand=true/r",
  "git@-oProxyCommand=true:r",
  "o/r#--upload-pack=true",
  "o/r#a:b",
  "o/r@--upload-pack=true",
  "https://gitlab.com/g/r/-/tree/main/..%2F..%2Fx",
  "https://host/o/r/tree/main/..%2F..%2Fx",
  "https://dev.azure.com/o/p/_git/r?version=GB--upload-pack=true",
  "o/r/../../x",
  "https://github.com/o/r/tree/main/..%2F..%2Fx",
  "https://github.com/o",
  "https://host/a\u001b[2J",
])("refuses %j", (typed) => {
  expect(Either.getOrThrow(Either.flip(parseSource(typed))).code).toBe("invalid-source")
})

it("lets a given ref win, and takes it as a sign of a repository", () => {
  expect(Either.getOrThrow(parseSource("o/r#a", "b"))).toMatchObject({ ref: "b" })
  expect(Either.getOrThrow(parseSource("https://host/t/r", "b"))).toMatchObject({ kind: "git", ref: "b" })
  expect(Either.getOrThrow(Either.flip(parseSource("https://host/a.zip", "b"))).code).toBe("usage")
})

it.each([
  { kind: "git", location: "ext::sh -c true" },
  { kind: "git", location: "--upload-pack=true" },
  { kind: "git", location: "https://host/r", commit: "--all" },
  { kind: "github", location: "o/../../user" },
  { kind: "path", location: "/srv", path: "../etc" },
  { kind: "url", location: "file:///srv/a.zip" },
  { kind: "upload", location: "stdin" },
] as const)("does not reopen the origin %j", (origin) => {
  expect(Either.isLeft(placeOfOrigin(origin))).toBe(true)
})

it("keeps what names a file in a URL, and drops what grants access", () => {
  expect(publicUrl("https://u:p@host/a?id=7&private_token=t&X-Amz-Signature=s#f")).toBe("https://host/a?id=7")
})

it("asks for an upgrade where an origin is of a newer build's kind", () => {
  const error = Either.getOrThrow(Either.flip(placeOfOrigin({ kind: "oci", location: "host/r" })))
  expect(error).toMatchObject({ code: "newer-data", message: expect.stringMatching(/"oci".*Upgrade/) })
})
