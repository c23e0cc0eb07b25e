import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { readBase } from "../../catalog/content.js"
import { isScript } from "../../catalog/skill/read/scripts.js"
import { sameText } from "../../files/line-endings.js"
import type { Consent } from "../../install/consent.js"
import { Refused, retryWith } from "../../kernel/errors.js"
import { keyOf } from "../lock/pin.js"
import { carriedBy } from "../lock/pinning.js"
import { consentTo } from "../lock/script-consent.js"
import type { LastWritten } from "../plan/pins.js"
import { type Candidate, withoutNewScripts } from "./candidates.js"
import { isWhole } from "./installed.js"

type Installed = ReadonlyMap<string, LastWritten> | undefined

/** The scripts that an update would bring. In a project, only those that this library wrote there are agreed to. */
const unseenIn = Effect.fnUntraced(function* ({ tracked, upstream, base, harmless }: Candidate, installed: Installed) {
  // A runnable skill is code by nature, and trusting it is the consent.
  if (tracked.kind === "runnable") return []
  const arriving = upstream.files.filter(isScript)
  if (tracked.scope === "library")
    return arriving.filter(({ path }) => harmless.has(path) || !base.some((file) => file.path === path))

  const last = installed?.get(keyOf(tracked))
  const written = last ? yield* readBase(last.installed.digest, tracked.name) : []
  const agreed = new Map(written.filter(isScript).map(({ path, bytes }) => [path, bytes]))
  // Whoever can commit to the project can put a script in the lock itself.
  const carried = carriedBy(tracked.pin).filter((file) => {
    const known = agreed.get(file.path)
    return isScript(file) && !(known && sameText(known, file.bytes))
  })
  const unseen = [...arriving.filter(({ path }) => !agreed.has(path)), ...carried]
  return [...new Map(unseen.map((file) => [file.path, file])).values()]
})

/** Asks once about every new script. Gives the updates as the answer leaves them, and those that it rules out. */
export const withScriptsSettled = Effect.fnUntraced(function* (
  newer: ReadonlyArray<Candidate>,
  installed: Installed,
  given: Consent | undefined,
  whole: boolean | undefined,
) {
  const all = yield* Effect.forEach(newer, (one) =>
    // To take a plugin whole is to take its scripts too.
    Effect.map(unseenIn(one, installed), (files) => ({
      one,
      name: one.tracked.name,
      files: whole && !given && isWhole(one.tracked) ? [] : files,
    })),
  )
  const carriers = new Map(all.filter(({ files }) => files.length > 0).map((carrier) => [carrier.name, carrier]))
  const answer = yield* Effect.either(consentTo([...carriers.values()], given, "update"))
  const consent = Either.getOrUndefined(answer)
  const settled: Array<Candidate> = []
  const refused = new Map<Candidate, Refused<"needs-script-consent" | "needs-confirmation">>()
  for (const { one, name, files } of all) {
    const next = files.length === 0 ? one : consent === "drop" ? withoutNewScripts(one) : { ...one, consent }
    settled.push(next)
    if (files.length > 0 && Either.isLeft(answer)) refused.set(next, answer.left)
    if (consent === "drop" && (yield* unseenIn(next, installed)).length > 0) {
      const message = `${name} is pinned with scripts that you have not agreed to, and the lock would keep them.`
      const remedies = [retryWith("keep them", { scripts: "keep" })]
      refused.set(next, new Refused({ code: "needs-script-consent", message, facts: { name }, remedies }))
    }
  }
  return { settled, refused }
})
