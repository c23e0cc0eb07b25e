import { spawn, spawnSync } from "node:child_process"
import * as Effect from "effect/Effect"
import { Failed, reasonOf } from "../../core/kernel/errors.js"

export interface GitContext {
  /** A bare repository of our own. */
  readonly repository: string
  /** `key=value` settings, which win over the user's. */
  readonly config: ReadonlyArray<string>
  /** The transports that may be used, between colons. This is what rules out `ext::` and remote helpers. */
  readonly protocols: string
  /** One more setting, passed in the environment so that other users cannot see it in the list of processes. */
  readonly secret?: { readonly key: string; readonly value: string } | undefined
}

/** Variables that would point git at another repository, as they do when Skillbook runs inside a hook. */
const repositoryVariable =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH)$/

const invocation = ({ repository, config, protocols, secret }: GitContext, args: ReadonlyArray<string>) => ({
  argv: [
    `--git-dir=${repository}`,
    ...config.flatMap((setting) => ["-c", setting]),
    ...(secret ? [`--config-env=${secret.key}=SKILLBOOK_GIT_SECRET`] : []),
    ...args,
  ],
  options: {
    windowsHide: true,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !repositoryVariable.test(name))),
      GIT_ALLOW_PROTOCOL: protocols,
      GIT_TERMINAL_PROMPT: "0",
      GIT_ASKPASS: "",
      GCM_INTERACTIVE: "never",
      SSH_ASKPASS_REQUIRE: "never",
      GIT_LITERAL_PATHSPECS: "1",
      LC_ALL: "C",
      SKILLBOOK_GIT_SECRET: secret?.value,
    },
  },
})

const cannotRun = (cause: unknown) =>
  new Failed({ code: "unsupported", message: `Could not run git (${reasonOf(cause)}). Install it, or use a ZIP.` })

/** Runs a command that only touches our own repository, and gives its output. */
export const gitOutput = (
  context: GitContext,
  args: ReadonlyArray<string>,
  maxBuffer: number,
  input: string | Uint8Array = "",
): Buffer => {
  const { argv, options } = invocation(context, args)
  const { error, status, stdout, stderr } = spawnSync("git", argv, { ...options, input, maxBuffer })
  if (status === 0) return stdout
  if (!stderr) throw cannotRun(error)
  throw new Failed({ code: "file", message: `git ${args[0]} failed: ${String(stderr).trim() || reasonOf(error)}` })
}

export interface Outcome {
  readonly ok: boolean
  /** The ends of its standard output and standard error. */
  readonly output: string
  readonly errors: string
}

/** Runs a command that talks to a remote. `onOutput` hears its progress; interrupting ends it and its helpers. */
export const gitRemote = (context: GitContext, args: ReadonlyArray<string>, onOutput: () => void) =>
  Effect.async<Outcome, Failed>((resume) => {
    const { argv, options } = invocation(context, args)
    // A session of its own has no terminal for ssh to ask on, and can be ended as a whole.
    const detached = process.platform !== "win32"
    const child = spawn("git", argv, { ...options, detached, stdio: ["ignore", "pipe", "pipe"] })
    let [output, errors] = ["", ""]
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-65_536)
    })
    child.stderr.setEncoding("utf8").on("data", (text) => {
      errors = (errors + text).slice(-4096)
      onOutput()
    })
    child.on("error", (cause) => resume(Effect.fail(cannotRun(cause))))
    child.on("close", (status) => resume(Effect.succeed({ ok: status === 0, output, errors })))
    return Effect.async<void>((ended) => {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return ended(Effect.void)
      child.on("exit", () => ended(Effect.void))
      process.kill(detached ? -child.pid : child.pid, "SIGKILL")
    })
  })
