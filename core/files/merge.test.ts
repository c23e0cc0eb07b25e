import { expect, it } from "vitest"
import { filesOf, textsOf } from "./files.fixture.js"
import { commonLines, mergeFiles } from "./merge.js"

const merge = (base, mine, theirs, prefer?) => {
  const { files, conflicts } = mergeFiles({ base: filesOf(base), mine: filesOf(mine), theirs: filesOf(theirs) }, prefer)
  return { files: textsOf(files), conflicts }
}

it("joins edits to different lines", () =>
  expect(merge({ a: "1\n2\n3\n" }, { a: "mine\n2\n3\n" }, { a: "1\n2\ntheirs\n" })).toEqual({
    files: { a: "mine\n2\ntheirs\n" },
    conflicts: [],
  }))

it("takes each side's added and removed files", () =>
  expect(merge({ a: "a", b: "b" }, { b: "b", mine: "m" }, { a: "a", theirs: "t" })).toEqual({
    files: { mine: "m", theirs: "t" },
    conflicts: [],
  }))

it("keeps a checkout's line endings without taking them for edits", () =>
  expect(merge({ a: "1\n2\n3\n" }, { a: "mine\r\n2\r\n3\r\n" }, { a: "1\n2\ntheirs\n" })).toEqual({
    files: { a: "mine\r\n2\r\ntheirs\r\n" },
    conflicts: [],
  }))

it("gives both sides of a conflict, and settles only that part", () => {
  const sides = [{ a: "1\n2\n3\n4\n5\n" }, { a: "top\n2\nmine\n4\n5\n" }, { a: "1\n2\ntheirs\n4\nend\n" }]
  expect(merge(...sides).conflicts).toMatchObject([{ path: "a", line: 3, base: "3", mine: "mine", theirs: "theirs" }])
  expect(merge(...sides, "mine").files.a).toBe("top\n2\nmine\n4\nend\n")
  expect(merge(...sides, "theirs").files.a).toBe("top\n2\ntheirs\n4\nend\n")
})

it("does not drop an edited file that upstream removed", () =>
  expect(merge({ a: "1" }, { a: "2" }, {})).toEqual({
    files: { a: "2" },
    conflicts: [{ path: "a", base: "1", mine: "2", theirs: "(no file)", marked: expect.any(String) }],
  }))

it("marks a file's conflicts, and takes the text that it was edited to", () => {
  const sides = [{ a: "1\n2\n3\n" }, { a: "top\r\n2\r\n3\r\nmore\r\n" }, { a: "1\n2\nnew\n" }]
  const [{ marked }] = merge(...sides).conflicts
  expect(marked).toBe("top\n2\n<<<<<<< mine\n3\nmore\n||||||| base\n3\n=======\nnew\n>>>>>>> theirs\n")
  expect(merge(...sides, new Map([[marked, "both\n"]]))).toEqual({ files: { a: "both\r\n" }, conflicts: [] })
  expect(merge(...sides, new Map([["another file", "both\n"]])).conflicts).toHaveLength(1)
})

it("removes a file that one side removed, once it is edited to nothing", () => {
  const sides = [{ a: "1" }, { a: "2" }, {}]
  expect(merge(...sides, new Map([[merge(...sides).conflicts[0].marked, "\n"]]))).toEqual({ files: {}, conflicts: [] })
})

it("takes the shared lines for a base that is unknown, so that no side's line is dropped", () => {
  const [mine, theirs] = [{ a: "1\n2\n3\nmine\n", b: "b" }, { a: "theirs\n1\n2\n3\n" }]
  const base = textsOf(commonLines(filesOf(mine), filesOf(theirs)))
  expect(merge(base, mine, theirs)).toEqual({ files: { a: "theirs\n1\n2\n3\nmine\n", b: "b" }, conflicts: [] })
})

it("does not merge binary files by line", () => {
  const version = (first, last) => ({ a: Uint8Array.of(first, 10, 0, 10, last) })
  expect(merge(version(1, 1), version(2, 1), version(1, 2)).conflicts).toHaveLength(1)
})

it("takes a new execute bit along with an edit", () => {
  const theirs = filesOf({ a: "1" }).map((file) => ({ ...file, executable: true }))
  const { files } = mergeFiles({ base: filesOf({ a: "1" }), mine: filesOf({ a: "2" }), theirs })
  expect(files).toEqual([{ ...filesOf({ a: "2" })[0], executable: true }])
})
