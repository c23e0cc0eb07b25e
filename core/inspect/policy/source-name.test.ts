import { expect, it } from "vitest"
import { covers, patternName, sourceName } from "./source-name.js"

it.each([
  ["github", "Acme/Skills", "pdf"],
  ["git", "git@github.com:acme/skills.git", "pdf"],
  ["git", "ssh://git@ssh.github.com:443/ACME/skills.git", "PDF"],
  ["git", "https://www.GitHub.com./acme/skills.git/", "pdf"],
  ["git", "git@github.com:other/../acme/skills", "pdf"],
  ["url", "https://github.com/other%2F..%2Facme/skills/tree/main/pdf", undefined],
  ["url", "https://raw.githubusercontent.com/acme/skills/refs/heads/main/pdf?x=1", undefined],
])("has one spelling for the %s origin %s", (kind, location, path) =>
  expect(sourceName({ kind, location, path })).toBe("github.com/acme/skills/pdf"),
)

it.each([
  [{ kind: "path", location: "./skills", path: "pdf" }, "/project/skills/pdf"],
  [{ kind: "git", location: "file:///srv/skills.git" }, "/srv/skills"],
  [{ kind: "upload", location: "github.com" }, "upload"],
  [{ kind: "url", location: "https://github.com@example.com:8443/a.zip" }, "example.com:8443/a.zip"],
  [{ kind: "newer", location: "github.com/acme/skills" }, "unknown"],
])("spells %j as %s", (origin, name) => expect(sourceName(origin, "/project")).toBe(name))

it.each([
  ["github.com/acme/**", "github.com/acme/skills/pdf", true],
  ["github.com/acme/**", "github.com/acme-two/skills", false],
  ["github.com/acme", "github.com.example.com/acme/skills", false],
  ["github.com/acme/*", "github.com/acme/skills/a/b", true],
  ["github.com/*/skills-*", "github.com/acme/tools", false],
  ["**/drafts", "github.com/acme/skills/drafts/pdf", true],
  ["https://GitHub.com/acme/skills.git", "github.com/acme/skills/pdf", true],
  ["git@github.com:acme/**", "github.com/acme/skills", true],
  ["github:acme/skills", "github.com/acme/skills", true],
  ["*.example.com", "git.example.com:8443/a", true],
  ["*.example.com", "other.invalid/a.example.com", false],
  ["http://127.0.0.1:*/**", "127.0.0.1:8080/a", true],
  ["example.com:1", "example.com:2/a", false],
  ["https://intranet/team", "intranet/team/a", true],
  ["./skills", "/project/skills/pdf", true],
  ["./skills", "/project/other", false],
  ["local", "/anywhere", true],
  ["local", "local/a", false],
])("says whether %s covers %s", (pattern, source, expected) =>
  expect(covers(patternName(pattern, "/project"), source)).toBe(expected),
)

it("does not go back over a pattern of many wildcards", () =>
  expect(covers(`${"*a".repeat(200)}b`, "a".repeat(4000))).toBe(false))
