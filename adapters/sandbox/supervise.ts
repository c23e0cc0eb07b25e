import { type ChildProcess, spawn } from "node:child_process"
import { Readable } from "node:stream"
import * as Effect from "effect/Effect"
import { Failed, reasonOf } from "../../core/kernel/errors.js"
import { type Limits, MiB } from "./limits.js"
import { beginCensus, bytesUsedBy, type Census, killGroup, killTree, treeOf } from "./process-tree.js"

export interface Launch {
  readonly command: ReadonlyArray<string>
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly stdin: string
  /** Whether the command has a process namespace, which the kernel empties when its first process ends. */
  readonly namespaced: boolean
}

export type Breach = "timeoutSeconds" | "memoryMiB" | "outputMiB" | "processes"

export interface Ending {
  /** The limit for which it was stopped. */
  readonly breach: Breach | undefined
  readonly status: number | NodeJS.Signals | null
  readonly stdout: string
  readonly stderr: string
  /** What it wrote to descriptor 3. */
  readonly answer: string
}

const sampleEveryMs = 100
/** How long to wait for pipes that a process which escaped an unconfined call may still hold. */
const drainMs = 1000

const watch = (child: ChildProcess, pid: number, census: Census, launch: Launch, limits: Limits) => {
  const folder = launch.namespaced ? undefined : launch.cwd
  let breach: Breach | undefined
  let exited = false
  const killAll = () => {
    if (folder === undefined) return killGroup(pid)
    // A process may fork between being listed and being killed.
    for (let round = 0; round < 20 && killTree(census, pid, folder); round++);
  }
  const stop = (reason?: Breach) => {
    breach ??= reason
    if (!exited) killAll()
  }

  let written = 0
  const collect = (stream: unknown) => {
    const chunks: Array<Buffer> = []
    if (stream instanceof Readable) {
      stream.on("error", () => {})
      stream.on("data", (chunk: Buffer) => {
        written += chunk.length
        if (written <= limits.outputMiB * MiB) chunks.push(chunk)
        else if (breach === undefined) stop("outputMiB")
      })
    }
    return () => Buffer.concat(chunks).toString()
  }
  const [stdout, stderr, answer] = [collect(child.stdout), collect(child.stderr), collect(child.stdio[3])]

  const sample = () => {
    const tree = treeOf(census, pid, folder)
    if (tree.length > limits.processes) stop("processes")
    else if (bytesUsedBy(tree) > limits.memoryMiB * MiB) stop("memoryMiB")
  }
  const timers = [
    setTimeout(() => stop("timeoutSeconds"), limits.timeoutSeconds * 1000),
    setInterval(sample, sampleEveryMs),
  ]
  child.once("exit", () => {
    for (const timer of timers) clearTimeout(timer)
    stop()
    exited = true
    const abandon = () => {
      for (const stream of child.stdio) stream?.destroy()
    }
    timers.push(setTimeout(abandon, drainMs))
  })
  const ended = new Promise<Ending>((resolve) =>
    child.once("close", (code, signal) => {
      for (const timer of timers) clearTimeout(timer)
      resolve({ breach, status: code ?? signal, stdout: stdout(), stderr: stderr(), answer: answer() })
    }),
  )
  // A skill need not read its input.
  child.stdin?.on("error", () => {}).end(launch.stdin)
  return { ended, stop }
}

const start = (launch: Launch, limits: Limits) =>
  Effect.tryPromise({
    try: () =>
      new Promise<ReturnType<typeof watch>>((resolve, reject) => {
        const [program = "", ...args] = launch.command
        const census = beginCensus()
        const child = spawn(program, args, {
          cwd: launch.cwd,
          env: launch.env,
          stdio: ["pipe", "pipe", "pipe", "pipe"],
          detached: process.platform !== "win32",
          windowsHide: true,
        }).on("error", reject)
        if (child.pid !== undefined) resolve(watch(child, child.pid, census, launch, limits))
      }),
    catch: (cause) =>
      new Failed({ code: "skill-failed", message: `Sandbox: cannot start the entry: ${reasonOf(cause)}` }),
  })

/** Runs a command within the limits. Its whole tree has ended by the time the effect does, interrupted or not. */
export const supervise = (launch: Launch, limits: Limits): Effect.Effect<Ending, Failed> =>
  Effect.acquireUseRelease(
    start(launch, limits),
    ({ ended }) => Effect.promise(() => ended),
    ({ ended, stop }) =>
      Effect.zipRight(
        Effect.sync(stop),
        Effect.promise(() => ended),
      ),
  )
