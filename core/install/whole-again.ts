import * as Effect from "effect/Effect"
import { readFiles } from "../catalog/content.js"
import type { Plugin } from "../catalog/plugin/plugin.js"
import { describeWiring, wiringDigest } from "../catalog/plugin/wiring.js"
import { Sha256 } from "../kernel/digest.js"
import { filesOf, needsWholeConsent } from "./consent.js"
import type { Decisions } from "./install.js"
import type { Plan } from "./plan.js"
import { Questions } from "./questions.js"

/** Asks if the upgrade of a whole plugin changes its wiring. Wiring that stays as it is gets no new agreement. */
export const wholeAgain = Effect.fnUntraced(function* (installed: Plugin, { plugins }: Plan) {
  const [sha256, files] = [yield* Sha256, plugins.flatMap(({ draft }) => filesOf(draft))]
  const digest = wiringDigest(sha256, files)
  if (!digest || digest === wiringDigest(sha256, yield* readFiles(installed.digest, installed.id)))
    return { whole: false } satisfies Decisions
  const wired = [{ name: installed.id, lines: describeWiring(files) }]
  return (yield* (yield* Questions).whole(Effect.succeed(wired))) ? {} : yield* needsWholeConsent(wired)
})
