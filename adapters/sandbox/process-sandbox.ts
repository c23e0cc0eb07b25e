import { tmpdir } from "node:os"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { Denied, Failed, Refused } from "../../core/kernel/errors.js"
import { isModule, type Job, type SandboxPort } from "../../core/runnable/call/sandbox.js"
import { type Confinement, unconfinedRemedy } from "../../core/runnable/grant.js"
import { findBubblewrap } from "./bubblewrap.js"
import { callFolder } from "./call-folder.js"
import { resultOf } from "./ending.js"
import { makeInputCheck, schemaProblems } from "./input-schema.js"
import { launchOf } from "./launch.js"
import { type Limits, limitsFrom, MiB, variableOf } from "./limits.js"
import { makeProbe } from "./programs.js"
import { supervise } from "./supervise.js"

/** Lets a number of calls run and a number wait, and refuses the rest at once. */
const makeQueue = ({ concurrency, queue }: Limits) => {
  const turns = Effect.unsafeMakeSemaphore(concurrency)
  let admitted = 0
  const message = `Runtime: ${concurrency} calls are running and ${queue} waiting. Try again shortly, or raise ${variableOf("queue")}.`
  const admit = Effect.suspend(() =>
    admitted >= concurrency + queue ? new Failed({ code: "rate-limited", message }) : Effect.succeed(admitted++),
  )
  return <A, E>(call: Effect.Effect<A, E>): Effect.Effect<A, E | Failed> =>
    Effect.acquireUseRelease(
      admit,
      () => turns.withPermits(1)(call),
      () => Effect.sync(() => admitted--),
    )
}

/** Runs each job as a process of its own, in the best confinement that this machine has. */
export const makeProcessSandbox = Effect.fnUntraced(function* (
  home: string,
  env: NodeJS.ProcessEnv,
): Effect.fn.Return<SandboxPort, Failed> {
  const standard = yield* limitsFrom(env)
  const inTurn = makeQueue(standard)
  let probe = makeProbe(env)
  const checkInput = makeInputCheck()
  const bubblewrap = Effect.uninterruptible(yield* Effect.cached(findBubblewrap(env)))

  const execute = Effect.fnUntraced(function* (job: Job, stdin: string) {
    const { timeoutSeconds = standard.timeoutSeconds, memoryMiB = standard.memoryMiB, unconfined } = job.grant
    const limits = { ...standard, timeoutSeconds, memoryMiB }
    const machine = { env, home, bubblewrap: Either.getOrUndefined(yield* bubblewrap) }
    const files = yield* job.files
    const module = files.some((file) => file.path === job.entry && isModule(file))
    if (!module && !unconfined && machine.bubblewrap === undefined) {
      const message = "Sandbox: only bubblewrap can confine an executable. Install it."
      return yield* new Denied({ code: "untrusted", message, remedies: [unconfinedRemedy(job.id, job.grant)] })
    }
    const folder = yield* callFolder(env.TMPDIR || tmpdir(), files, job.entry)
    const ending = yield* supervise(launchOf(machine, job, { folder, isModule: module, limits, stdin }), limits)
    return yield* resultOf(ending, module, limits, job)
  }, Effect.scoped)

  const run = Effect.fn("Sandbox.run")(function* (job: Job) {
    const stdin = yield* Effect.try({
      try: () => JSON.stringify({ input: job.input, context: job.context }),
      catch: () => new Refused({ code: "invalid-input", message: "Input: it is not JSON, or is nested too deeply." }),
    })
    if (Buffer.byteLength(stdin) > standard.inputMiB * MiB) {
      const message = `Input: it is over ${standard.inputMiB} MiB. Send less, or raise ${variableOf("inputMiB")}.`
      return yield* new Refused({ code: "too-large", message })
    }
    return yield* inTurn(execute(job, stdin))
  })

  return {
    confinement: Effect.map(
      bubblewrap,
      Either.match({
        onLeft: (reason): Confinement => ({ kind: "node-permissions", reason }),
        onRight: (): Confinement => ({ kind: "bubblewrap" }),
      }),
    ),
    probe: (requirement) => probe(requirement),
    forgetProbes: Effect.sync(() => {
      probe = makeProbe(env)
    }),
    checkSchema: (schema) => Effect.sync(() => schemaProblems(schema)),
    checkInput: (schema, input) => Effect.sync(() => checkInput(schema, input)),
    run,
  }
})
