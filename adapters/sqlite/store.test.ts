import { execFile } from "node:child_process"
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { blob, commit, contents, count, digest, event } from "../../properties/contract/kit.js"
import { scratch } from "../../properties/support/scratch.js"
import { failureWith, withStore } from "../../properties/support/with-store.js"
import { openDatabase } from "./driver/open.js"
import { failureOf } from "./failure.js"
import { sqliteStore } from "./store.js"

const newPath = () => join(scratch(), "library.db")

const filled = async () => {
  const path = newPath()
  await withStore(sqliteStore(path), (store) =>
    store.commit(commit("1", { events: count(500).map((n) => event("a", n)) })),
  )
  return path
}

describe("the SQLite store", () => {
  it.skipIf(process.platform === "win32")("makes its folder and file for their owner alone", async () => {
    const folder = join(scratch(), "new", "home")
    await withStore(sqliteStore(join(folder, "library.db")), contents)
    expect(statSync(folder).mode & 0o777).toBe(0o700)
    expect(statSync(join(folder, "library.db")).mode & 0o777).toBe(0o600)
  })

  it("leaves no copy of an erased blob in its files, while they are open elsewhere too", async () => {
    const folder = scratch()
    const layer = sqliteStore(join(folder, "library.db"))
    const holdsSecret = () => readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes("s3cret"))
    const secrets = [blob(1, Buffer.from("s3cret")), blob(2, Buffer.from("s3cret".repeat(9000)))]
    await withStore(layer, () =>
      Effect.promise(async () => {
        await withStore(layer, (store) => store.commit(commit("1", { blobs: secrets })))
        await withStore(layer, (store) => store.commit(commit("2", { blobs: count(900).map((n) => blob(n + 2)) })))
        expect(holdsSecret()).toBe(true)
        await withStore(layer, (store) => store.commit(commit("3", { erase: [digest(1), digest(2)] })))
        expect(holdsSecret()).toBe(false)
      }),
    )
  })

  it("waits for another writer without holding up its own process", async () => {
    const path = await filled()
    const other = openDatabase(path).exec("BEGIN IMMEDIATE")
    setTimeout(() => other.exec("COMMIT").close(), 200)
    expect(await withStore(sqliteStore(path), (store) => store.commit(commit("2", { events: [event("b", 1)] })))).toBe(
      501,
    )
  })

  it("lets eight processes make one new file and write to it at once", async () => {
    const path = join(scratch(), "new", "library.db")
    const writer = new URL("./writer.fixture.ts", import.meta.url)
    const startAt = Date.now() + 3000
    await Promise.all(
      count(8).map((n) =>
        promisify(execFile)(process.execPath, [
          "--import",
          "tsx",
          "-e",
          `import("${writer}")`,
          path,
          `s${n}`,
          `${startAt}`,
        ]),
      ),
    )
    const { events } = await withStore(sqliteStore(path), contents)
    expect(events.map(({ position }) => position)).toEqual(count(8 * 20))
  })

  it.each([
    ["text", (path) => writeFileSync(path, "My shopping list\n".repeat(20))],
    ["another program's database", (path) => openDatabase(path).exec("CREATE TABLE notes (text)").close()],
  ])("refuses %s and leaves it as it was", async (_, write) => {
    const path = newPath()
    write(path)
    const before = readFileSync(path)
    const failure = await failureWith(sqliteStore(path), contents)
    expect(failure).toMatchObject({ code: "damaged", message: expect.stringContaining(`${path} is not a Skillbook`) })
    expect(readFileSync(path).equals(before)).toBe(true)
  })

  it.each([
    ["overwritten", (bytes) => bytes.fill(7, 8192)],
    ["cut short", (bytes) => bytes.subarray(0, 20_000)],
  ])("names a file that was %s", async (_, damage) => {
    const path = await filled()
    writeFileSync(path, damage(readFileSync(path)))
    expect(await failureWith(sqliteStore(path), contents)).toMatchObject({
      code: "damaged",
      message: expect.stringContaining(`${path} is damaged`),
    })
  })

  it("refuses a newer layout", async () => {
    const path = await filled()
    openDatabase(path).exec("PRAGMA user_version = 2").close()
    expect((await failureWith(sqliteStore(path), contents)).code).toBe("newer-data")
  })

  it("says what to check when the path is a folder", async () => {
    expect((await failureWith(sqliteStore(scratch()), contents)).message).toContain("Check that it is a file")
  })

  it("knows SQLite's error for a full disk", () => {
    const db = openDatabase(newPath()).exec("CREATE TABLE t (bytes); PRAGMA max_page_count = 3")
    const failure = Effect.try({
      try: () => db.exec("INSERT INTO t VALUES (zeroblob(100000))"),
      catch: (cause) => failureOf("library.db", cause),
    })
    expect(Effect.runSync(Effect.flip(failure)).code).toBe("store-full")
    db.close()
  })
})
