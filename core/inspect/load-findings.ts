import * as Effect from "effect/Effect"

/** The rules bring a YAML parser and secretlint's patterns, which a page should not fetch until it inspects. */
export const loadFindings = Effect.promise(() => import("./findings.js"))
