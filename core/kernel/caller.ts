import * as Context from "effect/Context"
import * as Schema from "effect/Schema"

/** Who made a change, and through which host. */
export const Actor = Schema.Struct({ who: Schema.String, host: Schema.String })
export type Actor = typeof Actor.Type

export type Access = "read" | "write" | "invoke" | "admin"

export interface Identity {
  readonly actor: Actor
  /** Whose threads the caller works in. Undefined for the library's own user. */
  readonly owner?: string | undefined
  /** What a token grants. Undefined for the library's own user, who may do everything. */
  readonly scopes?: ReadonlyArray<string> | undefined
}

export class Caller extends Context.Tag("skillbook/Caller")<Caller, Identity>() {}

export const may = ({ scopes }: Identity, access: Access): boolean =>
  scopes === undefined || scopes.includes(access) || scopes.includes("admin")
