import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { onTestFinished } from "vitest"
import { jwtSigner } from "../../adapters/jwt/signer.js"
import { memoryStore } from "../../adapters/memory/store.js"
import { servedOperations } from "../../core/app/served-operations.js"
import { Caller } from "../../core/kernel/caller.js"
import { perform } from "../../core/kernel/operation.js"
import { setReviewRule } from "../../core/review/queue.js"
import { nodeLayer } from "../../hosts/node/layer.js"

/** A library as a server holds it. For each person, `call` gives a refusal as a value, and `must` throws it. */
export const newTeam = (store = memoryStore()) => {
  const runtime = ManagedRuntime.make(nodeLayer({ host: "http", who: "operator", store }))
  onTestFinished(() => runtime.dispose())
  const as = (identity) => {
    const work = (name, input = {}) =>
      perform(servedOperations[name], input).pipe(Effect.provideService(Caller, identity), Effect.provide(jwtSigner))
    const call = (name, input?) => runtime.runPromise(Effect.merge(work(name, input)))
    const propose = async (name, input?) => {
      const answer = await call(name, input)
      if (answer.code !== "proposed") throw new Error(`${name} was not proposed: ${JSON.stringify(answer)}`)
      return answer.facts.id
    }
    return { call, propose, must: (name, input?) => runtime.runPromise(work(name, input)) }
  }
  return {
    /** With the local token. */
    operator: as({ actor: { who: "operator", host: "http" } }),
    person: (who, scopes = ["read", "write"], owner = `token:${who}`) =>
      as({ actor: { who, host: "http" }, owner, scopes }),
    requireReview: (required = true) => runtime.runPromise(setReviewRule(required)),
  }
}

export const upload = (text) => ({ upload: { name: "SKILL.md", bytes: new TextEncoder().encode(text) } })
