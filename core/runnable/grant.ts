import * as Schema from "effect/Schema"
import { type Remedy, remedy } from "../kernel/errors.js"

/** An OAuth scope, as RFC 6749 spells them. */
export const Scope = Schema.String.pipe(
  Schema.pattern(/^[!#-[\]-~]{1,200}$/, { message: () => "a scope is one word of ASCII, such as media:read" }),
)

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

/** What a grant allows, for the log. */
export const describeGrant = ({
  network,
  unconfined,
  scopes,
  timeoutSeconds,
  memoryMiB,
}: Grant): ReadonlyArray<string> => [
  ...(network ? ["network"] : []),
  ...(unconfined ? ["no confinement"] : []),
  ...scopes.map((scope) => `scope ${scope}`),
  ...(timeoutSeconds === undefined ? [] : [`a time limit of ${timeoutSeconds} s`]),
  ...(memoryMiB === undefined ? [] : [`a memory limit of ${memoryMiB} MiB`]),
]

/** Trusting again replaces a grant as a whole, so the remedy repeats what was granted before. */
export const grantRemedy = (purpose: string, id: string, grant: Grant, more: Remedy["input"]): Remedy =>
  remedy(purpose, "trust", { id, ...grant, ...more })

export const unconfinedRemedy = (id: string, grant: Grant): Remedy =>
  grantRemedy("run it outside the sandbox", id, grant, { unconfined: true })

export const scopesRemedy = (id: string, grant: Grant, missing: ReadonlyArray<string>): Remedy =>
  grantRemedy("grant its scopes", id, grant, { scopes: [...grant.scopes, ...missing] })
