import { isIP } from "node:net"
import { hostname } from "node:os"
import type { MiddlewareHandler } from "hono"
import { isLoopback } from "../../adapters/http/loopback.js"
import { Denied, remedy } from "../../core/kernel/errors.js"
import type { ServerOptions } from "./options.js"

const bare = (host: string) => host.replace(/^\[(.*)\]$/, "$1").toLowerCase()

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
      message: `This server does not answer ${what}, as it does not know that address as its own.`,
      remedies: [remedy("give the server that address", "serve", { publicUrl: null })],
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
