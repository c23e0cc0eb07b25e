import * as Schema from "effect/Schema"
import { ScriptConsent } from "../../catalog/skill/skill.js"
import { Digest } from "../../kernel/digest.js"
import { table } from "../../ledger/rows/table.js"

/** A library that this one follows. Its skills and plugins are rows like any other, with it as their origin. */
export const Team = Schema.Struct({
  url: Schema.String,
  kind: Schema.Literal("server", "git"),
  /** Whose user-level folders get its skills. */
  agents: Schema.Array(Schema.String),
  /** The answer for all its scripts, later ones too. */
  scripts: Schema.optional(ScriptConsent),
  /** What reports to a server call this computer. */
  computer: Schema.String,
  /** The state of it that is held here. Absent if something was held back, so that the next refresh tries again. */
  head: Schema.optional(Schema.String),
  policy: Schema.optional(Digest),
  /** The ids of the skills and plugins that it has switched off. */
  off: Schema.Array(Schema.String),
})
export type Team = typeof Team.Type

export const teams = table("team", Team)

/** Each follower has a stream of its own on a server, so that no two reports conflict. */
export const FOLLOWERS = "follower/"

export const Report = Schema.Struct({
  who: Schema.String,
  computer: Schema.String,
  /** A blob of `Held`. Followers that have the same share it. */
  held: Digest,
  time: Schema.String,
})
export type Report = typeof Report.Type

/** One row in each follower's stream: the last report. */
export const reports = table("report", Report)
export const LAST = "last"

/** A team's skills and plugins on one follower, by the team's names and digests. */
export const Held = Schema.Array(
  Schema.Struct({
    name: Schema.String.pipe(Schema.maxLength(200)),
    digest: Schema.String.pipe(Schema.maxLength(71)),
    enabled: Schema.Boolean,
  }),
).pipe(Schema.maxItems(50_000))
export type Held = typeof Held.Type
