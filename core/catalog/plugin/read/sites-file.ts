import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import type { Refused } from "../../../kernel/errors.js"
import { checkPattern } from "../../site/pattern.js"
import { checkJson, Filled, invalidPlugin, parseJson, Text } from "./json-file.js"

const SiteData = Schema.Struct({ pattern: Text, prompt: Filled }).annotations({
  identifier: "{pattern, prompt}",
})
export type SiteData = typeof SiteData.Type

const Sites = Schema.Array(SiteData).annotations({ identifier: 'a list of {pattern, prompt} or {"pattern": "prompt"}' })

const asList = (json: unknown) => {
  if (!Predicate.isRecord(json)) return json
  // One entry without its brackets would otherwise be read as the hosts "pattern" and "prompt".
  return "pattern" in json ? [json] : Object.entries(json).map(([pattern, prompt]) => ({ pattern, prompt }))
}

export const readSites = (
  bytes: Uint8Array,
  path: string,
): Either.Either<ReadonlyArray<SiteData>, Refused<"invalid-plugin">> =>
  Either.gen(function* () {
    const sites = yield* checkJson(Sites, asList(yield* parseJson(bytes, path)), path)
    for (const { pattern } of sites) {
      const problem = checkPattern(pattern)
      if (problem !== undefined) return yield* Either.left(invalidPlugin(`${path}: ${problem}`))
    }
    return sites
  })
