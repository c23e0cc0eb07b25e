import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { missOf, parseRequirement, versionIn } from "./requirement.js"

const miss = (text: string, probe) => missOf(Either.getOrThrow(parseRequirement(text)), probe)

it("says what is needed and what was found", () => {
  expect(miss("ffmpeg>=6.1", { found: true, version: "4.4.2" })).toBe("needs ffmpeg >=6.1, found 4.4.2")
  expect(miss("tool@^1.2", { found: true, version: "1.9.0" })).toBeUndefined()
  expect(miss("g++ >=12 <14", { found: true, version: "14.0.0" })).toBe("needs g++ >=12 <14, found 14.0.0")
  expect(miss("tool", { found: true })).toBeUndefined()
  expect(miss("tool", { found: false })).toBe("needs tool, found none on PATH")
  expect(miss("tool>=1", { found: true })).toMatch(/gave no version/)
})

it.each(["./tool", "bin\\tool", "@scope/package", "tool;id", "-rf", "", "tool@"])("refuses %j", (text) => {
  expect(Either.isLeft(parseRequirement(text))).toBe(true)
})

it.each([
  ["Python 3.11.2", "3.11.2"],
  ["v20.20.2", "20.20.2"],
  ["ffmpeg version n6.1 Copyright (c) 2000-2023", "6.1.0"],
  ["x264 0.164.3095 baee400", "0.164.3095"],
  ["go version go1.22.1 linux/amd64", "1.22.1"],
  ["Docker version 19.03.8, build afacb8b", "19.3.8"],
  ["less 590 (GNU regular expressions)", "590.0.0"],
  ["no such option", undefined],
])("finds the version in %j", (output, version) => expect(versionIn(output)).toBe(version))
