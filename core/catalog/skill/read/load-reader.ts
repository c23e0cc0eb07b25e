import * as Effect from "effect/Effect"

/** The SKILL.md reader brings a YAML parser, which a page that only serves skills should not have to fetch. */
export const loadReader = Effect.promise(() => import("./read.js"))
