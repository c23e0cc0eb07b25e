import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { afterEach, expect, it, vi } from "vitest"
import { TeamServers } from "../../core/sync/follow/port.js"
import { loopback } from "../../properties/support/loopback.js"
import { scratch } from "../../properties/support/scratch.js"
import { saveLogin } from "../filesystem/logins.js"
import { teamServers } from "./team-servers.js"

afterEach(() => vi.unstubAllEnvs())

it("sends SKILLBOOK_TOKEN to a team only where it can be meant for no other server", async () => {
  const [home, team] = [scratch(), await loopback((_, response) => response.end("{}"))]
  const tokenSent = async () => {
    const asking = Effect.flatMap(TeamServers, ({ open }) => open(team.url)).pipe(
      Effect.flatMap(({ call }) => call("teamState", { input: Schema.Object, output: Schema.Object }, {})),
    )
    await Effect.runPromiseExit(Effect.provide(asking, teamServers(home)))
    return team.requests.pop()?.headers.authorization
  }
  vi.stubEnv("SKILLBOOK_TOKEN", "given")
  expect(await tokenSent()).toBe("Bearer given")
  vi.stubEnv("SKILLBOOK_STORE", "https://another.invalid")
  expect(await tokenSent()).toBeUndefined()
  vi.stubEnv("SKILLBOOK_STORE", undefined)
  await Effect.runPromise(saveLogin(home, new URL(team.url), { token: "saved" }))
  expect(await tokenSent()).toBe("Bearer saved")
  team.close()
})
