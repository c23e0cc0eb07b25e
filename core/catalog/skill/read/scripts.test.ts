import { expect, it } from "vitest"
import { isScript } from "./scripts.js"

it.each([
  ["run.PY", false, "", true],
  ["run.bat. ", false, "", true],
  ["notes.txt", false, "#!/bin/sh", true],
  ["tool", false, "\ufeff#!/bin/sh", true],
  ["tool", true, "", true],
  ["tool", false, "", false],
  ["lib.rs", false, "#![no_std]", false],
  ["data.json", true, "{}", false],
  ["logo.png", true, "", false],
  ["LICENSE", true, "MIT", false],
])("%s, executable %s, starting %j: %s", (path, executable, text, expected) => {
  expect(isScript({ path, executable, bytes: Buffer.from(text) })).toBe(expected)
})
