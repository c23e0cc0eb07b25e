import { isIP } from "node:net"
import { hostname } from "node:os"
import type { MiddlewareHandler } from "hono"
import { Denied } from "../../core/kernel/errors.js"
import type { ServerOptions } from "./options.js"

const bare = (host: string) => host.replace(/^\[(.*)\]$/, "$1").toLowerCase()

export const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|::1)$/.test(bare(host))

/**
 * Keeps other sites' pages out. One whose DNS name was pointed at this machine sends that name as Host,
 * and any other sends its own Origin.
 */
export const sameSite = ({ host, publicUrls }: Pick<ServerOptions, "host" | "publicUrls">): MiddlewareHandler => {
  const open = !isLoopback(host)
  const names = new Set([host, ...publicUrls.map((url) => url.hostname), ...(open ? [hostname()] : [])].map(bare))
  const isOurs = (name: string) => isLoopback(name) || names.has(bare(name)) || (open && isIP(bare(name)) !== 0)
  const refuse = (what: string) =>
    new Denied({
      code: "forbidden",
      message: `This server does not answer ${what}. If that address is its own, start it with --public-url.`,
    })

  return (c, next) => {
    const target = URL.parse(`http://${c.req.header("Host") ?? ""}`)
    if (!target || !isOurs(target.hostname)) throw refuse(`to the host "${c.req.header("Host") ?? ""}"`)
    const origin = c.req.header("Origin")
    if (origin !== undefined && origin !== target.origin && !publicUrls.some((url) => url.origin === origin)) {
      throw refuse(`pages of "${origin}"`)
    }
    return next()
  }
}
