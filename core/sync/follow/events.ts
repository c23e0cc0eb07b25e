import * as Schema from "effect/Schema"
import type { Opposite } from "../../ledger/events/definition.js"
import { defineEvent } from "../../ledger/events/definition.js"
import { LAST, Report, reports, Team, teams } from "./tables.js"

/** With `previous`, it is a refresh. The skills that come and go are ordinary events of the same change. */
export const TeamFollowed = defineEvent(
  "TeamFollowed",
  Schema.Struct({ team: Team, previous: Schema.optional(Team) }),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ team }) => [teams.put(team.url, team)],
  opposite: ({ team, previous }): Opposite => [
    previous ? TeamFollowed.make({ team: previous, previous: team }) : TeamUnfollowed.make({ team }),
  ],
  describe: ({ team, previous }) => ({ summary: `${previous ? "refreshed" : "followed"} ${team.url}`, names: [] }),
})

export const TeamUnfollowed = defineEvent(
  "TeamUnfollowed",
  Schema.Struct({ team: Team }),
)({
  scope: "machine",
  undoAccess: "admin",
  project: ({ team }) => [teams.remove(team.url)],
  opposite: ({ team }): Opposite => [TeamFollowed.make({ team })],
  describe: ({ team }) => ({ summary: `stopped following ${team.url}`, names: [] }),
})

export const FollowerReported = defineEvent(
  "FollowerReported",
  Report,
)({
  scope: "machine",
  undoAccess: "admin",
  project: (report) => [reports.put(LAST, report)],
  opposite: () => [],
  describe: ({ computer }) => ({ summary: `reported what ${computer} has of this library`, names: [] }),
})
