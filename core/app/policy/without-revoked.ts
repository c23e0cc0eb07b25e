import * as Effect from "effect/Effect"
import { PolicyFiles } from "../../inspect/policy/policy-files.js"
import type { Access } from "../../kernel/caller.js"
import type { SkillbookError } from "../../kernel/errors.js"
import { textOf } from "../../kernel/text.js"

/** A policy file changes without an event. So work that only reads or runs skills sees what one revokes as switched off. */
export const withoutRevoked = <A, R>(access: Access, work: Effect.Effect<A, SkillbookError, R>) =>
  Effect.gen(function* () {
    if (access === "write" || access === "admin") return yield* work
    const found = yield* (yield* PolicyFiles).find([], { quick: true })
    const revoking = found.flatMap((file) => ("bytes" in file && textOf(file.bytes).includes("revoked") ? [file] : []))
    if (revoking.length === 0) return yield* work
    const { hideRevoked } = yield* Effect.promise(() => import("./hide-revoked.js"))
    return yield* hideRevoked(revoking, work)
  })
