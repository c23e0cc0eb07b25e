import assert from "node:assert/strict"
import { posix } from "node:path"
import * as Either from "effect/Either"
import fc from "fast-check"
import { publicUrl } from "../../core/source/address.js"
import { parseSource, placeOfOrigin } from "../../core/source/parse.js"
import type { Place } from "../../core/source/place.js"
import { damaged } from "./damage.js"
import type { Target } from "./target.js"

const typed = damaged(
  [
    "owner/repo/skills/pdf#v1.2",
    "github:owner/repo@feature/x",
    "https://github.com/owner/repo/tree/feature/x/skills",
    "https://github.com/owner/repo/archive/refs/tags/v1.zip",
    "https://github.com/owner/repo/releases/download/v1/kit.zip",
    "git@example.com:team/skills.git#main",
    "git+ssh://git@example.com/team/skills",
    "https://example.com/team/skills.git#v2",
    "https://example.com/pdf/SKILL.md",
    "https://example.com/group/sub/repo/-/tree/feature/x/skills?ref_type=heads",
    "https://example.com/owner/repo/src/branch/main/skills",
    "https://example.com/org/project/_git/repo?path=/skills&version=GBmain",
    "file:///srv/skills.git",
    "./skills/pdf",
  ],
  "/ /../ .. %2e%2e %2F %00 % # @ : :: ext:: - --upload-pack=x -oProxyCommand=x \\ ? [ ] \n \ud800 + *".split(" "),
)

/** Nothing in a place can climb out of a source, redirect a GitHub request or pass for an option of git. */
const assertHarmless = (place: Place) => {
  if (place.kind === "path") return
  if ("repository" in place && place.repository) assertHarmless(place.repository)
  if (place.path) assert.equal(posix.resolve("/root", place.path), `/root/${place.path}`)
  if ("ref" in place && place.ref !== undefined) assert.doesNotMatch(place.ref, /^[-+]|[\s:*]|\.\./)
  if ("repo" in place) assert.equal(new URL(`https://host/${place.repo}/zip`).pathname, `/${place.repo}/zip`)
  if (place.kind === "git") assert.match(place.url, /^(file:\/\/|(https?|ssh|git):\/\/[^-]|\w[\w.-]*@[\w[][^/]*:[^-])/)
  if (place.kind === "url") assert.match(place.url, /^https?:\/\//)
}

const source: Target<{ text: string; ref?: string }> = {
  name: "source",
  input: fc.record({ text: typed, ref: damaged(["main"], ["-", ":", "..", "/", " "]) }, { requiredKeys: ["text"] }),
  check: ({ text, ref }) => {
    const parsed = parseSource(text, ref)
    if (Either.isLeft(parsed)) return false
    const place = parsed.right
    assertHarmless(place)
    if (place.kind !== "git") return true
    const reopened = Either.getOrThrow(placeOfOrigin(place))
    assert.deepEqual([reopened.kind, "location" in reopened && reopened.location], ["git", place.location])
    return true
  },
}

const password = "hunter2"

const credentials: Target<string> = {
  name: "source-credentials",
  input: fc
    .tuple(
      fc.constantFrom("https://", "git+https://", "ssh://", "ftp://", "ext::https://", " HTTP://"),
      damaged(
        ["github.com/owner/repo", "example.com/skills.git", "example.com/a.zip"],
        ["#", "/../", " ", "[", ":", "\n"],
      ),
    )
    .map(([scheme, rest]) => `${scheme}user:${password}@${rest}`),
  check: (text) => {
    const parsed = parseSource(text)
    const recorded = (place: Place) =>
      "location" in place ? place.location : "url" in place ? publicUrl(place.url) : place.repo
    assert.ok(!Either.match(parsed, { onLeft: ({ message }) => message, onRight: recorded }).includes(password))
    return Either.isRight(parsed)
  },
}

export const sourceTargets: Target[] = [source, credentials]
