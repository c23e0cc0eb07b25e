import fc from "fast-check"
import { type Forged, forgeTar, forgeTarGz, forgeZip, gzip, withChecksum } from "./forge.js"

/** Small, so that small archives reach them. */
export const limits = { archiveBytes: 16 * 1024, unpackedBytes: 16 * 1024, files: 8 }

/** An archive in base64, and what must come of it where that is known. */
export interface ArchiveCase {
  archive: string
  gives?: { path: string; content: string; executable: boolean }[]
  refusedFor?: string
}

const base64 = (bytes: Uint8Array | string) => Buffer.from(bytes).toString("base64")

const folder = fc.constantFrom("", "docs/", "a/b/", "说明/", ".hidden/", "__proto__/", `${"long".repeat(26)}/`)
const leaf = fc.constantFrom("SKILL.md", "run.sh", "é.txt", "two words", "..dots", "constructor", "😀")
const nestedZip = forgeZip([{ path: "../inner", content: "inner", stored: true }])
const content = fc.oneof(
  fc.uint8Array({ maxLength: 12 }),
  fc.nat(100).map((count) => Buffer.from("ab\n".repeat(count))),
  fc.constant(nestedZip),
)
const file = fc.record({
  folder,
  leaf,
  content,
  mode: fc.constantFrom(0o100644, 0o100755, 0, 0o644, 0o100777),
  stored: fc.boolean(),
  descriptor: fc.boolean(),
})
const files = fc
  .array(file, { minLength: 1, maxLength: 3 })
  .map((list) => list.map(({ folder, leaf, ...rest }, index) => ({ ...rest, path: `${folder}${index}${leaf}` })))

const style = fc.record({
  tar: fc.constantFrom(false, false, false, true),
  zip64: fc.boolean(),
  utf8Flag: fc.boolean(),
  gnu: fc.boolean(),
  comment: fc.constantFrom("", "0123456789abcdef0123456789abcdef01234567"),
})
type Style = typeof style extends fc.Arbitrary<infer Value> ? Value : never

const forge = (entries: Forged[], how: Style) => (how.tar ? forgeTarGz(entries, how) : forgeZip(entries, how))

const clutter = fc.subarray<Forged>([
  { path: "top/", mode: 0o40755 },
  { path: "top\\empty\\", mode: 0 },
  { path: "__MACOSX/top/._SKILL.md", content: "junk" },
  { path: "top/.DS_Store", content: "junk" },
])

export const validArchive: fc.Arbitrary<ArchiveCase> = fc
  .tuple(files, clutter, style, fc.constantFrom("/", "\\", "/./"))
  .map(([files, clutter, how, slash]) => ({
    archive: base64(
      forge([...clutter, ...files.map((file) => ({ ...file, path: `top/${file.path}`.replaceAll("/", slash) }))], how),
    ),
    gives: files
      .map(({ path, content, mode }) => ({ path, content: base64(content), executable: (mode & 0o111) !== 0 }))
      .sort((a, b) => (a.path < b.path ? -1 : 1)),
  }))

const named = (...paths: string[]): Forged[] => paths.map((path) => ({ path, content: "x" }))
const claiming = (claims: Forged["claims"]): Forged[] => [{ path: "liar", content: "some text", claims }]
const bomb = Buffer.alloc(limits.unpackedBytes + 1)
const escapes = ["../x", "a/../../x", "a/../x", "..\\x", "a\\..\\..\\x", ".. /x", "..", "__MACOSX/../../x"]
const rooted = ["/x", "\\x", "//host/share/x", "C:/x", "c:x", "C:\\x", "top/C:/x", "./C:/x"]
/** Each pair refuses the skill that holds it, and not the archive. */
export const clashes = [
  ["same", "same"],
  ["Read.md", "READ.MD"],
  ["caf\u00e9", "cafe\u0301"],
  ["stra\u00dfe", "STRASSE"],
  ["d/x", "d\\x"],
  ["d/x", "./d//x"],
  ["both", "both/x"],
  ["both/x", "BOTH"],
]
  .map((paths) => named(...paths))
  .concat([[{ path: "link", target: "/tmp" }, ...named("link/x")]])

/** Entries that must each get a whole archive refused. */
export const faults: { name: string; entries: Forged[]; zipOnly?: boolean }[] = [
  ...[...escapes, ...rooted, "a\0b"].map((path) => ({
    name: `the path ${JSON.stringify(path)}`,
    entries: named(path),
  })),
  { name: "too many files", entries: named(...Array.from({ length: limits.files + 1 }, (_, n) => `many/${n}`)) },
  { name: "a bomb", entries: [{ path: "bomb", content: bomb }] },
  ...Object.entries({
    "a bomb that claims to be small": [{ path: "bomb", content: bomb, claims: { size: 10 } }],
    "an understated size": claiming({ size: 8 }),
    "an overstated size": claiming({ size: 10 }),
    "a bad CRC": claiming({ crc: 1 }),
    encryption: claiming({ flags: 1 }),
    "an unknown compression": claiming({ method: 12 }),
    "another local name": claiming({ localPath: "lied" }),
  }).map(([name, entries]) => ({ name, entries, zipOnly: true })),
]

