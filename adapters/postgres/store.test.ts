import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { connect, createServer } from "node:net"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { blob, commit, contents, count, digest, event } from "../../properties/contract/kit.js"
import { withLibrary } from "../../properties/faults/audit.js"
import { freePort } from "../../properties/support/free-port.js"
import { needs, postgresUrl } from "../../properties/support/needs.js"
import { ownPostgres, pgCtl } from "../../properties/support/own-postgres.js"
import { scratchPostgres, sql } from "../../properties/support/postgres.js"
import { skillText } from "../../properties/support/scratch.js"
import { failureWith, withStore } from "../../properties/support/with-store.js"
import { nameOf } from "./failure.js"
import { postgresStore } from "./store.js"

const first = commit("first", { events: [event("a", 1)], blobs: [blob(1)] })

/** Stands between client and server, and hangs up in place of the first answer to a commit. */
const loseFirstAnswer = async (url: string) => {
  const target = new URL(url)
  const proxy = { url: "", lost: 0 }
  const server = createServer((client) => {
    const upstream = connect(Number(target.port), target.hostname)
    client.pipe(upstream)
    upstream.on("data", (answer) => {
      if (proxy.lost > 0 || !answer.includes("reached")) return client.write(answer)
      proxy.lost++
      client.destroy()
      upstream.end()
    })
    upstream.on("end", () => client.end())
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close())
  proxy.url = Object.assign(new URL(url), { host: `127.0.0.1:${server.address().port}` }).href
  return proxy
}

describe.runIf(needs("SKILLBOOK_TEST_POSTGRES", postgresUrl))("the Postgres store", () => {
  it("lets several servers start on an empty database at once", async () => {
    const layer = postgresStore(await scratchPostgres())
    const positions = await Promise.all(
      count(5).map((n) => withStore(layer, (store) => store.commit(commit(`${n}`, { events: [event(`s${n}`, 1)] })))),
    )
    expect(positions.sort()).toEqual(count(5))
  })

  it("commits once when the answer to a commit is lost", async () => {
    const proxy = await loseFirstAnswer(await scratchPostgres())
    expect(await withStore(postgresStore(proxy.url), (store) => store.commit(first))).toBe(1)
    expect(proxy.lost).toBe(1)
    expect((await withStore(postgresStore(proxy.url), contents)).events).toHaveLength(1)
  })

  it("says when the disk is full, and keeps nothing of that commit", async () => {
    const url = await scratchPostgres()
    const before = await withStore(postgresStore(url), contents)
    await sql(
      url,
      `CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
       CREATE TRIGGER fill BEFORE UPDATE ON skillbook_library EXECUTE FUNCTION fill()`,
    )
    expect((await failureWith(postgresStore(url), (store) => store.commit(first))).code).toBe("store-full")
    expect(await withStore(postgresStore(url), contents)).toEqual(before)
  })

  it("rewrites the table of blobs after erasing one", async () => {
    const url = await scratchPostgres()
    const size = async () => Number((await sql(url, "SELECT pg_relation_size('skillbook_blobs') AS n")).rows[0].n)
    await withStore(postgresStore(url), (store) => store.commit(first))
    const file = async () => (await sql(url, "SELECT pg_relation_filenode('skillbook_blobs') AS n")).rows[0].n
    const before = await file()
    await withStore(postgresStore(url), (store) => store.commit(commit("2", { erase: [digest(1)] })))
    expect(await file()).not.toBe(before)
    expect(await size()).toBe(0)
  })

  it.each([
    ["has no table of indexes", "DROP TABLE skillbook_index_rows; DROP FUNCTION skillbook_commit_indexed"],
    ["has one that the role was not granted", "REVOKE ALL ON skillbook_index_rows FROM ROLE"],
  ])("serves a role that may not create tables, from a library that %s", async (_, change) => {
    const url = await scratchPostgres()
    const role = `role_${randomUUID().slice(0, 8)}`
    await withLibrary(url, (book) => book.create({ text: skillText("old") }))
    const { schema } = (await sql(url, "SELECT current_schema() AS schema")).rows[0]
    await sql(
      url,
      `CREATE ROLE ${role}; GRANT USAGE ON SCHEMA ${schema} TO ${role};
       GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role}; ${change.replace("ROLE", role)}`,
    )
    onTestFinished(() => sql(url, `DROP OWNED BY ${role}; DROP ROLE ${role}`))
    const limited = new URL(url)
    limited.searchParams.set("options", `-csearch_path=${schema} -crole=${role}`)
    await withLibrary(limited.href, (book) => book.create({ text: skillText("new") }))
    for (const store of [limited.href, url]) {
      await withLibrary(store, async (book) => {
        expect((await book.show({ name: "new" })).name).toBe("new")
        expect((await book.verify()).ok).toBe(true)
      })
    }
  })

  it("refuses a newer layout", async () => {
    const url = await scratchPostgres()
    await withStore(postgresStore(url), contents)
    await sql(url, "UPDATE skillbook_library SET layout = 2")
    expect((await failureWith(postgresStore(url), contents)).code).toBe("newer-data")
  })
})

describe("a Postgres store's errors", () => {
  it("name a server that is not there, without the password", async () => {
    const host = `127.0.0.1:${await freePort()}`
    const { message } = await failureWith(postgresStore(`postgres://me:hunter2@${host}/skills`), contents)
    expect(message).toContain(`postgres://${host}/skills`)
    expect(message).not.toContain("hunter2")
  })

  it.each([
    "me:hunter2@db/x",
    "db/x?password=hunter2",
    "me:12/hunter2@db/x",
    "me:hunter2#1@db/x",
    "me:a@hunter2/b@db/x",
  ])("keep the password of postgres://%s to themselves", (rest) =>
    expect(nameOf(`postgres://${rest}`)).not.toContain("hunter2"),
  )
})

it.runIf(needs("pg_ctl", pgCtl))("loses and repeats no commit when Postgres crashes", async () => {
  const server = await ownPostgres()
  onTestFinished(server.stop)
  const append = (store, stream) =>
    Effect.forEach(count(50), (n) =>
      Effect.tap(store.commit(commit(`${stream} ${n}`, { events: [event(stream, n)] })), () =>
        stream === "s1" && n === 10 ? Effect.promise(server.crash) : Effect.sleep("5 millis"),
      ),
    )
  const answers = await withStore(postgresStore(server.url), (store) =>
    Effect.forEach(count(4), (n) => append(store, `s${n}`), { concurrency: 4 }),
  )
  expect(answers.flat().sort((a, b) => a - b)).toEqual(count(200))
  expect((await withStore(postgresStore(server.url), contents)).events).toHaveLength(200)
})
