import { isIP, type LookupFunction } from "node:net"
import * as Effect from "effect/Effect"
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from "undici"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { redacted } from "../../core/source/address.js"
import type { Timeouts, Transport } from "./fetch-http.js"
import { isPublicAddress, publicAddresses } from "./public-address.js"

export interface NodeHttpOptions {
  /** Whether private and loopback addresses may be fetched; true unless set. A function decides for each IP address. */
  readonly privateAddresses?: boolean | ((address: string) => boolean) | undefined
  readonly timeouts?: Timeouts | undefined
}

const proxyVariables = ["https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"]

/** curl and git take `host:port` for a proxy, so people set it that way. */
const proxyFrom = (...names: Array<string>): string => {
  const value = names.map((name) => process.env[name]?.trim()).find(Boolean) ?? ""
  return value === "" || value.includes("://") ? value : `http://${value}`
}

const innermost = (cause: unknown): unknown => {
  const inner = cause instanceof AggregateError ? cause.errors[0] : cause instanceof Error && cause.cause
  return inner instanceof Error ? innermost(inner) : cause
}

/** Requests through undici, which unlike Node's own fetch takes a proxy and a say in each connection. */
export const undiciTransport = Effect.fn("undiciTransport")(function* (options: NodeHttpOptions) {
  const { privateAddresses = true, timeouts } = options
  const isAllowed = typeof privateAddresses === "function" ? privateAddresses : isPublicAddress
  const guarded = privateAddresses !== true
  const proxy = proxyVariables.find((name) => process.env[name])

  const lookup: LookupFunction = (host, _options, done) =>
    publicAddresses(host, isAllowed).then(
      (addresses) => done(null, addresses),
      (error) => done(error, []),
    )

  const connect = guarded ? { lookup, autoSelectFamily: true } : {}
  const open = (): Dispatcher =>
    proxy
      ? new EnvHttpProxyAgent({
          httpProxy: proxyFrom("http_proxy", "HTTP_PROXY"),
          httpsProxy: proxyFrom("https_proxy", "HTTPS_PROXY"),
          proxyTunnel: false,
          connect,
        })
      : new Agent({ connect })
  const dispatcher = yield* Effect.acquireRelease(
    Effect.try({
      try: open,
      catch: () => new Failed({ code: "network", message: `${proxy} is not the address of a proxy. Fix or unset it.` }),
    }),
    (dispatcher) => Effect.promise(() => dispatcher.destroy()),
  )

  return {
    timeouts,
    send: async (url, headers, signal) => {
      // A socket looks up no literal address, and a proxy looks up names where we cannot see.
      const { hostname } = new URL(url)
      if (guarded && (proxy || hostname.startsWith("[") || isIP(hostname))) await publicAddresses(hostname, isAllowed)
      return fetch(url, { dispatcher, headers: { "user-agent": "skillbook", ...headers }, redirect: "manual", signal })
    },
    explain: (url, cause) => {
      // fetch quotes a header that it cannot send, and that header would be the token.
      const reason = redacted(reasonOf(innermost(cause))).replace(/Bearer .*/s, "the token is malformed")
      return `Could not fetch ${url}: ${reason}. Check the address${proxy ? `, ${proxy}` : ""} and the connection.`
    },
  } satisfies Transport
})
