import assert from "node:assert/strict"
import { posix, win32 } from "node:path"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readArchive } from "../../core/files/archive/read.js"
import { unsafeIn, unsafeReasons } from "../../core/files/tree/tree.js"
import { Refused } from "../../core/kernel/errors.js"
import type { Target } from "../fuzz/target.js"
import {
  type ArchiveCase,
  hostileArchive,
  limits,
  linkedArchive,
  mutatedArchive,
  mutatedTar,
  validArchive,
} from "./generate.js"
import { readWithPeer } from "./peers.js"

const unpack = (bytes: Uint8Array) =>
  Effect.flatMap(readArchive("fuzz", bytes, limits), (tree) =>
    Effect.forEach(tree.files, (file) => Effect.map(Effect.orDie(file.read), (bytes) => ({ ...file, bytes }))).pipe(
      Effect.map((files) => ({ ...tree, files })),
    ),
  )
type Unpacked = Effect.Effect.Success<ReturnType<typeof unpack>>

const assertContained = (tree: Unpacked) => {
  const { files } = tree
  for (const { path, size, bytes } of files) {
    assert.equal(posix.resolve("/root", path), `/root/${path}`)
    assert.equal(win32.join("C:\\root", path), `C:\\root\\${path.replaceAll("/", "\\")}`)
    assert.ok(!path.includes("\0"))
    assert.equal(bytes.length, size)
  }
  assert.ok(new Set(files.map(({ path }) => path.normalize().toLowerCase())).size === files.length || unsafeIn(tree))
  assert.ok(files.filter(({ linked }) => !linked).length <= limits.files)
  assert.ok(files.reduce((sum, { bytes }) => sum + bytes.length, 0) <= limits.unpackedBytes)
}

/** Flaws in a stream that zlib rejects and fflate reads past. The output has passed its CRC either way. */
const onlyZlibRejects =
  /^(invalid (.+ set|.+ code|code --|stored block lengths|bit length repeat)|too many length|unknown header flags|header crc)/

/** Whatever is accepted, an independent reader accepts too, and finds the same files with the same bytes. */
const assertPeerAgrees = async (archive: Buffer, tree: Unpacked) => {
  // Readers guess differently at names that are not UTF-8.
  if ([tree.name, ...tree.unsafe.map(({ path }) => path)].some((name) => name.includes("\ufffd"))) return
  // They also differ on which entry of a repeated path wins. Here none does.
  if (tree.unsafe.some(({ reason }) => reason === unsafeReasons.repeated)) return
  const entries = await readWithPeer(archive).catch((error) => {
    if (!onlyZlibRejects.test(error.message)) throw error
  })
  if (!entries) return
  const theirs = new Map(
    entries
      .filter(({ name, regular }) => regular && !/[/\\]$|__MACOSX|\.DS_Store/.test(name))
      .map(({ name, content }) => [posix.normalize(name.replaceAll("\\", "/")), content]),
  )
  const ours = tree.files.filter((file) => !file.linked)
  const top = ours.every(({ path }) => theirs.has(`${tree.name}/${path}`)) ? `${tree.name}/` : ""
  assert.deepEqual(new Map(ours.map(({ path, bytes }) => [top + path, Buffer.from(bytes)])), theirs)
}

const check = async ({ archive, gives, refusedFor }: ArchiveCase) => {
  const bytes = Buffer.from(archive, "base64")
  // A defect, unlike a refusal, is thrown from here.
  const result = Effect.runSync(Effect.either(unpack(bytes)))
  if (Either.isLeft(result)) {
    assert.ok(result.left instanceof Refused)
    assert.ok(!gives, `A valid archive was refused: ${result.left.message}`)
    return false
  }
  assert.ok(!refusedFor, `An archive with ${refusedFor} was accepted`)
  assertContained(result.right)
  const found = result.right.files.map(({ path, bytes, executable }) => ({
    path,
    content: Buffer.from(bytes).toString("base64"),
    executable,
  }))
  if (gives) assert.deepEqual(found, gives)
  await assertPeerAgrees(bytes, result.right)
  return true
}

export const archiveTargets: Target<ArchiveCase>[] = [
  { name: "archive-valid", input: validArchive, check },
  { name: "archive-hostile", input: hostileArchive, check, weight: 2 },
  { name: "archive-links", input: linkedArchive, check },
  { name: "archive-mutated-tar", input: mutatedTar, check },
  { name: "archive-mutated", input: mutatedArchive, check, weight: 45 },
]
