import { execFileSync } from "node:child_process"
import { randomBytes } from "node:crypto"
import { mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs"
import { dirname, join } from "node:path"
import { deflateRawSync, gzipSync } from "node:zlib"
import * as Effect from "effect/Effect"
import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { readFolder } from "../../adapters/filesystem/read-folder.js"
import { readArchive } from "../../core/files/archive/read.js"
import { writeTarGz, writeZip } from "../../core/files/archive/write.js"
import { collectionLimits, MiB } from "../../core/files/tree/limits.js"
import { unsafeIn } from "../../core/files/tree/tree.js"
import { gitRepository } from "../support/git-repository.js"
import { corpus, needs, onPath, seed } from "../support/needs.js"
import { scratch } from "../support/scratch.js"
import { textsOf, unsafeOf } from "../support/trees.js"
import { bombs } from "./bombs.js"
import { forgeTar, forgeTarGz, forgeZip, tarHeader } from "./forge.js"
import { clashes, faults, limits, links } from "./generate.js"
import { readWithPeer } from "./peers.js"

const read = (bytes: Uint8Array) => Effect.runSync(readArchive("kit.zip", bytes))
const refusal = (bytes: Uint8Array, within = collectionLimits) =>
  Effect.runSync(Effect.flip(readArchive("kit.zip", bytes, within)))
const skill = { path: "SKILL.md", content: "text" }
const forges = [
  { format: "ZIP", forge: forgeZip },
  { format: "tar.gz", forge: forgeTarGz },
]

describe.each(forges)("a $format", ({ format, forge }) => {
  it.each(faults.filter(({ zipOnly }) => format === "ZIP" || !zipOnly))("is refused for $name", ({ entries }) => {
    expect(refusal(forge([skill, ...entries]), limits).message).toMatch(/^kit\.zip .+\. \w.+\.$/)
  })

  it.each(clashes)("keeps %j and %j, which refuse only the skill that holds them", (...entries) => {
    const tree = read(forge([skill, ...entries]))
    expect(textsOf(tree)["SKILL.md"]).toBe("text")
    expect(unsafeIn(tree)?.message).toMatch(/same path|twice/)
  })

  it("loses a single top folder, and takes its name", () => {
    const tree = read(forge([{ path: "./notes/a/b.md", content: "b" }, { path: "__MACOSX/x" }]))
    expect([tree.name, textsOf(tree)]).toEqual(["notes", { "a/b.md": "b" }])
    expect(read(forge([skill, { path: "a/b.md" }]))).toMatchObject({ name: "kit", files: { length: 2 } })
  })

  it("keeps the folder of a lone manifest", () => {
    const path = ".claude-plugin/marketplace.json"
    for (const top of ["", "repo/"])
      expect(textsOf(read(forge([{ path: top + path, content: "{}" }])))).toEqual({ [path]: "{}" })
  })

  it("may reach each limit, but not pass it", () => {
    const within = { ...collectionLimits, files: 2, unpackedBytes: 10_000 }
    const files = (...sizes: number[]) => forge(sizes.map((size, n) => ({ path: `${n}`, content: "x".repeat(size) })))
    const room = format === "ZIP" ? 10_000 : 7_680
    expect(Effect.runSync(readArchive("kit", files(room, 0), within)).files).toHaveLength(2)
    expect(refusal(files(room + 1, 0), within).code).toBe("too-large")
    expect(refusal(files(1, 1, 1), within).message).toContain("2 files")
    expect(refusal(files(1), { ...within, archiveBytes: 50 }).message).toContain("50 bytes")
  })

  it("reads a symlink as its target, unless it leaves", () => {
    const targets = { same: "SKILL.md", "d/up": "../same", out: "../kit/SKILL.md", abs: "/x", loop: ".", gone: "x" }
    const entries = [skill, ...Object.entries(targets).map(([path, target]) => ({ path, target }))]
    const tree = read(forge(entries.map((entry) => ({ ...entry, path: `kit/${entry.path}` }))))
    expect(textsOf(tree)).toEqual({ "SKILL.md": "text", "d/up": "text", same: "text" })
    expect(tree.files.map(({ linked }) => linked)).toEqual([undefined, true, true])
    expect(Object.keys(unsafeOf(tree))).toEqual(["abs", "gone", "loop", "out"])
  })

  it("cannot multiply its files through links to folders", () => {
    const doubling = Array.from({ length: 30 }, (_, n) =>
      ["a", "b"].map((name) => ({ path: `${n}/${name}`, target: `../${n + 1}` })),
    )
    expect(refusal(forge([...doubling.flat(), { path: "30/file" }]), limits).code).toBe("too-large")
  })

  it("gives back large files whole", () => {
    const content = Buffer.concat([randomBytes(300_000), Buffer.alloc(2 * MiB, "ab")])
    const [file] = read(forge([{ path: "big", content }])).files
    expect(file && content.equals(Effect.runSync(file.read))).toBe(true)
  })
})

it("follows symlinks in an archive just as the file system does", () =>
  fc.assert(
    fc.property(links, (links) => {
      const folder = join(scratch({ "source/file": "x" }), "source")
      for (const { path, target } of links) {
        mkdirSync(dirname(join(folder, path)), { recursive: true })
        symlinkSync(target, join(folder, path))
      }
      const packed = read(forgeZip([{ path: "file", content: "x" }, ...links]))
      // The file system also lets a link climb out and come back in, so it may find more, but never less.
      expect(textsOf(Effect.runSync(readFolder(folder)))).toMatchObject(textsOf(packed))
    }),
    { seed, numRuns: 200 },
  ))

it.each(Object.entries(bombs))("refuses 10 GB as %s", (_name, make) => {
  expect(refusal(make()).message).toMatch(/limit of 1 GiB|declared size/)
})

describe("a ZIP", () => {
  it("is refused for padding after an entry's data, which would take quadratic time", () => {
    const packed = Buffer.concat([deflateRawSync("text"), Buffer.alloc(MiB)])
    expect(refusal(forgeZip([{ ...skill, packed }])).message).toContain("unpacks to nothing")
  })

  it("is told apart from a web page or an empty download", () => {
    expect(refusal(Buffer.from("\n<!DOCTYPE html><p>Sign in")).message).toContain("is a web page, not a ZIP")
    expect(refusal(Buffer.alloc(0)).message).toContain("is empty")
  })

  it("marks a name that is not UTF-8, and keeps the rest", () => {
    const latin1 = forgeZip([skill, { path: "caf?.md" }])
      .toString("latin1")
      .replaceAll("caf?", "caf\xe9")
    const tree = read(Buffer.from(latin1, "latin1"))
    expect([textsOf(tree), unsafeOf(tree)]).toEqual([
      { "SKILL.md": "text" },
      { "caf\ufffd.md": "has a name that is not UTF-8" },
    ])
  })
})

describe("a tar.gz", () => {
  const tar = forgeTar([skill])
  const whole = gzipSync(tar)

  it.each(
    Object.entries({
      "zeros after it": Buffer.concat([whole, Buffer.alloc(5000)]),
      "several gzip members": Buffer.concat(
        [tar.subarray(0, 600), tar.subarray(600), ""].map((part) => gzipSync(part)),
      ),
      "the attribute files of macOS": forgeTarGz([
        { path: "._kit" },
        { path: "kit/._SKILL.md" },
        { path: "kit/" },
        { ...skill, path: "kit/SKILL.md" },
      ]),
    }),
  )("may have %s", (_name, bytes) => expect(textsOf(read(bytes))).toEqual({ "SKILL.md": "text" }))

  it.each(
    Object.entries({
      "a bad CRC": Buffer.concat([whole.subarray(0, -8), Buffer.from("oops"), whole.subarray(-4)]),
      "a byte before its trailer": Buffer.concat([whole.subarray(0, -8), Buffer.from("x"), whole.subarray(-8)]),
      "a cut tar file": gzipSync(tar.subarray(0, 1024)),
      "entries after its end": gzipSync(Buffer.concat([tar, tar])),
      "no tar file": gzipSync("plain text"),
    }),
  )("is refused for %s", (_name, bytes) => expect(refusal(bytes).code).toBe("invalid-archive"))

  it("reads a hard link as its target, and marks a device", () => {
    const tree = read(
      gzipSync(
        Buffer.concat([
          tar.subarray(0, 1024),
          tarHeader("twin", "1", 0, 0, "SKILL.md"),
          forgeTar([{ path: "dev", type: "3" }]),
        ]),
      ),
    )
    expect([textsOf(tree), Object.keys(unsafeOf(tree))]).toEqual([{ "SKILL.md": "text", twin: "text" }, ["dev"]])
  })

  it("gives files that did not fit in memory at first", () => {
    const entries = ["c", "b", "a"].map((path) => ({ path, content: Buffer.alloc(12 * MiB, path) }))
    const { files } = read(gzipSync(forgeTar(entries), { level: 1 }))
    const same = files.map((file) => Buffer.alloc(12 * MiB, file.path).equals(Effect.runSync(file.read)))
    expect(same).toEqual([true, true, true])
  })
})

describe.each([
  { format: "ZIP", write: writeZip },
  { format: "tar.gz", write: writeTarGz },
])("a written $format", ({ write }) => {
  const files = ["SKILL.md", `${"long/".repeat(30)}run.sh`, "说明.md"].map((path) => ({
    path,
    executable: path.endsWith(".sh"),
    bytes: Buffer.from(path),
  }))

  it("is the same in any order, and reads back with its modes, here and elsewhere", async () => {
    const bytes = Buffer.from(write(files))
    expect(Buffer.from(write(files.toReversed()))).toEqual(bytes)
    expect(read(bytes).files).toMatchObject(files.map(({ path, executable }) => ({ path, executable })))
    expect(await readWithPeer(bytes)).toMatchObject(files.map(({ path, bytes }) => ({ name: path, content: bytes })))
  })
})

describe.runIf(needs("git and tar", onPath("git") && onPath("tar")))("real tools", () => {
  it.each(["zip", "tar.gz"])("git archive --format=%s gives its files, modes and commit", (format) => {
    const repository = gitRepository({ "a.md": "a", "run.sh": { script: "echo" }, link: { link: "a.md" } })
    const tree = read(repository.run("archive", `--format=${format}`, "--prefix=top/", "HEAD"))
    expect([tree.commit, textsOf(tree)]).toEqual([repository.first, { "a.md": "a", link: "a", "run.sh": "echo" }])
    expect(tree.files.map(({ executable }) => executable)).toEqual([false, false, true])
  })

  it("tar unpacks what is written, and what it packs is read", () => {
    const [cwd, path] = [scratch(), `${"é".repeat(60)}/run.sh`]
    execFileSync("tar", ["xzf", "-"], {
      cwd,
      input: writeTarGz([{ path, executable: true, bytes: Buffer.from("echo") }]),
    })
    expect(statSync(join(cwd, path)).mode & 0o100).toBe(0o100)
    expect(textsOf(read(execFileSync("tar", ["czf", "-", "."], { cwd })))).toEqual({ "run.sh": "echo" })
  })
})

it.runIf(corpus)("reads a real repository as yauzl does", async () => {
  const bytes = readFileSync(join(corpus ?? "", "claude-plugins-official.zip"))
  const theirs = (await readWithPeer(bytes)).filter(({ regular, name }) => regular && !name.endsWith("/"))
  expect(textsOf(read(bytes))).toEqual(
    Object.fromEntries(theirs.map(({ name, content }) => [name.replace(/.*?\//, ""), String(content)])),
  )
})
