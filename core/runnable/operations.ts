import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { findSkill } from "../catalog/skill/find.js"
import { operation } from "../kernel/operation.js"
import { change } from "../ledger/change.js"
import { Sandbox } from "./call/sandbox.js"
import { decidePin, decideUntrust } from "./decide.js"
import { namespacePattern } from "./package/manifest.js"
import { PublicKey } from "./package/registry.js"
import { CallResult, ChainRequest, InvokeRequest, Runnable, TrustRequest, TrustResult } from "./schemas.js"

// The work loads at first use: a page lists these operations too, and runs no skills.
const readiness = Effect.promise(() => import("./call/readiness.js"))
const calls = Effect.promise(() => import("./call/invoke.js"))
const trusting = Effect.promise(() => import("./trust.js"))

const Changed = Schema.Struct({ changed: Schema.Boolean })

export const runnables = operation({
  summary: "List the runnable skills, each with its manifest, trust and readiness",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Array(Runnable),
  run: () => Effect.flatMap(readiness, ({ listRunnables }) => listRunnables),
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
  run: (request) => Effect.flatMap(trusting, ({ trustSkill }) => trustSkill(request)),
})

export const untrust = operation({
  summary: "Withdraw trust from a runnable skill",
  access: "admin",
  input: Schema.Struct({ id: Schema.String }),
  output: Changed,
  run: ({ id }) =>
    change(({ catalog }) =>
      Effect.map(findSkill(catalog, id), (skill) => {
        const facts = decideUntrust(catalog, skill)
        return { facts, result: { changed: facts.length > 0 } }
      }),
    ),
})

export const pinKey = operation({
  summary: "Set the key that must sign a namespace's packages",
  access: "admin",
  input: Schema.Struct({ namespace: Schema.String.pipe(Schema.pattern(namespacePattern)), publicKey: PublicKey }),
  output: Changed,
  run: (key) =>
    change(({ catalog }) => {
      const facts = decidePin(catalog, key)
      return Effect.succeed({ facts, result: { changed: facts.length > 0 } })
    }),
})

export const invoke = operation({
  summary: "Call a runnable skill, by its id or by a capability",
  access: "invoke",
  input: InvokeRequest,
  output: CallResult,
  run: (request) => Effect.flatMap(calls, ({ invokeSkill }) => invokeSkill(request)),
})

export const chain = operation({
  summary: "Call runnable skills in turn, each on the output of the one before",
  access: "invoke",
  input: ChainRequest,
  output: CallResult,
  run: (request) => Effect.flatMap(calls, ({ chainSkills }) => chainSkills(request)),
})

/** It tells nothing but a number, as the server lets a token of no scope ask for it. */
export const reload = operation({
  summary: "Have the runtime look at its skills' requirements again",
  access: "read",
  input: Schema.Struct({}),
  output: Schema.Struct({ ready: Schema.Number }),
  run: () =>
    Effect.flatMap(Sandbox, (sandbox) => sandbox.forgetProbes).pipe(
      Effect.flatMap(() => runnables.run({})),
      Effect.map((all) => ({ ready: all.filter(({ status }) => status === "ready").length })),
    ),
})

export const runnableOperations = { runnables, invocable, trust, untrust, pinKey, invoke, chain, reload }
