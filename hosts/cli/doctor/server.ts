import * as Effect from "effect/Effect"
import { serverAccess } from "../../../adapters/filesystem/logins.js"
import { addressOf, whoAmI } from "../../../adapters/http-client/request.js"
import { withRemedies } from "../../node/command-line.js"
import { skillbookHome } from "../../node/home.js"
import { failed, off, ok } from "./finding.js"

export const checkServer = (location: string) =>
  Effect.gen(function* () {
    const server = yield* serverAccess(skillbookHome(), location)
    const { name, scopes } = yield* whoAmI(server)
    return [
      ok(`Signed in to ${addressOf(server.url)} as ${name} (${scopes.join(", ")}).`),
      off("Its library, registry and sandbox are not checked from here. Run doctor where the server runs."),
    ]
  }).pipe(Effect.catchAll((error) => Effect.succeed([failed(withRemedies(error))])))
