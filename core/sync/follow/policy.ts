import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { parsePolicy } from "../../inspect/policy/policy.js"
import { sourceName } from "../../inspect/policy/source-name.js"
import { FOLLOWED } from "../../kernel/origin.js"
import { readContent } from "../../ledger/library.js"
import type { Team } from "./tables.js"

/** A team's policy, if it has one. It always allows the team itself as a source. */
export const teamPolicy = ({ url, policy }: Pick<Team, "url" | "policy">) =>
  Effect.map(readContent(policy ? [policy] : []), (found) =>
    Array.from(found.values(), (bytes) =>
      Either.map(parsePolicy({ path: `${url}/policy.yaml`, bytes }), (rules) => ({
        ...rules,
        allow: rules.allow && [...rules.allow, sourceName({ kind: FOLLOWED, location: url })],
      })),
    ),
  )
