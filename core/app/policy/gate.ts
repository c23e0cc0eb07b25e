import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import type { FindingPolicies } from "../../inspect/policy/policy-files.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Checking } from "../../ledger/gate.js"

const projectOf = ({ data }: Fact) =>
  Predicate.hasProperty(data, "project") && Predicate.isString(data.project) ? [data.project] : []

/** Holds every change to the policies that apply to it. */
export const policyGate = (policies: FindingPolicies): Checking => ({
  check: Effect.fnUntraced(function* (change) {
    const found = yield* policies.find([...new Set(change.facts.flatMap(projectOf))])
    if (found.length === 0) return
    // Without a policy, no command pays for loading YAML and the rules.
    const { checkChange } = yield* Effect.promise(() => import("./check-change.js"))
    yield* checkChange(found, change)
  }),
})
