import * as Schema from "effect/Schema"
import { Digest } from "../kernel/digest.js"
import { SkillbookError, Warning } from "../kernel/errors.js"
import { Confinement, Grant } from "./grant.js"
import { JsonObject, Manifest } from "./package/manifest.js"

export const Runnable = Schema.Struct({
  /** Its name in the library, which is the manifest's id unless a conflict renamed it. */
  id: Schema.String,
  /** Its name as an MCP tool. */
  tool: Schema.String,
  digest: Digest,
  manifest: Manifest,
  /** Whether it came from a registry, signed with its namespace's key. */
  signed: Schema.Boolean,
  /** Absent until this exact content is trusted. */
  grant: Schema.optional(Grant),
  status: Schema.Literal("ready", "disabled", "untrusted", "unmet"),
  /** The requirements that are not met. Nothing is probed for a disabled or untrusted skill. */
  problems: Schema.Array(Schema.String),
})
export type Runnable = typeof Runnable.Type

/** The grant replaces any earlier one as a whole. */
export const TrustRequest = Schema.Struct({
  id: Schema.String,
  /** The content that was reviewed. If the skill has changed since, nothing is trusted. */
  digest: Schema.optional(Schema.String),
  network: Schema.optional(Schema.Boolean),
  unconfined: Schema.optional(Schema.Boolean),
  scopes: Schema.optional(Grant.fields.scopes),
  timeoutSeconds: Grant.fields.timeoutSeconds,
  memoryMiB: Grant.fields.memoryMiB,
  /** Says what would be granted, and neither records nor probes anything. */
  dryRun: Schema.optional(Schema.Boolean),
})
export type TrustRequest = typeof TrustRequest.Type

export const TrustResult = Schema.Struct({
  ...Runnable.fields,
  confinement: Schema.Union(Confinement.fields.kind, Schema.Literal("none")),
  /** What the skill can and cannot reach, in words. */
  reach: Schema.String,
  warnings: Schema.Array(Warning),
})
export type TrustResult = typeof TrustResult.Type

const call = { input: Schema.optional(Schema.Unknown), context: Schema.optional(JsonObject) }

export const InvokeRequest = Schema.Struct({
  skill: Schema.optional(Schema.String),
  /** Without `skill`, this or `context.capability` picks the ready skill of highest priority that declares it. */
  capability: Schema.optional(Schema.String),
  ...call,
})
export type InvokeRequest = typeof InvokeRequest.Type

export const ChainRequest = Schema.Struct({
  skills: Schema.Array(Schema.String).pipe(Schema.minItems(1), Schema.maxItems(32)),
  ...call,
})
export type ChainRequest = typeof ChainRequest.Type

/** A call that fails still has a trace id, so its error is part of the result. */
export const CallResult = Schema.Union(
  Schema.Struct({ success: Schema.Literal(true), data: Schema.Unknown, skill: Schema.String, traceId: Schema.String }),
  Schema.Struct({
    success: Schema.Literal(false),
    error: SkillbookError,
    skill: Schema.optional(Schema.String),
    /** The step of a chain that failed, from 1. */
    step: Schema.optional(Schema.Number),
    traceId: Schema.String,
  }),
)
export type CallResult = typeof CallResult.Type
