import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { Failed } from "../../core/kernel/errors.js"
import { type TeamServer, TeamServers } from "../../core/sync/follow/port.js"
import { loginsIn, serverAccess, serverUrl } from "../filesystem/logins.js"
import { addressOf, request } from "./request.js"

const asksForToken = Schema.is(Schema.Struct({ error: Schema.Struct({ code: Schema.Literal("unauthenticated") }) }))

const within = <A, E>(seconds: number, location: string, work: Effect.Effect<A, E>) =>
  Effect.timeoutFail(work, {
    duration: seconds * 1000,
    onTimeout: () => new Failed({ code: "timeout", message: `${location} did not answer within ${seconds} seconds.` }),
  })

/** An address that does not answer is left to git, which may have a proxy or a rewrite for it. */
const isServer = (location: string) =>
  Effect.gen(function* () {
    if (/\.git\/*$/.test(location)) return false
    const route = `${addressOf(yield* serverUrl(location))}/api/v1/whoami`
    const answer = Effect.tryPromise(async (signal) => (await fetch(route, { redirect: "manual", signal })).json())
    return asksForToken(yield* within(15, location, answer))
  }).pipe(Effect.orElseSucceed(() => false))

/** SKILLBOOK_TOKEN is meant for one server. It is not sent to a team with a login of its own, or if another is the store. */
const isVariableFor = (home: string, location: string) => {
  const store = URL.parse(process.env.SKILLBOOK_STORE ?? "")
  const isForStore = store !== null && /^https?:$/.test(store.protocol) && addressOf(store) !== location
  return !isForStore && !loginsIn(home).includes(location)
}

const open = Effect.fnUntraced(function* (home: string, typed: string) {
  const location = addressOf(yield* serverUrl(typed))
  const server: TeamServer = {
    location,
    call: Effect.fnUntraced(function* (name, { input, output }, given) {
      const json = yield* Effect.orDie(ParseResult.encode(input)(given))
      const asking = request(
        yield* serverAccess(home, location, { fromVariable: isVariableFor(home, location) }),
        name,
        output,
        json,
      )
      return yield* within(name === "teamContent" ? 600 : 30, location, asking)
    }),
  }
  return server
})

/** Teams' servers, with the tokens that are saved in `home`. */
export const teamServers = (home: string): Layer.Layer<TeamServers> =>
  Layer.succeed(TeamServers, { isServer, open: (url) => open(home, url) })
