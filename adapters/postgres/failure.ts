import pg from "pg"
import { Failed, reasonOf, remedy } from "../../core/kernel/errors.js"

/** Names the database without the password, which may be in the user part or in the query. */
export const nameOf = (url: string) => {
  const parsed = URL.parse(url)
  // A password with an unescaped "/", "?" or "#" makes the parser take part of it for the host or the path.
  const clear = parsed && !`${parsed.pathname}${parsed.search}${parsed.hash}`.includes("@")
  return clear ? `the database postgres://${parsed.host}${parsed.pathname}` : "the Postgres database"
}

/** The server is away or restarting, or gave up on a transaction that may well succeed again. */
export const isTransient = (cause: unknown) =>
  !(cause instanceof pg.DatabaseError) || /^(08|57P0[123]|40|53300)/.test(cause.code ?? "")

export const failureOf = (name: string, cause: unknown): Failed => {
  // Connecting to a name with several addresses fails with one error for each, and no message of its own.
  const reason = reasonOf(cause instanceof AggregateError ? cause.errors[0] : cause)
  const state = cause instanceof pg.DatabaseError ? (cause.code ?? "") : ""
  if (state === "53100") {
    return new Failed({
      code: "store-full",
      message: `There is no room left for ${name} (${reason}). Free some disk space on its server and try again; the library is as it was.`,
    })
  }
  if (/^(XX00[12]|42P01|42883|42703|P0002)$/.test(state)) {
    return new Failed({
      code: "damaged",
      message: `The library in ${name} is damaged (${reason}).`,
      facts: { reason },
      remedies: [remedy("fill an empty database from a backup", "restoreBackup", { file: null, store: null })],
    })
  }
  if (/^(55P03|57014)$/.test(state)) {
    return new Failed({ code: "busy", message: `Gave up waiting for ${name} (${reason}). Try again.` })
  }
  const advice = isTransient(cause)
    ? " Check that its server is running and that the URL is right."
    : /^(28|3D|42501)/.test(state)
      ? " Check that the database exists, and that the URL names a user who may use Skillbook's tables, or create them if there are none."
      : ""
  return new Failed({ code: "store", message: `Could not use ${name}: ${reason}.${advice}` })
}
