import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { FileDiff } from "../catalog/file-diff.js"
import { Finding } from "../inspect/finding.js"
import { operation } from "../kernel/operation.js"

// The web app loads these Schemas to call a server, and needs none of the work.
const queue = Effect.promise(() => import("./queue.js"))

const Strings = Schema.Array(Schema.String)
const id = Schema.String.annotations({ description: "The proposal's id, or its whole digest" })

/** An event as the log would show it. */
const Step = Schema.Struct({ type: Schema.String, summary: Schema.String, names: Strings, data: Schema.Unknown })
const steps = Schema.Array(Step)

const Entry = Schema.Struct({
  id: Schema.String,
  digest: Schema.String,
  state: Schema.Literal("open", "stale", "approved", "rejected"),
  summary: Schema.String,
  names: Strings,
  first: Step,
  events: Schema.Number,
  proposer: Schema.String,
  proposedAt: Schema.String,
  reviewer: Schema.optional(Schema.String),
  reviewedAt: Schema.optional(Schema.String),
  reason: Schema.optional(Schema.String),
  stale: Strings.annotations({ description: "What has changed under it" }),
  mayApprove: Schema.Boolean.annotations({ description: "Whether the caller could approve it now" }),
})

// Even reading takes `write`, so that nothing unreviewed reaches a follower or a model.
export const reviewOperations = {
  reviewList: operation({
    summary: "List the proposals that wait for review, oldest first",
    access: "write",
    input: Schema.Struct({ all: Schema.optional(Schema.Boolean.annotations({ description: "Also the closed ones" })) }),
    output: Schema.Struct({ required: Schema.Boolean, proposals: Schema.Array(Entry) }),
    errors: ["purged"],
    run: ({ all = false }) => Effect.flatMap(queue, ({ listProposals }) => listProposals(all)),
  }),
  reviewShow: operation({
    summary: "Show a proposal's diff, and what it can newly do",
    access: "write",
    input: Schema.Struct({ id }),
    output: Schema.Struct({
      ...Entry.fields,
      steps,
      files: Schema.Array(Schema.Struct({ name: Schema.String, ...FileDiff.fields })),
      gains: Schema.Array(Schema.Struct({ name: Schema.String, ...Finding.fields })),
    }),
    errors: ["not-found", "purged"],
    run: ({ id }) => Effect.flatMap(queue, ({ showProposal }) => showProposal(id)),
  }),
  reviewApprove: operation({
    summary: "Make the change that someone else proposed",
    access: "write",
    input: Schema.Struct({
      id,
      digest: Schema.optional(Schema.String.annotations({ description: "Refuse unless it has this digest" })),
    }),
    output: Schema.Struct({
      id: Schema.String,
      digest: Schema.String,
      proposer: Schema.String,
      steps,
      changeId: Schema.optional(Schema.String),
    }),
    errors: ["changed-meanwhile", "digest-mismatch", "not-found", "own-proposal", "purged", "stale"],
    run: ({ id, digest }) => Effect.flatMap(queue, ({ approve }) => approve(id, digest)),
  }),
  reviewReject: operation({
    summary: "Close a proposal without making its change. Its proposer may do so too",
    access: "write",
    input: Schema.Struct({ id, reason: Schema.optional(Schema.String) }),
    output: Schema.Struct({ id: Schema.String, proposer: Schema.String }),
    errors: ["changed-meanwhile", "not-found"],
    run: ({ id, reason }) => Effect.flatMap(queue, ({ reject }) => reject(id, reason)),
  }),
}
