import { execFile } from "node:child_process"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { scratch } from "./scratch.js"

export const root = fileURLToPath(new URL("../..", import.meta.url))
export const bin = join(root, "dist/cli/main.cjs")

export interface RunOptions {
  readonly cwd?: string
  readonly input?: string | Uint8Array
  readonly env?: Record<string, string | undefined>
}

/** Set by `on-server.ts`. It points an environment at a new server, and gives the function that waits for that. */
export const throughServer: { attach?: (env: object, extra: object) => () => Promise<void> } = {}

/** For a test that needs the library on this machine, as one of agents' folders does. */
export const onServer = () => throughServer.attach !== undefined

/** A person with an empty home and working folder, who runs the built command line. */
export const newUser = (extra: Record<string, string | undefined> = {}, program = bin) => {
  const home = scratch()
  const cwd = scratch()
  const env = {
    ...process.env,
    HOME: home,
    USERPROFILE: home,
    SKILLBOOK_HOME: join(home, ".skillbook"),
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    EDITOR: undefined,
    VISUAL: undefined,
    ...extra,
  }
  const ready = "SKILLBOOK_STORE" in extra ? undefined : throughServer.attach?.(env, extra)
  const start = (args: ReadonlyArray<string>, options: RunOptions) =>
    new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
      const settings = { cwd: options.cwd ?? cwd, env: { ...env, ...options.env }, maxBuffer: 2 ** 30 }
      const child = execFile(process.execPath, [program, ...args], settings, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      )
      child.stdin?.on("error", () => {}).end(options.input)
    })
  const run = (args: ReadonlyArray<string>, options: RunOptions = {}) =>
    ready ? ready().then(() => start(args, options)) : start(args, options)
  /** The --json answer of a command that must succeed. */
  const json = async (args: ReadonlyArray<string>, options?: RunOptions) => {
    const { status, stdout, stderr } = await run(["--json", ...args], options)
    if (status !== 0) throw new Error(`skillbook ${args.join(" ")} ended with ${status}: ${stdout}${stderr}`)
    return JSON.parse(stdout)
  }
  return { home, cwd, env, run, json, ready }
}
