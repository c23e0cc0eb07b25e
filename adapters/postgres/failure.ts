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

/** The driver gives this error no code. */
export const lacksTls = (cause: unknown) => reasonOf(cause).includes("does not support SSL")

const isAboutCertificate = (cause: unknown) =>
  !(cause instanceof pg.DatabaseError) && /certificate/i.test(reasonOf(cause))

/** False where no server answered, or it rejected the password: the other way of connecting would fare no better. */
export const mayDependOnTls = (cause: unknown) =>
  cause instanceof pg.DatabaseError
    ? /^(28000|08P01)$/.test(cause.code ?? "")
    : !(cause instanceof AggregateError || /connect E|getaddrinfo|timeout/.test(String(cause)))

const adviceOn = (cause: unknown, state: string) => {
  if (lacksTls(cause)) return " Turn TLS on at its server, or change sslmode."
  if (isAboutCertificate(cause)) {
    return " Check the host's name, and that sslrootcert names the authority that signed the server's certificate."
  }
  if (reasonOf(cause).includes("unsupported startup parameter")) {
    return " A pooler does not pass that on. Take it out of the URL, and set it with ALTER ROLE."
  }
  if (isTransient(cause)) return " Check that its server is running and that the URL is right."
  return /^(28|3D|42501)/.test(state)
    ? " Check that the database exists, and that the URL names a user who may use Skillbook's tables, or create them if there are none."
    : ""
}

/** `later` is why a second way of connecting failed too. */
export const failureOf = (name: string, cause: unknown, later?: unknown): Failed => {
  // Connecting to a name with several addresses fails with one error for each, and no message of its own.
  const reasons = [
    cause instanceof AggregateError ? cause.errors[0] : cause,
    ...(later && !lacksTls(later) ? [later] : []),
  ]
  const reason = [...new Set(reasons.map(reasonOf))].join("; then ")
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
  return new Failed({ code: "store", message: `Could not use ${name}: ${reason}.${adviceOn(cause, state)}` })
}