/** One entry lies, header and all, inside the stored data of another, so that only their overlap is wrong. */
const overlapping = (rest: Forged[], how: Style) => {
  const inner = { path: "inner", content: "shared", stored: true }
  const outer = { path: "outer", content: forgeZip([inner], how), stored: true }
  const offset = forgeZip([outer], how).indexOf(outer.content)
  return forgeZip([outer, { ...inner, claims: { offset } }, ...rest], how)
}

const refused = (refusedFor: string, bytes: Uint8Array): ArchiveCase => ({ archive: base64(bytes), refusedFor })

export const hostileArchive: fc.Arbitrary<ArchiveCase> = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.tuple(files, fc.constantFrom(...faults), fc.nat(3), style).map(([files, fault, at, how]) => {
      const entries = [...files.slice(0, at), ...fault.entries, ...files.slice(at)]
      return refused(fault.name, forge(entries, { ...how, tar: how.tar && !fault.zipOnly }))
    }),
  },
  fc.tuple(files, style).map(([files, how]) => refused("overlapping entries", overlapping(files, how))),
  fc.tuple(files, style, fc.nat()).map(([files, how, cut]) => {
    const whole = forge(files, how)
    return refused("truncation", whole.subarray(0, cut % whole.length))
  }),
)

const linkPath = fc
  .array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"))
const linkTarget = fc
  .array(fc.constantFrom("..", "..", ".", "a", "b", "c", "top", "file", ""), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join("/") || "/")

/** Symlinks among few names, so that they meet, chain and loop. */
export const links = fc.uniqueArray(fc.record({ path: linkPath, target: linkTarget }), {
  maxLength: 5,
  comparator: (a, b) => `${a.path}/`.startsWith(`${b.path}/`) || `${b.path}/`.startsWith(`${a.path}/`),
})

export const linkedArchive: fc.Arbitrary<ArchiveCase> = fc.tuple(links, style).map(([links, how]) => {
  const entries = [{ path: "file", content: "x" }, ...links].map((entry) => ({ ...entry, path: `top/${entry.path}` }))
  return { archive: base64(forge(entries, how)) }
})

const edits = fc.array(
  fc.record({
    at: fc.noBias(fc.nat(1 << 20)),
    byte: fc.oneof(fc.constantFrom(0, 1, 0xff, 0x2f, 0x2e, 0x5c, 0x31, 0x32, 0x35), fc.noBias(fc.nat(255))),
    kind: fc.constantFrom("set", "set", "set", "set", "flip", "flip", "run", "insert", "delete"),
  }),
  { minLength: 1, maxLength: 3 },
)
type Edits = typeof edits extends fc.Arbitrary<infer Value> ? Value : never

const mutate = (original: Buffer, list: Edits) =>
  list.reduce((bytes, { at: anywhere, byte, kind }) => {
    const at = anywhere % bytes.length
    const count = kind === "insert" ? 0 : kind === "run" ? 4 : 1
    const value = kind === "flip" ? bytes.readUInt8(at) ^ (1 << (byte % 8)) : byte
    const put = Buffer.alloc(kind === "delete" ? 0 : count || 1, value)
    return Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + count)])
  }, original)

/** The start of a tar header's name, then its mode, size, type and link. Owners and times are never read. */
const usedOffsets = [0, 1, 2, 3, 4, 5, 8, 12, 100, 104, 106, 124, 130, 132, 133, 134, 156, 156, 156, 157]

/** Changes the fields of a tar header and mends its checksums, which would otherwise stop every change at the door. */
const mutateTar = (tar: Buffer, list: Edits) => {
  for (const { at, byte } of list) {
    const start = ((at >> 8) % (tar.length / 512 - 2)) * 512
    const block = tar.subarray(start, start + 512)
    const isHeader = block.toString("latin1", 257, 262) === "ustar"
    // node-tar misreads a field that holds a line break.
    block[isHeader ? (usedOffsets[at % usedOffsets.length] ?? 0) : at % 24] = byte === 0x0a || byte === 0x0d ? 0 : byte
    if (isHeader) withChecksum(block)
  }
  return gzip(tar)
}

export const mutatedTar: fc.Arbitrary<ArchiveCase> = fc
  .tuple(files, style, edits)
  .map(([files, how, list]) => ({ archive: base64(mutateTar(forgeTar(files, how), list)) }))

// Forged once, as forging costs more than reading. ZIP gets more, since a gzip CRC stops nearly any change.
const originals = fc
  .sample(fc.tuple(files, style), { seed: 1, numRuns: 400 })
  .map(([files, how], index) => forge(files, { ...how, tar: index % 16 === 0 }))

export const mutatedArchive: fc.Arbitrary<ArchiveCase> = fc
  .tuple(fc.noBias(fc.constantFrom(...originals)), edits)
  .map(([original, list]) => ({ archive: base64(mutate(original, list)) }))
