import type { SkillbookError } from "../../../core/kernel/errors.js"

/** What both back ends reject with when the library says no. */
export type Refusal = Error & Pick<SkillbookError, "code" | "details" | "facts" | "remedies">

export const isRefusal = (cause: unknown): cause is Refusal =>
  cause instanceof Error && "code" in cause && typeof cause.code === "string"

export const codeOf = (cause: unknown) => (isRefusal(cause) ? cause.code : undefined)
