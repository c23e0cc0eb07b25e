import { readFileSync, renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterEach, expect, it, vi } from "vitest"
import { scratch } from "../../properties/support/scratch.js"
import { rename } from "./rename.js"

vi.mock("node:fs", async (original) => {
  const fs = await original()
  return { ...fs, renameSync: vi.fn(fs.renameSync) }
})
afterEach(() => vi.unstubAllGlobals())

/** Two files, on a system that refuses the next rename. */
const refusedOnce = (platform, meanwhile = (_to) => {}) => {
  const [from, to] = ["new", "old"].map((name) => {
    const path = join(scratch(), name)
    writeFileSync(path, name)
    return path
  })
  vi.stubGlobal("process", { ...process, platform })
  renameSync.mockImplementationOnce(() => {
    meanwhile(to)
    throw Object.assign(new Error("refused"), { code: "EPERM" })
  })
  return { from, to }
}

it("tries again when Windows refuses for a moment", () => {
  const { from, to } = refusedOnce("win32")
  rename(from, to)
  expect(readFileSync(to, "utf8")).toBe("new")
})

it("leaves a file that was saved during the wait", () => {
  const { from, to } = refusedOnce("win32", (path) => writeFileSync(path, "saved"))
  expect(() => rename(from, to, () => expect(readFileSync(to, "utf8")).toBe("old"))).toThrow("saved")
  expect(readFileSync(to, "utf8")).toBe("saved")
})

it("fails at once on other systems", () => {
  const { from, to } = refusedOnce("linux")
  expect(() => rename(from, to)).toThrow("refused")
})
