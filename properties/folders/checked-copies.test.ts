import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterEach, describe, expect, it, vi } from "vitest"
import { newComputer } from "../../adapters/agent-folders/computer.fixture.js"
import { replaceIn, write } from "../support/folders.js"
import { scratch, skillText } from "../support/scratch.js"

const opened = vi.hoisted(() => [])

vi.mock("node:fs", async (original) => {
  const fs = await original()
  const noting =
    (name) =>
    (path, ...rest) => {
      opened.push(String(path))
      return fs[name](path, ...rest)
    }
  return { ...fs, readFileSync: noting("readFileSync"), openSync: noting("openSync") }
})

afterEach(() => vi.useRealTimers())

describe.each([true, false])("status, with global %s", (global) => {
  /** Linked, and checked once its files are too old to change unnoticed. */
  const checkedComputer = async (wait = 10_000) => {
    const computer = newComputer()
    const source = scratch({ "notes/SKILL.md": skillText("notes", "one"), "notes/refs/a.md": "two" })
    await computer.must("addTo", { source, agents: ["claude-code"], global })
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + wait })
    const folder = join(global ? computer.home : computer.project, ".claude/skills/notes")
    const status = async () => {
      opened.length = 0
      const { copies } = await computer.must("status", { global })
      return { copies, read: opened.filter((path) => path.startsWith(folder)).length }
    }
    return { ...computer, folder, status, first: await status() }
  }

  it("reads no file again whose size and times are unchanged", async () => {
    const { first, status } = await checkedComputer()
    expect(first).toMatchObject({ copies: [{ name: "notes", state: "ok" }], read: 2 })
    expect(await status()).toEqual({ copies: first.copies, read: 0 })
  })

  it("does not trust the times of a file that was just written", async () => {
    const { status } = await checkedComputer(-10_000)
    expect((await status()).read).toBe(2)
  })

  it.each(
    Object.entries({
      "an edit of the same size whose time is set back": (folder) => {
        const { atime, mtime } = statSync(join(folder, "refs/a.md"))
        replaceIn(folder, "refs/a.md", "two", "TWO")
        utimesSync(join(folder, "refs/a.md"), atime, mtime)
      },
      "a new file": (folder) => write(folder, "refs/b.md", "three"),
      "a deleted file": (folder) => rmSync(join(folder, "refs/a.md")),
      "a renamed folder": (folder) => renameSync(join(folder, "refs"), join(folder, "notes")),
      "a deleted skill": (folder) => rmSync(folder, { recursive: true }),
      "a touched file": (folder) => chmodSync(join(folder, "SKILL.md"), 0o644),
    }),
  )("says of %s what it says without its record", async (what, change) => {
    const { home, folder, status } = await checkedComputer()
    change(folder)
    const { copies } = await status()
    expect(copies[0].state === "ok").toBe(what === "a touched file")
    rmSync(join(home, ".skillbook/folders/checked"), { recursive: true })
    expect((await status()).copies).toEqual(copies)
  })

  it("sees that the skill was switched off", async () => {
    const { must, status } = await checkedComputer()
    await must("disable", { name: "notes" })
    expect((await status()).copies).toMatchObject([{ state: global ? "disabled" : "still-pinned" }])
  })

  it("reads the files when its record is damaged", async () => {
    const { home, first, status } = await checkedComputer()
    const records = join(home, ".skillbook/folders/checked")
    for (const name of readdirSync(records)) {
      writeFileSync(join(records, name), readFileSync(join(records, name)).subarray(0, 40))
    }
    expect(await status()).toEqual(first)
  })
})
