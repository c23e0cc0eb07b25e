import { existsSync } from "node:fs"
import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Logger from "effect/Logger"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { listSessions } from "../../adapters/dev-session/state.js"
import { Client, localClient } from "../../core/app/client.js"
import type { Services } from "../../core/app/services.js"
import { errorData, Failed, reasonOf, type SkillbookError, type Warning } from "../../core/kernel/errors.js"
import { Progress } from "../../core/kernel/progress.js"
import { loggedText, withRemedies } from "../node/command-line.js"
import { skillbookHome, storeLocation } from "../node/home.js"
import { type NodeOptions, nodeLayer } from "../node/layer.js"
import { takingInSpool } from "../node/spool.js"
import { isFile, isServer } from "../node/store.js"
import { exitStatus, explain } from "./failure.js"
import { findOperation } from "./operations.js"
import { ProgressLine } from "./progress.js"
import { INTERRUPTED, Signals } from "./signals.js"
import { inert, inertData, inertJson, paintNotice, print } from "./terminal.js"

/** Words for a result, whose strings are already inert. Not called under --json. */
export type Render<A> = (result: A) => string | undefined

/** Work that reaches the library through operations alone. */
type Work<A> = Effect.Effect<A, SkillbookError, Client | Progress | Scope.Scope>

/** For a `dev` whose guard died with it, as in a power cut. */
const endKilledDev = () =>
  listSessions(skillbookHome()).length === 0
    ? Effect.void
    : Effect.flatMap(
        Effect.promise(() => import("../../adapters/dev-session/session.js")),
        ({ endStoppedSessions }) => endStoppedSessions(skillbookHome()),
      )

/** A suggested command that names no server. */
const SUGGESTION = /"skillbook (?![^"]*https?:)/

const MOST_WARNINGS = 10
const MOST_OF_A_KIND = 3

/** One run of the command line: its options, its streams and its exit status. */
export class Cli {
  /** The value of --store. */
  store: string | undefined
  readonly progress = new ProgressLine()
  readonly signals = new Signals()

  constructor(public json: boolean) {}

  configure(options: { readonly json?: boolean; readonly store?: string }): void {
    this.json = options.json === true
    this.store = options.store
  }

  /** Whether there is a person to ask. */
  get interactive(): boolean {
    return !this.json && process.stdin.isTTY === true && process.stderr.isTTY === true
  }

  /** The store's address, if it is a server. */
  get server(): string | undefined {
    const location = storeLocation(this.store)
    return isServer(location) ? location : undefined
  }

  /** Runs work on the library, in a file, in Postgres or behind a server, and prints its result or its error. */
  async run<A>(work: Work<A>, render: Render<A>): Promise<void> {
    const location = this.server
    if (!location) return this.runLocal(work, render)
    const { serverClient } = await import("./server-client.js")
    const client = Effect.map(serverClient(location), takingInSpool(location))
    return this.runAlone(Effect.provideServiceEffect(work, Client, client), render)
  }

  /** The same for work that needs more than operations, and so cannot run against a server. */
  runLocal<A>(
    work: Effect.Effect<A, SkillbookError, Client | Services | Scope.Scope>,
    render: Render<A>,
    store: NodeOptions["store"] = this.store,
  ): Promise<void> {
    const layer = nodeLayer({ host: "cli", store, progress: this.progress, sources: { aroundGit: this.signals.trap } })
    const local = localClient(findOperation)
    const client = typeof store === "object" ? local : Effect.map(local, takingInSpool(store))
    return this.runAlone(
      Effect.provide(Effect.provideServiceEffect(Effect.scoped(work), Client, client), layer),
      render,
    )
  }

  /** For work that only looks: an empty store in memory where there is no library yet, so that none is made. */
  async previewStore(): Promise<NodeOptions["store"]> {
    const location = storeLocation(this.store)
    if (!isFile(location) || existsSync(location)) return undefined
    return (await import("../../adapters/memory/store.js")).memoryStore()
  }

  /** The same as `run`, for work that only looks. */
  async preview<A>(work: Work<A>, render: Render<A>): Promise<void> {
    const store = await this.previewStore()
    return store ? this.runLocal(work, render, store) : this.run(work, render)
  }

  /** The same for work that needs no library, or opens its own. */
  async runAlone<A>(work: Effect.Effect<A, SkillbookError, Progress | Scope.Scope>, render: Render<A>): Promise<void> {
    const logger = Logger.make(({ message }) => this.warn([{ code: "log", message: loggedText(message) }]))
    const exit = await this.signals.run(
      Effect.zipRight(endKilledDev(), Effect.scoped(work)).pipe(
        Effect.provideService(Progress, this.progress),
        Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
      ),
    )
    this.progress.clear()
    if (Exit.isSuccess(exit)) {
      const text = this.json ? inertJson(exit.value) : render(inertData(exit.value))
      print(text)
      return this.#remindOfStore(text)
    }
    if (Cause.isInterruptedOnly(exit.cause)) return this.exitWith(INTERRUPTED)
    Option.match(Cause.failureOption(exit.cause), {
      onSome: (error) => this.fail(error),
      onNone: () => this.crash(Cause.squash(exit.cause)),
    })
  }

  /** A line for people, on standard error. */
  note(text: string): void {
    this.progress.clear()
    process.stderr.write(`${text}\n`)
  }

  warn(warnings: ReadonlyArray<Warning>): void {
    // One kind of warning, said of many skills, must not crowd out the others.
    const kinds = Object.values(Arr.groupBy(warnings, ({ code }) => code))
    const few = warnings.length > MOST_WARNINGS ? kinds.flatMap((kind) => kind.slice(0, MOST_OF_A_KIND)) : warnings
    const lines = few.slice(0, MOST_WARNINGS).map((warning) => inert(withRemedies(warning)))
    if (warnings.length > lines.length) lines.push(`and ${warnings.length - lines.length} more, which --json lists`)
    for (const line of lines) this.note(`${paintNotice.yellow("warning:")} ${line}`)
  }

  /** For a result that is printed as usual and still means failure, such as a check that did not pass. */
  exitWith(status: number): void {
    process.exitCode = status
  }

  fail(error: SkillbookError): void {
    if (this.json) print(inertJson({ error: { ...errorData(error), message: withRemedies(error) } }))
    else this.note(explain(error))
    this.#remindOfStore(withRemedies(error))
    this.exitWith(exitStatus[error._tag])
  }

  /** Typed as it is shown, a suggested `undo` would take back a change to this computer's library, not the server's. */
  #remindOfStore(shown = ""): void {
    if (this.json || !this.store || !isServer(this.store) || !SUGGESTION.test(shown)) return
    this.note(paintNotice.dim(inert(`For this server's library, add --store ${this.store} to that command.`)))
  }

  crash(defect: unknown): void {
    if (process.env.SKILLBOOK_DEBUG) console.error(defect)
    const message = `Skillbook met something it did not expect: ${reasonOf(defect)}\n"skillbook verify" checks the library; SKILLBOOK_DEBUG=1 shows where this happened.`
    this.fail(new Failed({ code: "internal", message }))
  }
}
