import * as Effect from "effect/Effect"
import { revoke, revoking } from "../catalog/revocation/operations.js"
import { changeKeepingEdits } from "../delivery/keep-edits.js"
import { operation } from "../kernel/operation.js"

/** `revoke` on a computer with agents' folders, which the skill leaves even if it was edited there. */
export const revokeInFolders = operation({
  ...revoke,
  errors: ["changed-meanwhile", "invalid-archive", "invalid-source", "not-found", "purged", "unsafe-path"],
  run: Effect.fn("revoke")((input) => changeKeepingEdits(revoking(input))),
})
