import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { revocations } from "../../catalog/revocation/tables.js"
import type { FindingPolicies } from "../../inspect/policy/policy-files.js"
import type { Fact } from "../../ledger/events/definition.js"
import type { Checking } from "../../ledger/gate.js"
import { readCatalog } from "../../ledger/library.js"
import { project } from "../../ledger/rows/project.js"
import type { Catalog } from "../../ledger/rows/rows.js"
import { selecting } from "../../ledger/rows/selection.js"
import { teams } from "../../sync/follow/tables.js"

const projectOf = ({ data }: Fact) =>
  Predicate.hasProperty(data, "project") && Predicate.isString(data.project) ? [data.project] : []

/** The rows of what the library itself forbids: its revocations, and the policies of the teams that it follows. */
export const libraryRules = selecting(revocations.all, teams.all)

export const hasRules = (catalog: Catalog): boolean => catalog.all(revocations).size + catalog.all(teams).size > 0

/** Holds every change to the policies that apply to it. */
export const policyGate = (policies: FindingPolicies): Checking => ({
  check: Effect.fnUntraced(function* (change) {
    const found = yield* policies.find([...new Set(change.facts.flatMap(projectOf))])
    const rules = (yield* readCatalog(libraryRules)).after(change.writes ?? change.facts.flatMap(project))
    if (found.length === 0 && !hasRules(rules)) return
    // Without a policy, no command pays for loading YAML and the rules.
    const { checkChange } = yield* Effect.promise(() => import("./check-change.js"))
    yield* checkChange(found, rules, change)
  }),
})
