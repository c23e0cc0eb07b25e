import * as Schema from "effect/Schema"
import { SkillId } from "../catalog/skill/skill.js"
import { FileListDigest } from "../kernel/digest.js"
import type { Opposite } from "../ledger/events/definition.js"
import { defineEvent } from "../ledger/events/definition.js"
import { describeGrant } from "./grant.js"
import { pinnedKeys, Trust, trusts } from "./tables.js"

const skill = { id: SkillId, name: Schema.String }
const key = { namespace: Schema.String, publicKey: Schema.String }

export const SkillTrusted = defineEvent(
  "SkillTrusted",
  Schema.Struct({ ...skill, trust: Trust, previous: Schema.optional(Trust) }),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ id, trust }) => [trusts.put(id, trust)],
  opposite: ({ id, name, trust, previous }): Opposite => [
    previous
      ? SkillTrusted.make({ id, name, trust: previous, previous: trust })
      : SkillUntrusted.make({ id, name, previous: trust }),
  ],
  describe: ({ name, trust }) => {
    const granted = describeGrant(trust.grant).join(", ")
    return { summary: granted ? `trusted ${name} with ${granted}` : `trusted ${name}`, names: [name] }
  },
})

export const SkillUntrusted = defineEvent(
  "SkillUntrusted",
  Schema.Struct({ ...skill, previous: Trust }),
)({
  scope: "machine",
  undoAccess: "admin",
  skipsReview: () => true,
  project: ({ id }) => [trusts.remove(id)],
  opposite: ({ id, name, previous }): Opposite => [SkillTrusted.make({ id, name, trust: previous })],
  describe: ({ name }) => ({ summary: `withdrew trust from ${name}`, names: [name] }),
})

export const NamespaceKeyPinned = defineEvent(
  "NamespaceKeyPinned",
  Schema.Struct({ ...key, previous: Schema.optional(Schema.String) }),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ namespace, publicKey }) => [pinnedKeys.put(namespace, publicKey)],
  opposite: ({ namespace, publicKey, previous }): Opposite => [
    previous
      ? NamespaceKeyPinned.make({ namespace, publicKey: previous, previous: publicKey })
      : NamespaceKeyUnpinned.make({ namespace, publicKey }),
  ],
  describe: ({ namespace, publicKey, previous }) => ({
    summary: `${previous ? "replaced" : "pinned"} the key of namespace ${namespace}: ${publicKey}`,
    names: [namespace],
  }),
})

export const NamespaceKeyUnpinned = defineEvent(
  "NamespaceKeyUnpinned",
  Schema.Struct(key),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ namespace }) => [pinnedKeys.remove(namespace)],
  opposite: (data): Opposite => [NamespaceKeyPinned.make(data)],
  describe: ({ namespace }) => ({ summary: `forgot the key of namespace ${namespace}`, names: [namespace] }),
})

/** Holds neither input nor output, nor an error's message, which may quote them. */
export const SkillInvoked = defineEvent(
  "SkillInvoked",
  Schema.Struct({
    ...skill,
    digest: FileListDigest,
    traceId: Schema.String,
    /** `success`, `cancelled`, or the code of the error. */
    outcome: Schema.String,
    durationMs: Schema.Number,
    /** Its place in a chain, from 1. */
    step: Schema.optional(Schema.Number),
  }),
)({
  scope: "machine",
  undoAccess: "write",
  project: () => [],
  concerns: ({ id }) => [id],
  opposite: () => ({ final: "calls are a record of what happened" }),
  describe: ({ name, outcome, durationMs, traceId }) => ({
    summary: `called ${name}: ${outcome} in ${durationMs} ms, trace ${traceId}`,
    names: [name],
  }),
})
