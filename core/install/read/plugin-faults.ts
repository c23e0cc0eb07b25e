import * as Effect from "effect/Effect"
import type { Refused } from "../../kernel/errors.js"
import type { OpenSource } from "../../source/sources.js"
import { survey } from "../discover/survey.js"
import { readDeclared } from "./read-declared.js"
import { readingOf } from "./reading.js"

/** The folders of a source's declared plugins and unreadable manifests, each with what an add would refuse it for. */
export const pluginFaults = Effect.fnUntraced(function* (source: OpenSource) {
  const { listing, offers } = yield* survey(source.tree)
  const faults = new Map<string, Refused | undefined>()
  for (const offer of offers) {
    if (offer.kind === "unusable" && offer.broken) faults.set(offer.path, offer.error)
    if (offer.kind !== "declared") continue
    const read = Effect.as(readDeclared(readingOf(source, listing), offer), undefined)
    faults.set(offer.path, yield* Effect.catchTag(read, "Refused", Effect.succeed))
  }
  return faults
})
