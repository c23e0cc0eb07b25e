import { liftRevocation, revoke } from "../../catalog/revocation/operations.js"
import { teamReport, where } from "./followers.js"

/** What a server offers a team's lead and its followers. */
export const teamOperations = { revoke, liftRevocation, where, teamReport }
