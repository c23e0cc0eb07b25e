// The driver gives `sslmode` meanings of its own, and knows none of psql's files. So the URL's TLS settings are read here.
import { existsSync, readFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import type { ConnectionOptions } from "node:tls"
import pg from "pg"

const SETTINGS = /^(ssl|ssl(mode|rootcert|crl|cert|key|password|negotiation)|uselibpqcompat)=/

/** One way to connect. */
export type Way = Pick<pg.ClientConfig, "connectionString" | "ssl" | "sslnegotiation">

const ownFolder = () =>
  process.platform === "win32" ? join(process.env.APPDATA ?? "", "postgresql") : join(homedir(), ".postgresql")

/** Gives a setting from the URL, else from its variable. */
type Setting = (name: string) => string | undefined

const modeOf = (setting: Setting, driverSwitch: string | null) => {
  // The driver's own `ssl=` is still understood.
  if (driverSwitch === "no-verify") return driverSwitch
  if (driverSwitch) return ["0", "false"].includes(driverSwitch) ? "disable" : "verify-full"
  return setting("sslmode") ?? (setting("sslrootcert") === "system" ? "verify-full" : "prefer")
}

const tlsOf = (mode: string, setting: Setting): ConnectionOptions => {
  const pathOf = (name: string, usual: string) => setting(name) ?? join(ownFolder(), usual)
  const ifThere = (path: string) => (existsSync(path) ? readFileSync(path) : undefined)
  const mustVerify = mode.startsWith("verify-")
  const named = setting("sslrootcert")
  if (named === "system" && mode !== "verify-full") throw new Error("sslrootcert=system needs sslmode=verify-full")
  const read = named && mustVerify ? (path: string) => readFileSync(path) : ifThere
  const ca = named === "system" || mode === "no-verify" ? undefined : read(pathOf("sslrootcert", "root.crt"))
  const cert = ifThere(pathOf("sslcert", "postgresql.crt"))
  return {
    ...(cert && { cert, key: readFileSync(pathOf("sslkey", "postgresql.key")), passphrase: setting("sslpassword") }),
    ...(ca && { ca, crl: ifThere(pathOf("sslcrl", "root.crl")) }),
    rejectUnauthorized: mustVerify || ca !== undefined,
    // Anyone can get a certificate from a public authority, so with those the name is always checked.
    ...(ca && mode !== "verify-full" && { checkServerIdentity: () => undefined }),
  }
}

/** The ways to connect that a URL allows, in the order in which psql tries them. Throws if it is not understood. */
export const waysToConnect = (url: string): readonly [Way, Way?] => {
  const [address = "", ...query] = url.split("?")
  const pairs = query.join("?").split("&")
  const connectionString = `${address}?${pairs.filter((pair) => !SETTINGS.test(pair)).join("&")}`
  // The last of a repeated setting counts.
  const given = new URLSearchParams(pairs.toReversed().join("&"))
  const setting: Setting = (name) => given.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined
  const mode = modeOf(setting, given.has("sslmode") ? null : given.get("ssl"))

  const plain: Way = { connectionString, ssl: false, sslnegotiation: "postgres" }
  const secure = (): Way => ({
    connectionString,
    ssl: tlsOf(mode, setting),
    sslnegotiation: setting("sslnegotiation") === "direct" ? "direct" : "postgres",
  })
  const modes = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"]
  if (![...modes, "no-verify"].includes(mode)) throw new Error(`sslmode is none of ${modes.join(", ")}`)
  const isSocket = new pg.Client(plain).host.startsWith("/")
  if (isSocket || mode === "disable") return [plain]
  if (mode === "allow") return [plain, secure()]
  return mode === "prefer" ? [secure(), plain] : [secure()]
}
