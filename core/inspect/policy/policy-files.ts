import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

/** A policy's bytes, or why they cannot be had. Its path is absolute, with `/` between its parts. */
export type PolicyFile = { readonly path: string } & ({ readonly bytes: Uint8Array } | { readonly fault: string })

/** The one in SKILLBOOK_HOME, which is about the whole library. On a server it is the team's. */
export const isUsersPolicy = ({ path }: PolicyFile): boolean => path.endsWith("/policy.yaml")

export interface FindingPolicies {
  /**
   * The user's policy, the working folder's and those of these projects, as they are now.
   * `quick` does not list folders for misspelt names.
   */
  readonly find: (
    projects: ReadonlyArray<string>,
    options?: { readonly quick: boolean },
  ) => Effect.Effect<ReadonlyArray<PolicyFile>>
}

export class PolicyFiles extends Context.Tag("skillbook/PolicyFiles")<PolicyFiles, FindingPolicies>() {}
