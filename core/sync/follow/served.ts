import { liftRevocation, revoke } from "../../catalog/revocation/operations.js"
import { teamReport, where } from "./followers.js"
import { teamContent, teamHead, teamSnapshot } from "./publish.js"

/** What a server offers a team's lead and its followers. */
export const teamOperations = { revoke, liftRevocation, where, teamHead, teamSnapshot, teamContent, teamReport }
