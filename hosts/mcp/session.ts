import { ProtocolError, ProtocolErrorCode, type ServerContext } from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Runtime from "effect/Runtime"
import type { Services } from "../../core/app/services.js"
import type { SkillbookError } from "../../core/kernel/errors.js"

/** What one connection, or one HTTP request, is served with. */
export interface Session {
  /** Acts for the caller. */
  readonly runtime: Runtime.Runtime<Services>
  /** The thread of requests that name none. */
  readonly thread?: string | undefined
}

const errorCodes: Record<SkillbookError["_tag"], ProtocolErrorCode> = {
  Misused: ProtocolErrorCode.InvalidParams,
  Refused: ProtocolErrorCode.InvalidParams,
  NotFound: ProtocolErrorCode.InvalidParams,
  Denied: ProtocolErrorCode.InvalidRequest,
  Failed: ProtocolErrorCode.InternalError,
}

/** Runs the work of a request, and stops it if the client cancels. A failure becomes a JSON-RPC error. */
export const answer = async <A>(
  { runtime }: Session,
  { mcpReq }: ServerContext,
  work: Effect.Effect<A, SkillbookError, Services>,
): Promise<A> =>
  Either.getOrThrowWith(
    await Runtime.runPromise(runtime, Effect.either(work), { signal: mcpReq.signal }),
    ({ _tag, code, message }) => new ProtocolError(errorCodes[_tag], message, { code }),
  )

/**
 * One connection can serve many conversations, so it never stands for a thread. The client knows best which one a
 * request belongs to; the model can only repeat an id that it was given.
 */
export const threadOf = (session: Session, { mcpReq: { _meta } }: ServerContext, argument?: unknown) =>
  [_meta?.threadId, _meta?.["vscode.conversationId"], argument, session.thread]
    .map((id) => (typeof id === "string" || typeof id === "number" ? String(id).trim() : ""))
    .find((id) => id !== "")
