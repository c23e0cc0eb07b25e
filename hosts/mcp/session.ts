import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Runtime from "effect/Runtime"
import type { Client } from "../../core/app/client.js"
import { errorForModel } from "../../core/app/tools/model-tool.js"
import { listSkills, loadSkill, readSkillFile, searchSkills } from "../../core/app/tools/tools.js"
import type { Remedy, SkillbookError } from "../../core/kernel/errors.js"
import { commandLineOf } from "../node/command-line.js"

/** What one connection, or one HTTP request, is served with. */
export interface Session {
  /** Acts for the caller. */
  readonly runtime: Runtime.Runtime<Client>
  /** The thread of requests that name none. */
  readonly thread?: string | undefined
  /** The skills that an agent finds in its own folders. Only a server that the agent itself started can tell. */
  readonly skillsVisibleTo?: (agent: string) => ReadonlyArray<string>
}

/** The client behind one request. */
export interface Asker {
  /** Its id among the agents, if it is one of them. */
  readonly agent: string
  /** The skills that it has without this server, which are not offered again. */
  readonly inFolders: () => ReadonlyArray<string>
  /** Changes when its context is compacted. */
  readonly window: string | undefined
}

/** The clients whose names are not their agents' ids. */
const agentsByClient = new Map([
  ["codex-mcp-client", "codex"],
  ["gemini-cli-mcp-client", "gemini-cli"],
  ["cursor-vscode", "cursor"],
])

/** A 2026 client names itself in each request, and an older one when it connects. */
export const askerOf = (session: Session, server: Server, { mcpReq }: ServerContext): Asker => {
  const envelope: Readonly<Record<string, unknown>> = mcpReq.envelope ?? {}
  const client = envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion()
  const name = isSpecType.Implementation(client) ? client.name.toLowerCase() : ""
  const [agent, window] = [agentsByClient.get(name) ?? name, mcpReq._meta?.windowId]
  return {
    agent,
    inFolders: () => session.skillsVisibleTo?.(agent) ?? [],
    window: typeof window === "string" && window !== "" ? window : undefined,
  }
}

const errorCodes: Record<SkillbookError["_tag"], ProtocolErrorCode> = {
  Misused: ProtocolErrorCode.InvalidParams,
  Refused: ProtocolErrorCode.InvalidParams,
  NotFound: ProtocolErrorCode.InvalidParams,
  Denied: ProtocolErrorCode.InvalidRequest,
  Failed: ProtocolErrorCode.InternalError,
}

export const text = (text: string): CallToolResult => ({ content: [{ type: "text", text }] })

const forUser = ({ purpose, operation, input }: Remedy) =>
  operation === undefined
    ? `The user can ask again, and ${purpose}.`
    : `The user can run "${commandLineOf(operation, input)}" to ${purpose}.`

/** A cause and its remedies, for a model. */
export const explain = (error: Pick<SkillbookError, "message" | "remedies">) =>
  errorForModel(error, [loadSkill, listSkills, searchSkills, readSkillFile], forUser)

/** For a list, which is empty to a caller who lacks its scope. */
export const orNone = <A>(list: Effect.Effect<ReadonlyArray<A>, SkillbookError, Client>) =>
  Effect.catchIf(
    list,
    ({ code }) => code === "forbidden",
    () => Effect.succeed([]),
  )

/** For a look-up, where what is missing or disabled is no error. */
export const ifFound = <A>(found: Effect.Effect<A, SkillbookError, Client>) =>
  Effect.catchTag(found, "NotFound", () => Effect.succeed(undefined))

/** Runs the work of a request, and stops it if the client cancels. A failure becomes a JSON-RPC error. */
export const answer = async <A>(
  { runtime }: Session,
  { mcpReq }: ServerContext,
  work: Effect.Effect<A, SkillbookError, Client>,
): Promise<A> =>
  Either.getOrThrowWith(
    await Runtime.runPromise(runtime, Effect.either(work), { signal: mcpReq.signal }),
    (error) => new ProtocolError(errorCodes[error._tag], explain(error), { code: error.code }),
  )

/**
 * One connection can serve many conversations, so it never stands for a thread. The client knows best which one a
 * request belongs to; the model can only repeat an id that it was given.
 */
export const threadOf = (session: Session, { mcpReq: { _meta } }: ServerContext, argument?: unknown) =>
  [_meta?.threadId, _meta?.["vscode.conversationId"], argument, session.thread]
    .map((id) => (typeof id === "string" || typeof id === "number" ? String(id).trim() : ""))
    .find((id) => id !== "")
