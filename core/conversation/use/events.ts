import * as Schema from "effect/Schema"
import { SkillId } from "../../catalog/skill/skill.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { table } from "../../ledger/rows/table.js"

export const How = Schema.Literal("load", "command")
export const Witness = Schema.Literal("hook", "transcript")

/** Of a folder's file list. It is no `Digest`, since the library may never have held that version. */
export const FolderDigest = Schema.String.pipe(Schema.pattern(/^sha256:[0-9a-f]{64}$/))

const AgentUse = Schema.Struct({
  id: SkillId,
  usedAt: Schema.String,
  seenBy: Witness,
  /** A hash of the id of the report that it came from. */
  report: Schema.String,
  /** A hash of the agent's own id for the use, where its hooks and transcripts share one. */
  call: Schema.optional(Schema.String),
})
export type AgentUse = typeof AgentUse.Type

/** The uses from folders that a thread holds, by `report`. */
export const agentUses = table("agent-use", AgentUse)

/** An agent read a skill from its own folder. That is no load by Skillbook, so `load` still gives the text. */
export const SkillUsedInAgent = defineEvent(
  "SkillUsedInAgent",
  Schema.Struct({
    thread: Schema.String,
    name: Schema.String,
    /** What was on disk at the time; null if that is not known. */
    digest: Schema.NullOr(FolderDigest),
    how: How,
    agent: Schema.String,
    project: Schema.optional(Schema.String),
    ...AgentUse.fields,
  }),
)({
  scope: "machine",
  undoAccess: "write",
  skippable: true,
  project: ({ id, usedAt, seenBy, report, call }) => [agentUses.put(report, { id, usedAt, seenBy, report, call })],
  concerns: ({ id }) => [id],
  opposite: () => ({ final: "uses are a record of what happened" }),
  describe: ({ agent, how, name, thread, seenBy, usedAt }) => ({
    summary: `${agent} ${how === "load" ? "loaded" : "ran"} ${name} in thread ${thread}${seenBy === "hook" ? "" : ` on ${usedAt.slice(0, 10)}`}`,
    names: [name],
  }),
})
