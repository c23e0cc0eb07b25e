import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Schema from "effect/Schema"
import { readFiles } from "../../catalog/content.js"
import { Caller } from "../../kernel/caller.js"
import type { Sha256 } from "../../kernel/digest.js"
import { Denied, Failed, NotFound, Refused, remedy, type SkillbookError } from "../../kernel/errors.js"
import { change } from "../../ledger/change.js"
import type { Library } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { SkillInvoked } from "../events.js"
import { Grant, scopesRemedy, unconfinedRemedy } from "../grant.js"
import { type Installed, readInstalled } from "../installed.js"
import { entryPath, type JsonObject, scopesOf } from "../package/manifest.js"
import { nestingFault, unwrap } from "./output.js"
import { NEEDS_BUBBLEWRAP, problemsOf, requirementsOf } from "./readiness.js"
import { Sandbox } from "./sandbox.js"
import { callStream } from "./stream.js"

export interface Trace {
  readonly traceId: string
  readonly step?: number
}

const authorize = Effect.fnUntraced(function* ({ manifest, enabled, grant }: Installed) {
  const { id } = manifest
  if (!enabled) {
    const remedies = [remedy("switch it on", "enable", { name: id })]
    return yield* new NotFound({ code: "disabled", message: `${id} is disabled.`, facts: { id }, remedies })
  }
  if (!grant) {
    const message = `Trust: this content of ${id} is not trusted.`
    const remedies = [remedy("review and trust it", "trust", { id })]
    return yield* new Denied({ code: "untrusted", message, facts: { id }, remedies })
  }
  const { scopes } = yield* Caller
  const missing = scopesOf(manifest).filter((scope) => !(scopes ?? grant.scopes).includes(scope))
  if (missing.length === 0) return grant
  return yield* new Denied({
    code: "forbidden",
    message: `Authorization: ${id} needs the scope ${missing.join(" and ")}.${scopes ? " Use a token that has it." : ""}`,
    facts: { id, scopes: missing },
    remedies: [
      scopes
        ? remedy("make such a token", "token", { scopes: [...scopes, ...missing].join(",") })
        : scopesRemedy(id, grant, missing),
    ],
  })
})

/** The checks that need no input: trust, scopes and requirements. Gives the grant. */
export const checkCallable = Effect.fnUntraced(function* (installed: Installed) {
  const { id } = installed.manifest
  const grant = yield* authorize(installed)
  const problems = yield* problemsOf(installed.manifest, grant)
  if (problems.length === 0) return grant
  return yield* new Failed({
    code: "unmet-requirement",
    message: `Requirements: ${id} ${problems.join("; ")}. Install what it needs and call again.`,
    facts: { id, problems },
    remedies: problems.some((problem) => problem.startsWith(NEEDS_BUBBLEWRAP)) ? [unconfinedRemedy(id, grant)] : [],
  })
})

/** A call may wait long for its turn, and must not then run on trust that was withdrawn or narrowed meanwhile. */
const filesIfStillTrusted = Effect.fnUntraced(function* ({ skill }: Installed, grant: Grant) {
  const now = yield* readInstalled(skill.name)
  const granted = yield* authorize(now)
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
  const [sandbox, grant] = yield* Effect.all([Sandbox, checkCallable(installed)])
  const faults = manifest.schema?.input ? yield* sandbox.checkInput(manifest.schema.input, call.input) : []
  if (faults.length > 0) {
    const message = `Input: it does not fit the schema of ${manifest.id}: ${faults.join("; ")}.`
    return yield* new Refused({ code: "invalid-input", message })
  }
  const returned = yield* sandbox.run({
    ...call,
    id: manifest.id,
    files: Effect.provide(filesIfStillTrusted(installed, grant), yield* Effect.context<Library | Caller | Sha256>()),
    entry: entryPath(manifest.entry),
    programs: requirementsOf(manifest).map(({ program }) => program),
    grant,
  })
  // Checked before the outcome is recorded: a result that no host can write out is not a success.
  const resultFault = nestingFault(returned)
  return yield* Either.mapLeft(
    resultFault ? Either.left(`its result is ${resultFault}.`) : unwrap(returned),
    (reason) => new Failed({ code: "skill-failed", message: `Skill: ${manifest.id} failed: ${reason.slice(0, 2000)}` }),
  )
})

const outcomeOf = (exit: Exit.Exit<unknown, SkillbookError>): string => {
  if (Exit.isSuccess(exit)) return "success"
  const [failure] = Cause.failures(exit.cause)
  return failure?.code ?? (Cause.isDie(exit.cause) ? "internal" : "cancelled")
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
      catalog: selecting(),
    })
  })
  const warn = ({ message }: SkillbookError) => Effect.logWarning(`Call ${trace.traceId} is not in the log: ${message}`)
  return yield* Effect.onExit(attempt, (exit) => Effect.catchAll(record(exit), warn))
})
