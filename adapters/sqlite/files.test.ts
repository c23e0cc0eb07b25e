import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { createInterface } from "node:readline"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { withLibrary } from "../../properties/faults/audit.js"
import { bin, newUser } from "../../properties/support/cli.js"
import { needs, onPath } from "../../properties/support/needs.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { openDatabase } from "./driver/open.js"
import { sizeOf } from "./files.js"

const create = (path, name) => withLibrary(path, (book) => book.create({ text: skillText(name) }))
const namesIn = (path) =>
  withLibrary(path, async (book) => {
    expect((await book.verify()).problems).toEqual([])
    return (await book.list()).map(({ name }) => name).sort()
  })

/** A library with the skill "a", which a running `skillbook mcp` has open. */
const withMcp = async () => {
  const user = newUser()
  const path = join(user.env.SKILLBOOK_HOME, "library.sqlite")
  await create(path, "a")
  const child = spawn(process.execPath, [bin, "mcp"], { env: user.env })
  onTestFinished(() => void child.kill("SIGKILL"))
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  let id = 0
  const request = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`)
    while (true) {
      const answer = JSON.parse((await lines.next()).value)
      if (answer.id === id) return JSON.stringify(answer)
    }
  }
  const clientInfo = { name: "test", version: "1" }
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo })
  const end = (signal?) => {
    if (signal) child.kill(signal)
    else child.stdin.end()
    return once(child, "close")
  }
  const load = () => request("tools/call", { name: "load_skill", arguments: { name: "a", thread: "t" } })
  return { user, path, load, end, child }
}

/** A library whose skill "b" is only in the log of a killed writer. */
const killed = async () => {
  const user = newUser()
  const path = join(user.env.SKILLBOOK_HOME, "library.sqlite")
  await create(path, "a")
  const writer = `
    const { openSkillbook } = await import(${JSON.stringify(new URL("../../dist/lib/index.js", import.meta.url))})
    await (await openSkillbook()).create({ text: ${JSON.stringify(skillText("b"))} })
    process.kill(process.pid, "SIGKILL")`
  await once(spawn(process.execPath, ["--input-type=module", "-e", writer], { env: user.env }), "close")
  expect(sizeOf(`${path}-wal`)).toBeGreaterThan(0)
  return { user, path }
}

describe.skipIf(process.platform === "win32")("a library that a running process has open", () => {
  it.each([
    ["moved aside", (path) => renameSync(path, `${path}.damaged`), undefined],
    ["deleted", (path) => rmSync(path), "SIGKILL"],
  ])("can be %s and restored", async (_, remove, signal) => {
    const { user, path, load, end, child } = await withMcp()
    await user.json(["backup", "--out", "backup"])
    await create(path, "later")
    expect(await load()).not.toContain("moved")
    // Stopped, it cannot move that load from the log into the file.
    child.kill("SIGSTOP")
    // An earlier build leaves no record of whose log it is.
    rmSync(`${path}-owner`)
    remove(path)
    await user.json(["restore-backup", "backup"])
    await create(path, "new")
    child.kill("SIGCONT")
    expect(await load()).toContain("moved, deleted or replaced")
    await end(signal)
    expect(await namesIn(path)).toEqual(["a", "new"])
    if (!signal) expect(await namesIn(`${path}.damaged`)).toEqual(["a", "later"])
  })

  it("can be replaced by another file once writing has paused", async () => {
    const { path, load, end } = await withMcp()
    await load()
    await vi.waitFor(() => expect(sizeOf(`${path}-wal`)).toBe(0), 20_000)
    const other = join(scratch(), "other.sqlite")
    await create(other, "other")
    renameSync(other, path)
    await create(path, "new")
    expect(await load()).toContain("moved, deleted or replaced")
    await end()
    expect(await namesIn(path)).toEqual(["new", "other"])
    expect(readdirSync(dirname(path)).filter((name) => name.startsWith("library"))).toEqual(["library.sqlite"])
  })
})

describe("the log of a killed writer", () => {
  it("is not applied to another file, and is still applied in a copy of the folder", async () => {
    const { path } = await killed()
    const copy = scratch()
    cpSync(dirname(path), copy, { recursive: true })
    expect(await namesIn(join(copy, "library.sqlite"))).toEqual(["a", "b"])

    const other = join(scratch(), "other.sqlite")
    await create(other, "other")
    const before = readFileSync(other)
    renameSync(other, path)
    await expect(namesIn(path)).rejects.toThrow("holds changes to the file that was there before")
    expect(readFileSync(path).equals(before)).toBe(true)
    for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix)
    expect(await namesIn(path)).toEqual(["other"])
  })

  it("is kept when its file was moved without it", async () => {
    const { user, path } = await killed()
    renameSync(path, `${path}.moved`)
    const { stderr } = await user.run(["list"])
    renameSync(/kept in (\S+)\./.exec(stderr)[1], `${path}.moved-wal`)
    expect(await namesIn(`${path}.moved`)).toEqual(["a", "b"])
    expect(await namesIn(path)).toEqual([])
  })
})

describe.runIf(process.platform === "linux" && needs("bwrap", onPath("bwrap")))("a home on a read-only mount", () => {
  const withoutIndexes = (path) => openDatabase(path).exec("DROP TABLE index_rows").close()

  it.each([
    ["has no table of indexes", withoutIndexes, true],
    ["has a killed writer's log", () => {}, false],
    ["has that log without its index", (path) => rmSync(`${path}-shm`), false],
  ])("is read when its library %s", async (_, prepare, everyCommand) => {
    const { user, path } = await killed()
    prepare(path)
    const home = dirname(path)
    const run = (line) =>
      new Promise((resolve) => {
        const args = ["--dev-bind", "/", "/", "--ro-bind", home, home, process.execPath, bin, ...line.split(" ")]
        const child = execFile("bwrap", args, { env: user.env, cwd: user.cwd }, (_, stdout, stderr) =>
          resolve({ line, status: child.exitCode, stdout, stderr }),
        )
      })
    const others = everyCommand ? ["show b", "log", "search b", "export b --out b.zip", "verify"] : []
    for (const line of ["list", "backup --out backup", ...others]) {
      expect(await run(line)).toMatchObject({ line, status: 0, stderr: "" })
    }
    expect(await run("disable b")).toMatchObject({ status: 1, stderr: expect.stringContaining("is read-only") })
    const restored = join(scratch(), "restored.sqlite")
    await user.json(["--store", restored, "restore-backup", "backup"])
    expect(await namesIn(restored)).toEqual(["a", "b"])
  })
})

it.each(["mysql://me:hunter2@db/skills", "http:/example.test", "sqlite:foo"])(
  "makes no file for the store %s",
  async (store) => {
    const user = newUser()
    for (const command of [["list"], ["add", ".", "--list"], ["mcp"], ["serve", "--port", "0"], ["doctor"]]) {
      const { status, stderr } = await user.run(["--store", store, ...command])
      expect([status, stderr.includes("hunter2")]).toEqual([2, false])
    }
    await expect(namesIn(store)).rejects.toMatchObject({ code: "usage" })
    expect([readdirSync(user.cwd), existsSync(user.env.SKILLBOOK_HOME)]).toEqual([[], false])
  },
)
