import type { ContentfulStatusCode } from "hono/utils/http-status"
import type { SkillbookError } from "../../core/kernel/errors.js"

const byKind: Record<SkillbookError["_tag"], ContentfulStatusCode> = {
  Misused: 400,
  Refused: 400,
  Denied: 403,
  NotFound: 404,
  Failed: 500,
}

const byCode: Partial<Record<SkillbookError["code"], ContentfulStatusCode>> = {
  unauthenticated: 401,
  "name-taken": 409,
  "read-only": 409,
  "changed-meanwhile": 409,
  "merge-conflict": 409,
  "cannot-undo": 409,
  "not-empty": 409,
  "key-changed": 409,
  // Not 202: a client that takes any 2xx for success would say that the change was made.
  proposed: 409,
  stale: 409,
  purged: 410,
  "too-large": 413,
  busy: 429,
  "rate-limited": 429,
  unsupported: 501,
  network: 502,
  store: 503,
  "unmet-requirement": 503,
  timeout: 504,
  "store-full": 507,
}

export const statusOf = (error: SkillbookError): ContentfulStatusCode => byCode[error.code] ?? byKind[error._tag]
