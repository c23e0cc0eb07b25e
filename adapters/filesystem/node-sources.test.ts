import { execFileSync } from "node:child_process"
import { chmodSync, symlinkSync, truncateSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { pathToFileURL } from "node:url"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { collectionLimits, MiB } from "../../core/files/tree/limits.js"
import { unsafeReasons } from "../../core/files/tree/tree.js"
import { forgeZip } from "../../properties/archives/forge.js"
import { needs, onPath } from "../../properties/support/needs.js"
import { opener } from "../../properties/support/open-source.js"
import { scratch } from "../../properties/support/scratch.js"
import { nodeSources } from "./node-sources.js"
import { readFolder } from "./read-folder.js"

const { open, fail } = opener(nodeSources())

describe("a folder", () => {
  it("gives its files in order, with dotfiles and modes, and without litter", async () => {
    const folder = scratch({
      "b/run": "r",
      ".env": "e",
      "a.md": "a",
      "b/.git/x": "",
      "b/node_modules/x": "",
      ".DS_Store": "",
    })
    chmodSync(join(folder, "b/run"), 0o755)
    const { tree, origin, lone } = await open(`${folder}/ `)
    expect(tree.files.map(({ path, executable }) => [path, executable])).toEqual([
      [".env", false],
      ["a.md", false],
      ["b/run", true],
    ])
    expect([tree.name, origin, lone]).toEqual([basename(folder), { kind: "path", location: folder }, false])
    expect((await open(pathToFileURL(folder).href)).origin).toEqual(origin)
  })

  it.runIf(needs("mkfifo", onPath("mkfifo")))(
    "reads links that stay inside, and marks the rest without opening them",
    async () => {
      const folder = join(scratch({ "source/d/a": "a", "source/.git/config": "key", "source-2/secret": "s" }), "source")
      const links = { in: "d", out: "../source-2/secret", git: ".git/config", gone: "x", "d/up": "..", self: "self" }
      for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path))
      execFileSync("mkfifo", [join(folder, "pipe")])
      const { texts, unsafe } = await open(folder)
      const { outside, dangling, loop, special } = unsafeReasons
      expect(texts).toEqual({ "d/a": "a", "in/a": "a" })
      expect(unsafe).toEqual({
        out: outside,
        git: outside,
        gone: dangling,
        self: dangling,
        "d/up": loop,
        "in/up": loop,
        pipe: special,
      })
      expect((await fail(join(folder, "pipe"))).message).toContain("pipe")
      expect((await fail({ origin: { kind: "path", location: folder, path: "out" } })).code).toBe("unsafe-path")
    },
  )

  it("reopens at a subfolder, whose links still reach the rest", async () => {
    const location = scratch({ "skills/a/SKILL.md": "a", "skills/b/SKILL.md": "b", "shared.md": "s" })
    symlinkSync("../../shared.md", join(location, "skills/a/shared.md"))
    const { tree, texts } = await open({ origin: { kind: "path", location, path: "skills/a" } })
    expect([tree.name, texts]).toEqual(["a", { "SKILL.md": "a", "shared.md": "s" }])
    expect((await fail({ origin: { kind: "path", location, path: "skills/c" } })).code).toBe("not-found")
  })

  it("is held to the limits, and a file to the size it was listed with", () => {
    const folder = scratch({ big: "", grows: "1" })
    truncateSync(join(folder, "big"), 101 * MiB)
    const { files } = Effect.runSync(readFolder(folder))
    writeFileSync(join(folder, "grows"), "12")
    expect(files.map(({ read }) => Effect.runSync(Effect.flip(read)).code)).toEqual(["too-large", "file"])
    const tooMany = Effect.flip(readFolder(folder, { limits: { ...collectionLimits, files: 1 } }))
    expect(Effect.runSync(tooMany).code).toBe("too-large")
  })
})

describe("a file", () => {
  it.each(["pdf/SKILL.md", "pdf/skill.md", "pdf.SKILL.md", "pdf.md"])("%s is a lone skill called pdf", async (path) => {
    const source = await open(join(scratch({ [path]: "text" }), path))
    expect(source).toMatchObject({ lone: true, tree: { name: "pdf" }, texts: { "SKILL.md": "text" } })
  })

  it("is an archive by its content, whatever it is called", async () => {
    const bytes = forgeZip([{ path: "SKILL.md", content: "text" }])
    const expected = { lone: false, archiveBytes: bytes.length, texts: { "SKILL.md": "text" } }
    expect(await open(join(scratch({ download: bytes }), "download"))).toMatchObject(expected)
    expect(await open({ name: "stdin", bytes })).toMatchObject({ ...expected, origin: { kind: "upload" } })
  })

  it("is named when it is missing, and has no refs", async () => {
    expect(await fail("./no/such.md")).toMatchObject({ code: "not-found", message: expect.stringContaining("such.md") })
    expect((await fail({ typed: scratch(), ref: "v1" })).code).toBe("usage")
  })
})

it("reads nothing local when told not to, and does not tell what exists", async () => {
  const guarded = opener(nodeSources({ localFiles: false }))
  const location = scratch({ "SKILL.md": "text" })
  const url = pathToFileURL(location).href
  const origins = [{ origin: { kind: "path", location } }, { origin: { kind: "git", location: url } }] as const
  for (const request of [location, `${location}/missing`, url, `git+${url}`, ...origins]) {
    expect((await guarded.fail(request)).code).toBe("forbidden")
  }
  expect((await guarded.open({ name: "a.md", bytes: Buffer.from("text") })).lone).toBe(true)
})

it("says so of an archive in a format that is not read", async () => {
  const { message } = await fail(join(scratch({ "kit.tar": "SKILL.md\0" }), "kit.tar"))
  expect(message).toContain("only ZIP and tar.gz")
})
