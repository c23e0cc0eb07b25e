// Serves what `dev` is watching on this computer, in place of the library's own versions.
import * as Effect from "effect/Effect"
import { readServed, servedStamp } from "../../adapters/dev-session/served.js"
import { listSessions } from "../../adapters/dev-session/state.js"
import type { Client } from "../../core/app/client.js"
import { overlayOf } from "../../core/app/dev/served.js"
import { domains } from "../../core/app/domains.js"
import type { Sha256 } from "../../core/kernel/digest.js"
import { Library, libraryLayer, type Reading } from "../../core/ledger/library.js"
import type { Store } from "../../core/ledger/store/port.js"
import { skillbookHome } from "../node/home.js"

const stamp = Effect.orElseSucceed(
  Effect.try(() => servedStamp(skillbookHome())),
  () => "",
)

export const withDevOverlay = Effect.fnUntraced(function* (client: Client["Type"]) {
  const services = yield* Effect.context<Store | Sha256>()
  const beneath = yield* Library
  let latest: { readonly stamp: string; readonly library: Reading } | undefined
  const libraryAt = Effect.fnUntraced(function* (stamp: string) {
    if (latest?.stamp === stamp) return latest.library
    const layer = libraryLayer(domains, overlayOf(readServed(listSessions(skillbookHome()))))
    const library = yield* Library.pipe(Effect.provide(layer), Effect.provide(services))
    latest = { stamp, library: { ...library, beneath } }
    return latest.library
  })
  const overlaid: Client["Type"] = {
    call: (name, input) =>
      Effect.flatMap(stamp, (now) =>
        now === ""
          ? client.call(name, input)
          : Effect.provideServiceEffect(client.call(name, input), Library, libraryAt(now)),
      ),
  }
  return overlaid
})

/** Calls `announce` after each save that `dev` serves, and when it ends, until the scope closes. */
export const onDevChanged = Effect.fnUntraced(function* (announce: () => void) {
  let seen = yield* stamp
  const poll = Effect.map(Effect.delay(stamp, "200 millis"), (now) => {
    if (now !== seen) announce()
    seen = now
  })
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(poll)))
})
