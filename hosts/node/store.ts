import { existsSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Failed, Misused, remedy } from "../../core/kernel/errors.js"
import type { Store } from "../../core/ledger/store/port.js"

/** Undefined for a path. One letter is a Windows drive, and a file that exists may have a colon in its name. */
const schemeOf = (location: string) => {
  const scheme = /^\s*([a-z][a-z\d+.-]+):/i.exec(location)?.[1]?.toLowerCase()
  return scheme && !existsSync(location) ? scheme : undefined
}

export const isFile = (location: string): boolean => schemeOf(location) === undefined
export const isPostgres = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location)
export const isServer = (location: string): boolean => /^https?:\/\//i.test(location)

export const needsOwnStore = (server: string) => {
  const url = URL.parse(server)
  return new Misused({
    code: "usage",
    message:
      "This does not work against a server. It needs a library that this machine opens itself, so run it without the server's address in --store or SKILLBOOK_STORE.",
    remedies: [
      remedy("get the server's skills into that library and your agents' folders", "follow", {
        url: url && url.origin + url.pathname.replace(/\/$/, ""),
      }),
    ],
  })
}

/** Fails unless this process can open the store itself. The rest of a URL may hold a password, so it is not shown. */
export const requireOpenable = (location: string): Effect.Effect<void, Misused> => {
  if (isFile(location) || isPostgres(location)) return Effect.void
  if (isServer(location)) return needsOwnStore(location)
  const scheme = schemeOf(location)
  const message = `The store starts with "${scheme}:" and is not a URL that Skillbook knows. Give the path of an SQLite file, a postgres:// URL, or a server's https:// URL.`
  return new Misused({ code: "usage", message, facts: { scheme } })
}

/** Loads only the driver that the location needs. */
export const storeAt = (location: string): Layer.Layer<Store, Failed | Misused> =>
  Layer.unwrapEffect(
    Effect.andThen(requireOpenable(location), () =>
      Effect.promise(async () =>
        isPostgres(location)
          ? (await import("../../adapters/postgres/store.js")).postgresStore(location)
          : (await import("../../adapters/sqlite/store.js")).sqliteStore(location),
      ),
    ),
  )
