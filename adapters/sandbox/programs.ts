import { execFile } from "node:child_process"
import { accessSync, constants, statSync } from "node:fs"
import { homedir } from "node:os"
import { delimiter, dirname, isAbsolute, join, parse } from "node:path"
import * as Effect from "effect/Effect"
import { type Probe, type Requirement, versionIn } from "../../core/runnable/package/requirement.js"

/** Relative entries are left out: they would find programs in whatever folder Skillbook was started from. */
const searchPath = (env: NodeJS.ProcessEnv): ReadonlyArray<string> =>
  (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder))

const isProgram = (path: string) => {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export const findProgram = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  searchPath(env)
    .map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name))
    .find(isProgram)

/** The variables that any program needs, and none that could hold a secret. */
export const minimalEnvironment = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv => ({
  PATH: [...new Set([...searchPath(env), dirname(process.execPath)])].join(delimiter),
  LANG: "C.UTF-8",
  ...(process.platform === "win32" && { SystemRoot: env.SystemRoot }),
})

export interface Answer {
  readonly ok: boolean
  readonly output: string
}

/** Runs a short command with no shell, no input and a time limit. */
export const ask = (env: NodeJS.ProcessEnv, program: string, args: ReadonlyArray<string>) =>
  Effect.async<Answer>((resume, signal) => {
    const options = {
      env: { ...minimalEnvironment(env), HOME: homedir() },
      cwd: parse(program).root,
      timeout: 5000,
      killSignal: "SIGKILL",
      maxBuffer: 64 * 1024,
      signal,
    } as const
    execFile(program, args, options, (error, stdout, stderr) =>
      resume(Effect.succeed({ ok: error === null, output: `${stdout}\n${stderr}`.trim() })),
    ).stdin?.end()
  })

const versionOf = Effect.fnUntraced(function* (env: NodeJS.ProcessEnv, path: string) {
  for (const flag of ["--version", "-version"]) {
    const { ok, output } = yield* ask(env, path, [flag])
    const version = ok ? versionIn(output) : undefined
    if (version !== undefined) return version
  }
  return undefined
})

/** A shim can change its answer without changing, so even an untouched program is asked again after a while. */
const freshForMs = 30_000

/** Looks programs up afresh each time, but asks one for its version only when it has changed. */
export const makeProbe = (env: NodeJS.ProcessEnv) => {
  const known = new Map<string, { stamp: string; at: number; version: Effect.Effect<string | undefined> }>()
  return Effect.fnUntraced(function* ({ program, range }: Requirement): Effect.fn.Return<Probe> {
    const path = findProgram(env, program)
    const stat = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })
    if (path === undefined || stat === undefined) return { found: false }
    if (range === undefined) return { found: true, version: undefined }
    const stamp = `${stat.ino}:${stat.size}:${stat.ctimeMs}`
    let entry = known.get(path)
    if (entry?.stamp !== stamp || Date.now() - entry.at > freshForMs) {
      // Uninterruptible, or one caller's hanging up would be cached as everyone's answer.
      const version = Effect.uninterruptible(yield* Effect.cached(versionOf(env, path)))
      entry = { stamp, at: Date.now(), version }
      known.set(path, entry)
    }
    return { found: true, version: yield* entry.version }
  })
}
