import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Schema from "effect/Schema"
import type { SkillbookError } from "../../kernel/errors.js"

export interface TeamServer {
  /** Its address in one spelling. */
  readonly location: string
  readonly call: <I, IJ, O, OJ>(
    name: string,
    schemas: { readonly input: Schema.Schema<I, IJ>; readonly output: Schema.Schema<O, OJ> },
    input: I,
  ) => Effect.Effect<O, SkillbookError>
}

export interface Reaching {
  /** Whether a Skillbook server answers there. It sends no token. */
  readonly isServer: (url: string) => Effect.Effect<boolean>
  readonly open: (url: string) => Effect.Effect<TeamServer, SkillbookError>
}

export class TeamServers extends Context.Tag("skillbook/TeamServers")<TeamServers, Reaching>() {}
