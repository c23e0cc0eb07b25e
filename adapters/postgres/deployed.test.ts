import { execFileSync, spawnSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest"
import { storeContract } from "../../properties/contract/index.js"
import { newUser } from "../../properties/support/cli.js"
import { needs, onPath } from "../../properties/support/needs.js"
import { ownPgBouncer, ownPostgres, pgBouncer, pgCtl } from "../../properties/support/own-postgres.js"
import { sql } from "../../properties/support/postgres.js"
import { scratch, skillText } from "../../properties/support/scratch.js"
import { connect } from "./connection.js"
import { postgresStore } from "./store.js"

const ready = [
  needs("pg_ctl", pgCtl),
  needs("psql", onPath("psql")),
  needs("PgBouncer", pgBouncer),
  needs("openssl", onPath("openssl")),
].every(Boolean)

const keys = scratch()
const inKeys = (name) => join(keys, name)
const certify = (name, subject, ...more) =>
  execFileSync(
    "openssl",
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key -out ${name}.crt -subj /CN=${subject}`
      .split(" ")
      .concat(more),
    { cwd: keys, stdio: "pipe" },
  )

const rules = `local all all trust
hostssl all secure 127.0.0.1/32 trust
hostnossl all plain 127.0.0.1/32 trust
hostssl all holder 127.0.0.1/32 cert
host all guarded 127.0.0.1/32 scram-sha-256
host all postgres 127.0.0.1/32 trust
`

describe.runIf(ready)("Postgres as it is deployed", () => {
  let server: Awaited<ReturnType<typeof ownPostgres>>
  let withoutTls: typeof server
  let pooler: Awaited<ReturnType<typeof ownPgBouncer>>
  beforeAll(async () => {
    const signed = ["-CA", "ca.crt", "-CAkey", "ca.key"]
    certify("ca", "authority")
    certify("other", "another")
    certify("server", "db", ...signed, "-addext", "subjectAltName=DNS:localhost")
    certify("holder", "holder", ...signed)
    const files = Object.fromEntries(
      ["ca.crt", "server.crt", "server.key"].map((name) => [name, readFileSync(inKeys(name))]),
    )
    const tls = { ssl: "on", ssl_cert_file: "../server.crt", ssl_key_file: "../server.key", ssl_ca_file: "../ca.crt" }
    server = await ownPostgres({ ...tls, hba_file: "../hba", fsync: "off" }, { ...files, hba: rules })
    withoutTls = await ownPostgres({ fsync: "off" })
    const roles = ["secure", "plain", "holder", "guarded"].map((role) => `CREATE USER ${role} SUPERUSER PASSWORD 'pw';`)
    await sql(server.url, roles.join(""))
    const forClients = { client_tls_cert_file: "server.crt", client_tls_key_file: "server.key" }
    pooler = await ownPgBouncer(server.port, { client_tls_sslmode: "require", ...forClients }, files)
  })
  afterAll(async () => {
    await pooler?.stop()
    await server?.stop()
    await withoutTls?.stop()
  })
  afterEach(() => void vi.unstubAllEnvs())

  const encryption =
    "SELECT CASE WHEN ssl THEN 'TLS' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
  const attempt = (url) =>
    Effect.flatMap(connect(url), ({ query }) => query({ text: encryption })).pipe(
      Effect.scoped,
      Effect.match({ onSuccess: ([{ how }]) => ({ how }), onFailure: ({ message }) => ({ how: "refused", message }) }),
      Effect.runPromise,
    )
  const inPsql = (url) =>
    spawnSync("psql", ["-XAtwc", encryption, url], { encoding: "utf8" }).stdout.trim() || "refused"
  const at = (place, query = "") => `postgres://${place}:${server.port}/postgres?${query}`

  it.each([
    ["", "TLS TLS plain plain"],
    ["sslmode=disable", "plain refused plain plain"],
    ["sslmode=allow", "plain TLS plain plain"],
    ["sslmode=prefer", "TLS TLS plain plain"],
    ["sslmode=prefer&sslrootcert=other.crt", "plain refused plain plain"],
    ["sslmode=require", "TLS TLS refused refused"],
    ["sslmode=require&sslrootcert=ca.crt", "TLS TLS refused refused"],
    ["sslmode=require&sslrootcert=other.crt", "refused refused refused refused"],
    ["sslmode=verify-ca", "refused refused refused refused"],
    ["sslmode=verify-ca&sslrootcert=ca.crt", "TLS TLS refused refused"],
    ["sslmode=verify-ca&sslrootcert=other.crt", "refused refused refused refused"],
    ["sslmode=verify-full", "refused refused refused refused"],
    ["sslmode=verify-full&sslrootcert=ca.crt", "refused TLS refused refused"],
    ["sslmode=verify-full&sslrootcert=absent.crt", "refused refused refused refused"],
    ["sslmode=requrie", "refused refused refused refused"],
  ])("takes ?%s as psql does", async (settings, expected) => {
    const query = settings.replace(/\w+\.crt/, inKeys)
    // A name that is not the certificate's; users who must and must not use TLS; a server without it.
    const urls = [at("postgres@127.0.0.1", query), at("secure@localhost", query), at("plain@localhost", query)]
    urls.push(`${withoutTls.url}?${query}`)
    const ours = (await Promise.all(urls.map(attempt))).map(({ how }) => how)
    expect([ours.join(" "), urls.map(inPsql).join(" ")]).toEqual([expected, expected])
  })

  it("reads psql's variables and files, and uses no TLS on a socket", async () => {
    const both = async (url) => [(await attempt(url)).how, inPsql(url)]
    expect(await both(at("holder@localhost"))).toEqual(["refused", "refused"])
    const own = `sslcert=${inKeys("holder.crt")}&sslkey=${inKeys("holder.key")}`
    expect(await both(at("holder@localhost", own))).toEqual(["TLS", "TLS"])
    vi.stubEnv("PGSSLMODE", "verify-full")
    expect(await both(at("postgres@localhost"))).toEqual(["refused", "refused"])
    expect(await both(at("postgres@localhost", "sslmode=require"))).toEqual(["TLS", "TLS"])
    expect(await both(at("postgres@localhost", `host=${server.socketFolder}`))).toEqual(["plain", "plain"])
    vi.stubEnv("HOME", scratch({ ".postgresql/root.crt": readFileSync(inKeys("ca.crt")) }))
    expect(await both(at("postgres@localhost"))).toEqual(["TLS", "TLS"])
    vi.stubEnv("PGSSLROOTCERT", inKeys("other.crt"))
    expect(await both(at("postgres@localhost"))).toEqual(["refused", "refused"])
  })

  it.each([
    [() => at("postgres@localhost", "sslmode=verify-full"), /certificate.*sslrootcert/],
    [() => at("postgres@localhost", "ssl=true"), /certificate.*sslrootcert/],
    [() => at("postgres@localhost", "sslmode=verify-ca&sslrootcert=/absent.crt"), /absent\.crt/],
    [() => at("postgres@localhost", "sslmode=on"), /sslmode is none of disable, allow/],
    [() => at("guarded:hunter2@localhost"), /^(?!.*hunter2).*password authentication failed/],
    [() => `${withoutTls.url}?sslmode=require`, /does not support SSL.*change sslmode/],
    [() => `postgres://postgres@127.0.0.1:${pooler.port}/postgres?options=-csearch_path%3Da`, /options.*ALTER ROLE/],
  ])("names the cause of a refusal: %#", async (url, cause) => expect((await attempt(url())).message).toMatch(cause))

  const pooled = async (database) => {
    await sql(server.url, `CREATE DATABASE ${database}`)
    return `postgres://postgres@127.0.0.1:${pooler.port}/${database}?sslmode=require`
  }

  it.each(storeContract.map((one, n) => ({ ...one, n })))("behind PgBouncer, $name", async ({ run, n }) =>
    run(postgresStore(await pooled(`contract_${n}`))),
  )

  it("runs one command after another through PgBouncer, with no warning", async () => {
    const user = newUser({ SKILLBOOK_STORE: await pooled("commands") })
    for (const line of ["new notes -f -", "disable notes", "show notes", "remove notes", "purge notes -y", "verify"]) {
      expect(await user.run(line.split(" "), { input: skillText("notes") }), line).toMatchObject({
        status: 0,
        stderr: "",
      })
    }
  })
})
