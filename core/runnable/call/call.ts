import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { readFiles } from "../../catalog/content.js"
import { Caller, type Identity } from "../../kernel/caller.js"
import type { Sha256 } from "../../kernel/digest.js"
import { Denied, Failed, NotFound, Refused, type SkillbookError } from "../../kernel/errors.js"
import { change } from "../../ledger/change.js"
import { currentCatalog, type Library } from "../../ledger/library.js"
import { SkillInvoked } from "../events.js"
import { Grant, trustCommand } from "../grant.js"
import { findInstalled, type Installed } from "../installed.js"
import { entryPath, type JsonObject, scopesOf } from "../package/manifest.js"
import { unwrap } from "./output.js"
import { problemsOf, requirementsOf } from "./readiness.js"
import { Sandbox } from "./sandbox.js"
import { callStream } from "./stream.js"

export interface Trace {
  readonly traceId: string
  readonly step?: number
}

const authorize = (
  { manifest, enabled, grant }: Installed,
  caller: Identity,
): Either.Either<Grant, Denied | NotFound> => {
  const { id } = manifest
  if (!enabled) {
    return Either.left(new NotFound({ code: "disabled", message: `${id} is disabled. Run "skillbook enable ${id}".` }))
  }
  if (!grant) {
    const message = `Trust: this content of ${id} is not trusted. Review it, then run "skillbook trust ${id}".`
    return Either.left(new Denied({ code: "untrusted", message }))
  }
  const missing = scopesOf(manifest).filter((scope) => !(caller.scopes ?? grant.scopes).includes(scope))
  if (missing.length === 0) return Either.right(grant)
  const way = caller.scopes
    ? 'Use a token that has it, such as one from "skillbook token --scope".'
    : `Grant it with "${trustCommand(id, { ...grant, scopes: [...grant.scopes, ...missing] })}".`
  const message = `Authorization: ${id} needs the scope ${missing.join(" and ")}. ${way}`
  return Either.left(new Denied({ code: "forbidden", message }))
}

/** All that can be known about a call before its input is. */
export const clear = Effect.fnUntraced(function* (installed: Installed) {
  const grant = yield* authorize(installed, yield* Caller)
  const problems = yield* problemsOf(installed.manifest, grant)
  if (problems.length === 0) return grant
  const message = `Requirements: ${installed.manifest.id} ${problems.join("; ")}. Install what it needs and call again.`
  return yield* new Failed({ code: "unmet-requirement", message })
})

/** A call may wait long for its turn, and must not then run on trust that was withdrawn or narrowed meanwhile. */
const filesIfStillTrusted = Effect.fnUntraced(function* ({ skill }: Installed, grant: Grant) {
  const now = yield* findInstalled(yield* currentCatalog, skill.name)
  const granted = yield* authorize(now, yield* Caller)
  if (now.skill.digest !== skill.digest || !Schema.equivalence(Grant)(granted, grant)) {
    const message = `Trust: ${skill.name} or its grant changed while this call waited. Call again.`
    return yield* new Denied({ code: "untrusted", message })
  }
  return yield* readFiles(skill.digest, skill.name)
})

export const execute = Effect.fnUntraced(function* (
  installed: Installed,
  call: Trace & { readonly input: unknown; readonly context: JsonObject },
) {
  const { manifest } = installed
  const [sandbox, grant] = yield* Effect.all([Sandbox, clear(installed)])
  const faults = manifest.schema?.input ? yield* sandbox.checkInput(manifest.schema.input, call.input) : []
  if (faults.length > 0) {
    const message = `Input: it does not fit the schema of ${manifest.id}: ${faults.join("; ")}.`
    return yield* new Refused({ code: "invalid-input", message })
  }
  const returned = yield* sandbox.run({
    ...call,
    files: Effect.provide(filesIfStillTrusted(installed, grant), yield* Effect.context<Library | Caller | Sha256>()),
    entry: entryPath(manifest.entry),
    programs: requirementsOf(manifest).map(({ program }) => program),
    grant,
  })
  return yield* Either.mapLeft(
    unwrap(returned),
    (reason) => new Failed({ code: "skill-failed", message: `Skill: ${manifest.id} failed: ${reason.slice(0, 2000)}` }),
  )
})

const outcomeOf = (exit: Exit.Exit<unknown, SkillbookError>): string => {
  if (Exit.isSuccess(exit)) return "success"
  return Option.match(Cause.failureOption(exit.cause), { onSome: ({ code }) => code, onNone: () => "cancelled" })
}

/** Records how an attempt ends. If the store cannot take that, the result still stands: the skill has already acted. */
export const recorded = Effect.fnUntraced(function* <A, R>(
  { skill: { id, name, digest } }: Installed,
  trace: Trace,
  attempt: Effect.Effect<A, SkillbookError, R>,
) {
  const started = yield* Clock.currentTimeMillis
  const record = Effect.fnUntraced(function* (exit: Exit.Exit<A, SkillbookError>) {
    const durationMs = (yield* Clock.currentTimeMillis) - started
    const data = { id, name, digest, ...trace, outcome: outcomeOf(exit), durationMs }
    yield* change(() => Effect.succeed({ facts: [SkillInvoked.make(data)], result: undefined }), {
      stream: callStream((yield* Caller).owner, trace.traceId),
    })
  })
  const warn = ({ message }: SkillbookError) => Effect.logWarning(`Call ${trace.traceId} is not in the log: ${message}`)
  return yield* Effect.onExit(attempt, (exit) => Effect.catchAll(record(exit), warn))
})
