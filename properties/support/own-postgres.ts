import { execFile, execFileSync, spawn } from "node:child_process"
import { once } from "node:events"
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { promisify } from "node:util"
import { freePort } from "./free-port.js"
import { onPath } from "./needs.js"

const debian = "/usr/lib/postgresql"

export const pgCtl =
  onPath("pg_ctl") ??
  (existsSync(debian) ? readdirSync(debian) : []).map((version) => join(debian, version, "bin/pg_ctl")).find(existsSync)

/** Postgres does not run as root, which hands it to the account that its package made. */
const account = () => {
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"]))
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined
}

/** A folder with these files, private to the account that the server runs as. */
const folderWith = (files: Record<string, string | Uint8Array>) => {
  const folder = mkdtempSync(join(tmpdir(), "skillbook-postgres-"))
  const owner = account()
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { mode: 0o600 })
  if (owner) for (const name of ["", ...Object.keys(files)]) chownSync(join(folder, name), owner.uid, owner.gid)
  return { folder, owner }
}

/** Starts a server of the caller's own, for tests that crash or configure it. Settings find the files in `..`. */
export const ownPostgres = async (settings: Record<string, string> = {}, files = {}) => {
  const port = await freePort()
  const { folder, owner } = folderWith(files)
  const configured = Object.entries(settings).map(([name, value]) => `-c ${name}=${value.replace("..", folder)}`)
  const control = (...words: string[]) =>
    promisify(execFile)(`${pgCtl}`, ["-D", "data", "-s", ...words], { cwd: folder, ...owner })
  const starting = ["-l", "log", "-o", `-p ${port} -h 127.0.0.1 -k ${folder} ${configured.join(" ")}`]
  await control("initdb", "-o", "-U postgres -A trust -E UTF8 --no-sync")
  await control("start", ...starting)
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    port,
    socketFolder: folder,
    /** With no orderly shutdown, so the server recovers as after a crash. */
    crash: () => control("restart", "-m", "immediate", ...starting),
    stop: async () => {
      await control("stop", "-m", "immediate")
      rmSync(folder, { recursive: true })
    },
  }
}

export const pgBouncer = onPath("pgbouncer") ?? ["/usr/sbin/pgbouncer"].find(existsSync)

/** Starts PgBouncer in transaction mode before the server at `port`. Each transaction gets the next of its sessions. */
export const ownPgBouncer = async (port: number, settings: Record<string, string> = {}, files = {}) => {
  const own = await freePort()
  const all = {
    listen_addr: "127.0.0.1",
    listen_port: own,
    unix_socket_dir: "",
    auth_type: "any",
    pool_mode: "transaction",
    default_pool_size: 3,
    server_round_robin: 1,
    ...settings,
  }
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`)
  const ini = ["[databases]", `* = host=127.0.0.1 port=${port} user=postgres`, "[pgbouncer]", ...lines, ""].join("\n")
  const { folder, owner } = folderWith({ ...files, "pgbouncer.ini": ini })
  const child = spawn(`${pgBouncer}`, ["pgbouncer.ini"], { cwd: folder, ...owner })
  const ended = once(child, "close")
  const log: Array<string> = []
  await new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => (line.includes("process up") ? resolve(line) : log.push(line)))
    ended.then(() => reject(new Error(`PgBouncer did not start: ${log.join("\n")}`)))
  })
  return {
    port: own,
    stop: async () => {
      child.kill("SIGKILL")
      await ended
      rmSync(folder, { recursive: true })
    },
  }
}
