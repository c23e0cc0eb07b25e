import * as Schema from "effect/Schema"
import { Digest, FileListDigest } from "../kernel/digest.js"
import { remedy } from "../kernel/errors.js"
import { defineEvent, type Opposite } from "../ledger/events/definition.js"
import { table } from "../ledger/rows/table.js"
import { REQUIRED, reviewRules } from "./rule.js"

/** By id. All else about a proposal is in its events. */
export const openProposals = table("proposal", Schema.Literal(true))

const ofThisStore = { scope: "machine", undoAccess: "write", skipsReview: () => true } as const

/** It is not skippable, so a build that knows nothing of review stops writing to the catalog. */
export const ReviewRuleSet = defineEvent(
  "ReviewRuleSet",
  Schema.Struct({ required: Schema.Boolean }),
)({
  ...ofThisStore,
  project: ({ required }) => [required ? reviewRules.put(REQUIRED, true) : reviewRules.remove(REQUIRED)],
  opposite: () => ({ final: "only whoever runs the library decides whether it requires review" }),
  describe: ({ required }) => ({ summary: required ? "required review" : "stopped requiring review", names: [] }),
})

/** `names` are the skills and plugins that it is about. */
const proposal = { id: Schema.String, names: Schema.Array(Schema.String) }

/** The blobs that a proposal stored, so that `verify` and `purge` find them. */
const content = { lists: Schema.Array(FileListDigest), blobs: Schema.Array(Digest) }

export const ChangeProposed = defineEvent(
  "ChangeProposed",
  Schema.Struct({
    ...proposal,
    /** The blob of its facts, which name all their content by digest. This is what is approved. */
    digest: Digest,
    /** The proposer's `owner`, which stays the same if an OAuth issuer renames them. */
    owner: Schema.optional(Schema.String),
    summary: Schema.String,
    ...content,
  }),
)({
  ...ofThisStore,
  project: ({ id }) => [openProposals.put(id, true)],
  opposite: ({ id, names }): Opposite => [ProposalRejected.make({ id, names })],
  describe: ({ id, names, summary }) => ({ summary: `proposed ${id}: ${summary}`, names }),
})

/** The files of one skill or plugin in a proposal. A purge of that name erases them. */
export const FilesProposed = defineEvent(
  "FilesProposed",
  Schema.Struct({ id: Schema.String, kind: Schema.Literal("skill", "plugin"), name: Schema.String, ...content }),
)({
  ...ofThisStore,
  project: () => [],
  opposite: () => [],
  delivers: ({ kind, name }) => ({ kind, name }),
  describe: ({ name }) => ({ summary: `held the proposed files of ${name} for review`, names: [name] }),
})

/** Closes the change that holds the proposal's own facts. Its actor is the approver. */
export const ProposalApproved = defineEvent(
  "ProposalApproved",
  Schema.Struct({ ...proposal, digest: Digest, proposer: Schema.String }),
)({
  ...ofThisStore,
  project: ({ id }) => [openProposals.remove(id)],
  opposite: () => [],
  describe: ({ id, names, proposer }) => ({ summary: `approved ${id}, which ${proposer} proposed`, names }),
})

export const ProposalRejected = defineEvent(
  "ProposalRejected",
  Schema.Struct({ ...proposal, reason: Schema.optional(Digest.annotations({ dispensable: true })) }),
)({
  ...ofThisStore,
  project: ({ id }) => [openProposals.remove(id)],
  opposite: ({ id }) => ({
    final: "a rejected change has to be proposed again",
    remedies: [remedy("see what it was", "reviewShow", { id })],
  }),
  describe: ({ id, names }) => ({ summary: `rejected the proposal ${id}`, names }),
})
