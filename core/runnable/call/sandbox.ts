import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { LoadedFile } from "../../files/tree/tree.js"
import { Failed, type SkillbookError } from "../../kernel/errors.js"
import type { Confinement, Grant } from "../grant.js"
import type { JsonObject } from "../package/manifest.js"
import type { Probe, Requirement } from "../package/requirement.js"

export interface Job {
  /** The skill's name in the library. */
  readonly id: string
  /** Read once the job's turn has come, so that a queue holds no packages. */
  readonly files: Effect.Effect<ReadonlyArray<LoadedFile>, SkillbookError>
  readonly entry: string
  /** The programs it requires, which must be visible to it. */
  readonly programs: ReadonlyArray<string>
  readonly grant: Grant
  readonly traceId: string
  readonly input: unknown
  readonly context: JsonObject
}

/** Everything that executes what a package brought, its schema included: a pattern is a program too. */
export interface SandboxPort {
  readonly confinement: Effect.Effect<Confinement, Failed>
  /** Starts the program only where the requirement has a range. */
  readonly probe: (requirement: Requirement) => Effect.Effect<Probe, Failed>
  /** Makes the next probe of each program ask it again. */
  readonly forgetProbes: Effect.Effect<void, Failed>
  /** Why the schema cannot be used; nothing if it can. */
  readonly checkSchema: (schema: JsonObject) => Effect.Effect<ReadonlyArray<string>, Failed>
  /** Where the input breaks the schema; nothing if it fits. */
  readonly checkInput: (schema: JsonObject, input: unknown) => Effect.Effect<ReadonlyArray<string>, Failed>
  /** What the handler returned. No process or folder outlives the effect, however it ends. */
  readonly run: (job: Job) => Effect.Effect<unknown, SkillbookError>
}

const unsupported = Effect.suspend(
  () =>
    new Failed({
      code: "unsupported",
      message: "Runnable skills need a runtime, and there is none here. Use the command line or a Skillbook server.",
    }),
)

export class Sandbox extends Context.Tag("skillbook/Sandbox")<Sandbox, SandboxPort>() {}

/** For a host that cannot start processes, such as a page. */
export const noSandbox: SandboxPort = {
  confinement: unsupported,
  probe: () => unsupported,
  forgetProbes: unsupported,
  checkSchema: () => unsupported,
  checkInput: () => unsupported,
  run: () => unsupported,
}

/** JavaScript is imported for its `handle`, unless it is marked as a program by a shebang and an execute bit. */
export const isModuleName = (path: string): boolean => /\.[cm]?js$/i.test(path)
export const isModule = ({ path, executable, bytes }: LoadedFile): boolean =>
  isModuleName(path) && !(executable && bytes[0] === 0x23 && bytes[1] === 0x21)
