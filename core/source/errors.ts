import type { ErrorWith } from "../kernel/operation.js"

/** What opening a source can fail with, beside what any operation can. */
export const SOURCE_ERRORS = [
  "not-found",
  "unauthenticated",
  "invalid-source",
  "invalid-archive",
  "unsafe-path",
  "digest-mismatch",
] as const

export type SourceError = ErrorWith<(typeof SOURCE_ERRORS)[number]>
