import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Flag } from "../../delivery/agents/destination.js"
import { isUsersPolicy, PolicyFiles } from "../../inspect/policy/policy-files.js"
import { ErrorData, errorData, Warning } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { errors, Refreshed } from "./refreshed.js"
import { teams } from "./tables.js"

// Every sync runs this operation, so one with no team and no policy loads neither.
const loadFollowing = Effect.promise(() => import("./operations.js"))
const loadRevoking = Effect.promise(() => import("./switch-off-revoked.js"))

const Followed = Schema.Struct({
  ...Refreshed.fields,
  error: Schema.optional(ErrorData.annotations({ description: "Why it was not refreshed. It stays as it was" })),
})

export const refreshTeams = operation({
  summary: "Refresh every team that is followed, and switch off what the user's policy revokes",
  access: "admin",
  input: Schema.Struct({ dryRun: Flag }),
  output: Schema.Struct({ followed: Schema.Array(Followed), warnings: Schema.Array(Warning) }),
  errors,
  run: Effect.fn("refreshTeams")(function* ({ dryRun = false }) {
    const all = (yield* readCatalog(selecting(teams.all))).all(teams).values()
    const followed = yield* Effect.forEach(all, (team) =>
      loadFollowing.pipe(
        Effect.flatMap(({ refreshTeam }) => refreshTeam(team, dryRun)),
        // One that fails does not stop the others.
        Effect.catchAll((error) =>
          Effect.succeed({ url: team.url, changes: [], heldBack: [], warnings: [], error: errorData(error) }),
        ),
      ),
    )
    const files = (yield* (yield* PolicyFiles).find([], { quick: true })).filter(isUsersPolicy)
    return { followed, warnings: files.length > 0 ? yield* (yield* loadRevoking).switchOffRevoked(files, dryRun) : [] }
  }),
})
