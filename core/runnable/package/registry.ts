import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Failed, Refused, Warning } from "../../kernel/errors.js"
import type { Progress } from "../../kernel/progress.js"
import type { SourceError } from "../../source/errors.js"
import { idPattern } from "./manifest.js"

/** The 32 bytes of an Ed25519 key, in base64. */
export const PublicKey = Schema.String.pipe(
  Schema.pattern(/^[A-Za-z0-9+/]{43}=$/, { message: () => "must be an Ed25519 public key, in base64" }),
)

export interface PackageRequest {
  readonly id: string
  readonly range: string | undefined
}

/** Reads `ns/name[:variant][@range]`. */
export const parsePackageRequest = (typed: string): PackageRequest | undefined => {
  const [id = "", range, ...rest] = typed.trim().split("@")
  return idPattern.test(id) && rest.length === 0 ? { id, range: range?.trim() || undefined } : undefined
}

/** What a registry says of a namespace. `registry` is the base URL of its packages. */
export interface Namespace {
  readonly name: string
  readonly registry: string
  readonly publicKey: string
}

/** A package whose signature holds. */
export interface Release {
  readonly version: string
  readonly url: string
  readonly bytes: Uint8Array
}

export type RegistryError = SourceError | Refused<"invalid-manifest" | "bad-signature">

export interface RegistryPort {
  /** The value of SKILLS_REGISTRY. There is no default. */
  readonly url: string | undefined
  /** Whether this is a path that exists here, which no registry may stand in for. */
  readonly isLocal: (typed: string) => Effect.Effect<boolean>
  /** Undefined where the registry does not know the namespace. */
  readonly resolve: (url: string, namespace: string) => Effect.Effect<Namespace | undefined, RegistryError, Progress>
  /** The newest version in the range. */
  readonly fetch: (
    namespace: Namespace,
    request: PackageRequest,
    options: { readonly cache: boolean },
  ) => Effect.Effect<Release, RegistryError, Progress>
  /** Deletes every archive that `fetch` kept. */
  readonly emptyCache: Effect.Effect<void, Failed>
  /** Tells the runtime that the library has changed. It cannot fail, as the change already stands. */
  readonly notify: Effect.Effect<ReadonlyArray<Warning>>
}

/** Undefined in a host that cannot install packages. */
export class Registry extends Context.Tag("skillbook/Registry")<Registry, RegistryPort | undefined>() {}
