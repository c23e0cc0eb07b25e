import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { findSkill } from "../catalog/skill/find.js"
import { operation } from "../kernel/operation.js"
import { change } from "../ledger/change.js"
import { selecting } from "../ledger/rows/selection.js"
import { chainSkills, invokeSkill } from "./call/invoke.js"
import { listRunnables } from "./call/readiness.js"
import { Sandbox } from "./call/sandbox.js"
import { decidePin, decideUntrust } from "./decide.js"
import { runnableNamed } from "./installed.js"
import { namespacePattern } from "./package/manifest.js"
import { PublicKey } from "./package/registry.js"
import { CallResult, ChainRequest, InvokeRequest, Runnable, TrustRequest, TrustResult } from "./schemas.js"
import { pinnedKeys } from "./tables.js"
import { trustSkill } from "./trust.js"

const Changed = Schema.Struct({ changed: Schema.Boolean })

export const runnables = operation({
  summary: "List the runnable skills, each with its manifest, trust and readiness",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(Runnable),
  errors: [],
  run: () => listRunnables,
})

export const invocable = operation({
  ...runnables,
  summary: "List the runnable skills, for a caller who may invoke them",
  access: "invoke",
})

export const trust = operation({
  summary: "Allow the present content of a runnable skill to run",
  access: "admin",
  input: TrustRequest,
  output: TrustResult,
  errors: ["changed-meanwhile", "not-found", "purged"],
  run: trustSkill,
})

export const untrust = operation({
  summary: "Withdraw trust from a runnable skill",
  access: "admin",
  input: Schema.Struct({ id: Schema.String }),
  output: Changed,
  errors: ["not-found"],
  run: ({ id }) =>
    change(
      ({ catalog }) =>
        Effect.map(findSkill(catalog, id.trim()), (skill) => {
          const facts = decideUntrust(catalog, skill)
          return { facts, result: { changed: facts.length > 0 } }
        }),
      { catalog: runnableNamed(id) },
    ),
})

export const pinKey = operation({
  summary: "Set the key that must sign a namespace's packages",
  access: "admin",
  input: Schema.Struct({ namespace: Schema.String.pipe(Schema.pattern(namespacePattern)), publicKey: PublicKey }),
  output: Changed,
  errors: [],
  run: (key) =>
    change(
      ({ catalog }) => {
        const facts = decidePin(catalog, key)
        return Effect.succeed({ facts, result: { changed: facts.length > 0 } })
      },
      { catalog: selecting(pinnedKeys.row(key.namespace)) },
    ),
})

export const invoke = operation({
  summary: "Call a runnable skill, by its id or by a capability",
  access: "invoke",
  input: InvokeRequest,
  output: CallResult,
  errors: [],
  run: invokeSkill,
})

export const chain = operation({
  summary: "Call runnable skills in turn, each on the output of the one before",
  access: "invoke",
  input: ChainRequest,
  output: CallResult,
  errors: [],
  run: chainSkills,
})

/** It tells nothing but a number, as the server lets a token of no scope ask for it. */
export const reload = operation({
  summary: "Have the runtime look at its skills' requirements again",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Struct({ ready: Schema.Number }),
  errors: [],
  run: () =>
    Effect.flatMap(Sandbox, (sandbox) => sandbox.forgetProbes).pipe(
      Effect.zipRight(listRunnables),
      Effect.map((all) => ({ ready: all.filter(({ status }) => status === "ready").length })),
    ),
})

export const runnableOperations = { runnables, invocable, trust, untrust, pinKey, invoke, chain, reload }
