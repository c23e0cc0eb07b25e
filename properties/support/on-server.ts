// The project "cli-on-server" runs tests of the command line again, with each user's library behind a server.
import { afterAll, afterEach } from "vitest"
import { newUser, throughServer } from "./cli.js"
import { startServer } from "./server.js"

const running = new Set<() => Promise<unknown>>()
const stopAll = () => Promise.all(Array.from(running, (stop) => stop()))
afterEach(stopAll)
afterAll(stopAll)

/** A user's server has a home of its own. It starts when a test first needs it, and stops when that test ends. */
throughServer.attach = (env, extra) => {
  const operator = newUser({ ...extra, SKILLBOOK_STORE: "" })
  // A process that does not wait for `ready` fails, where it would otherwise open a library of its own.
  env.SKILLBOOK_STORE = "server-not-started:"
  let started: Promise<void> | undefined
  const start = async () => {
    const server = await startServer(operator.env)
    Object.assign(env, { SKILLBOOK_STORE: server.url, SKILLBOOK_TOKEN: server.signIn.split("#token=")[1] })
    const stop = () => {
      running.delete(stop)
      started = undefined
      return server.stop()
    }
    running.add(stop)
  }
  return () => {
    started ??= start()
    return started
  }
}
