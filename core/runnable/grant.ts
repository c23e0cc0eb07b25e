import * as Schema from "effect/Schema"
import { Scope } from "./package/manifest.js"

/** What the user allows one exact content of a skill, beyond running confined. */
export const Grant = Schema.Struct({
  network: Schema.Boolean,
  unconfined: Schema.Boolean,
  /** The scopes that callers on this machine hold. A server's callers bring their own in a token. */
  scopes: Schema.Array(Scope),
  /** These replace the runtime's limits. */
  timeoutSeconds: Schema.optional(Schema.Number.pipe(Schema.positive(), Schema.lessThanOrEqualTo(86_400))),
  memoryMiB: Schema.optional(Schema.Int.pipe(Schema.between(64, 1_048_576))),
})
export type Grant = typeof Grant.Type

/** What holds a skill that was not granted an unconfined run. */
export const Confinement = Schema.Struct({
  kind: Schema.Literal("bubblewrap", "node-permissions"),
  /** Why it is not bubblewrap. */
  reason: Schema.optional(Schema.String),
})
export type Confinement = typeof Confinement.Type

/** What a skill can and cannot reach, for the person who decides to trust it. */
export const describeReach = ({ kind, reason }: Confinement, grant: Grant): string => {
  if (grant.unconfined) return "Unconfined: it can use your files, programs and network as you can."
  if (kind === "bubblewrap") {
    const network = grant.network ? "It may use the network." : "It has no network."
    return `Confined by bubblewrap: it sees its package, a temporary folder and system programs. ${network}`
  }
  return `Confined by Node's permission model (${reason}): it sees its package and a temporary folder and starts no programs, but the network is NOT confined.`
}

/** A grant as the options of `skillbook trust` that give it. */
export const flagsOf = ({ network, unconfined, scopes, timeoutSeconds, memoryMiB }: Grant): ReadonlyArray<string> => [
  ...(network ? ["--network"] : []),
  ...(unconfined ? ["--unconfined"] : []),
  ...scopes.map((scope) => `--scope ${/^[\w:./-]+$/.test(scope) ? scope : `'${scope.replaceAll("'", `'\\''`)}'`}`),
  ...(timeoutSeconds === undefined ? [] : [`--timeout ${timeoutSeconds}`]),
  ...(memoryMiB === undefined ? [] : [`--memory ${memoryMiB}`]),
]

export const trustCommand = (id: string, grant: Grant): string => ["skillbook trust", id, ...flagsOf(grant)].join(" ")
