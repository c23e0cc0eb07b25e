import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

/** A policy's bytes, or why they cannot be had. Its path is absolute, with `/` between its parts. */
export type PolicyFile = { readonly path: string } & ({ readonly bytes: Uint8Array } | { readonly fault: string })

export interface FindingPolicies {
  /** The user's policy, the working folder's and those of these projects, as they are now. */
  readonly find: (projects: ReadonlyArray<string>) => Effect.Effect<ReadonlyArray<PolicyFile>>
}

export class PolicyFiles extends Context.Tag("skillbook/PolicyFiles")<PolicyFiles, FindingPolicies>() {}
