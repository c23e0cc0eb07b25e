import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { readArchive } from "../files/archive/read.js"
import { bytesOf } from "../kernel/text.js"
import { openUpload } from "./open-bytes.js"
import { recording } from "./partial-upload.js"

const file = (path, more = {}) => ({ path, size: 2, executable: false, read: Effect.succeed(bytesOf("ab")), ...more })
const folder = {
  name: "repo",
  files: [file(".env"), file("a/SKILL.md", { linked: true }), file("a/run", { executable: true })],
  unsafe: [{ path: "b/out", reason: "is a symlink that leaves the source" }],
}
const listed = ({ files, ...rest }) => ({ ...rest, files: files.map(({ read, ...entry }) => entry) })

const uploaded = async () => {
  const { tree, upload } = recording(folder)
  await Effect.runPromise(Effect.all(tree.files.slice(1).map(({ read }) => read)))
  return upload()
}

it("carries every entry, and the bytes of only those that were read", async () => {
  const upload = await uploaded()
  const archive = await Effect.runPromise(readArchive("sent", upload.bytes))
  expect(archive.files.map(({ path }) => path)).toEqual(["a/SKILL.md", "a/run"])
  const { tree } = await Effect.runPromise(openUpload(upload))
  expect(listed(tree)).toEqual(listed(folder))
  expect(await Effect.runPromise(tree.files[2].read)).toEqual(bytesOf("ab"))
  expect(await Effect.runPromise(Effect.flip(tree.files[0].read))).toMatchObject({ code: "invalid-source" })
})

it("believes neither the paths nor the sizes of a listing", async () => {
  const upload = await uploaded()
  const open = (...files) => openUpload({ ...upload, listing: { files, unsafe: [] } })
  for (const path of ["../out", "/etc/out"]) {
    expect(await Effect.runPromise(Effect.flip(open(file(path))))).toMatchObject({ code: "unsafe-path" })
  }
  const { tree } = await Effect.runPromise(open(file("a/run", { size: 0 }), file("twice"), file("twice")))
  expect(tree).toMatchObject({ files: [{ path: "a/run", size: 2 }], unsafe: [{ path: "twice" }] })
})
