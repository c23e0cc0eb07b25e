import * as Effect from "effect/Effect"
import pg from "pg"
import { count } from "../contract/kit.js"
import { newUser } from "../support/cli.js"
import { ownPostgres, pgCtl } from "../support/own-postgres.js"
import { skillText } from "../support/scratch.js"
import { startServer } from "../support/server.js"
import type { Benchmark } from "./benchmark.js"
import { ms } from "./measure.js"
import { skillsFolder } from "./skills-folder.js"

const FOLLOWERS = 1000
const SKILLS = 200
const AT_ONCE = 32
const work = `1,000 followers of ${SKILLS} skills, on two servers and Postgres`
const target = "One request and one read each, beside the token's; under 1 kB"

/** Makes the requests that a follower's refresh makes, and keeps only digests. Each refresh asks the other server. */
const newFollower = (n: number, clients) => {
  const [follower, has] = [`follower-${n}`, new Set<string>()]
  const traffic = { requests: 0, bytes: 0 }
  let [turn, known] = [n, undefined]
  const call = async (operation: string, input: unknown) => {
    const answer = await clients[turn % 2].call(operation, input)
    traffic.requests++
    traffic.bytes += JSON.stringify(answer).length
    return answer
  }
  const lacking = (entries) => entries.map(({ digest }) => digest).filter((digest) => !has.has(digest))
  /** The first download is not what is measured, so a follower starts with the files. */
  return async ({ download = true } = {}) => {
    Object.assign(traffic, { requests: 0, bytes: 0 })
    turn++
    if ((await call("teamHead", { follower })).head === known) return traffic
    const { head, snapshot } = await call("teamSnapshot", {})
    const lists = lacking(snapshot.skills)
    if (download) {
      const files = lacking((await call("teamContent", { lists })).flatMap((list) => JSON.parse(atob(list))))
      await call("teamContent", { lists, files })
    }
    for (const digest of lists) has.add(digest)
    const held = snapshot.skills.map(({ name, digest, enabled }) => ({ name, digest, enabled }))
    await call("teamReport", { follower, computer: follower, held })
    known = head
    return traffic
  }
}

const atOnce = <A, B>(all: ReadonlyArray<A>, each: (one: A) => Promise<B>, concurrency = AT_ONCE) =>
  Effect.runPromise(Effect.forEach(all, (one) => Effect.promise(() => each(one)), { concurrency }))

const sql = async (url: string, text: string) => {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(text).finally(() => client.end())).rows
}

/** What it costs for every follower to do something: the time for all, and the rest for each. */
const wave = async (url: string, followers, each, concurrency = AT_ONCE) => {
  await sql(url, "SELECT pg_stat_statements_reset()")
  const start = performance.now()
  const traffic = await atOnce(followers, each, concurrency)
  const time = performance.now() - start
  const [{ statements, rows }] = await sql(
    url,
    "SELECT sum(calls) AS statements, sum(rows) AS rows FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat%'",
  )
  const mean = (key: string) => traffic.reduce((sum, one) => sum + one[key], 0) / FOLLOWERS
  const [requests, bytes] = [mean("requests"), mean("bytes")]
  const text = `${ms(time)} for all; for each, requests: ${requests}, bytes: ${bytes.toFixed(0)}, SQL statements: ${(statements / FOLLOWERS).toFixed(2)}, rows: ${(rows / FOLLOWERS).toFixed(1)}`
  return { requests, bytes, statements: statements / FOLLOWERS, text }
}

const benchmark: Benchmark = async () => {
  if (!pgCtl) return [{ work, measured: "needs pg_ctl", target, met: null }]
  const postgres = await ownPostgres()
  const servers = []
  try {
    await sql(postgres.url, "ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
    await postgres.crash()
    await sql(postgres.url, "CREATE EXTENSION pg_stat_statements")
    const lead = newUser({ SKILLBOOK_STORE: postgres.url })
    await lead.json(["add", skillsFolder(SKILLS), "--all", "-y"])
    const { token } = await lead.json(["token", "create", "lead", "--scope", "admin"])
    for (const _ of count(2)) servers.push(await startServer(lead.env, "--log-level", "off"))
    const admin = servers[0].as(token)
    const clients = []
    for (const n of count(FOLLOWERS)) {
      const { token } = await admin.call("createToken", { name: `person-${n}`, scopes: ["read"] })
      clients.push(servers.map((server) => server.as(token)))
    }
    const followers = clients.map((pair, n) => newFollower(n, pair))
    await atOnce(followers, (refresh) => refresh({ download: false }))
    await atOnce(followers, (refresh) => refresh())

    // A server merges reads that come together, so they are counted one follower at a time.
    const whoami = async ([client]) => (await client.request("/api/v1/whoami")).json()
    const signIn = await wave(postgres.url, clients, whoami, 1)
    const alone = await wave(postgres.url, followers, (refresh) => refresh(), 1)
    const idle = await wave(postgres.url, followers, (refresh) => refresh())
    const [{ name }] = await admin.call("list")
    const { digest } = await admin.call("edit", { name, text: skillText(name, "Newer steps.") })
    const edited = await wave(postgres.url, followers, (refresh) => refresh())
    const start = performance.now()
    const current = (await admin.call("where", { name })).followers.filter((one) => one.digest === digest).length
    const whereTime = performance.now() - start
    return [
      {
        work: `${work}: nothing new`,
        measured: `${idle.text}. One at a time, each cost ${alone.statements.toFixed(2)} statements, ${signIn.statements.toFixed(2)} of them for its token`,
        target,
        met: idle.requests === 1 && Math.round(alone.statements - signIn.statements) <= 1 && idle.bytes < 1000,
      },
      {
        work: `${work}: one edit`,
        measured: `${edited.text}. Then where found ${current} with the new version, in ${ms(whereTime)}`,
        target: "All have it",
        met: current === FOLLOWERS,
      },
    ]
  } finally {
    await Promise.all(servers.map((server) => server.stop()))
    await postgres.stop()
  }
}

export default benchmark
