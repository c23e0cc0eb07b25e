import { homedir } from "node:os"
import type { Job } from "../../core/runnable/call/sandbox.js"
import { type Bubblewrap, confine } from "./bubblewrap.js"
import type { CallFolder } from "./call-folder.js"
import { type Limits, MiB } from "./limits.js"
import { findProgram, minimalEnvironment } from "./programs.js"
import type { Launch } from "./supervise.js"

export interface Machine {
  readonly env: NodeJS.ProcessEnv
  readonly bubblewrap: Bubblewrap | undefined
  /** The library's folder, which no confined skill may see. */
  readonly home: string
}

const nodePermissions = ({ root, work }: CallFolder, network: boolean) => {
  const knows = (flag: string) => process.allowedNodeEnvironmentFlags.has(flag)
  return [
    knows("--permission") ? "--permission" : "--experimental-permission",
    `--allow-fs-read=${root}`,
    `--allow-fs-write=${work}`,
    ...(network && knows("--allow-net") ? ["--allow-net"] : []),
  ]
}

/** The kernel's backstop for what a process can take between two samples. It counts reservations, hence the room. */
const backstop = (env: NodeJS.ProcessEnv, { memoryMiB, diskMiB }: Limits, unconfined: boolean) => {
  const prlimit = findProgram(env, "prlimit")
  const caps = [`--data=${(2 * memoryMiB + 512) * MiB}`, `--fsize=${diskMiB * MiB}`]
  return prlimit === undefined ? [] : [prlimit, "--core=0", ...(unconfined ? [] : caps), "--"]
}

/** A Docker client finds its engine and its logins through these. */
const dockerSettings = (env: NodeJS.ProcessEnv) => ({
  HOME: homedir(),
  ...Object.fromEntries(Object.entries(env).filter(([name]) => /^(DOCKER_\w+|XDG_RUNTIME_DIR)$/.test(name))),
})

/** The command and environment of one call. */
export const launchOf = (
  { env, bubblewrap, home }: Machine,
  { grant, programs, traceId }: Job,
  call: { readonly folder: CallFolder; readonly isModule: boolean; readonly limits: Limits; readonly stdin: string },
): Launch => {
  const { folder, limits } = call
  const confinement =
    bubblewrap && !grant.unconfined
      ? confine(bubblewrap, {
          folder,
          programs: programs.flatMap((name) => findProgram(env, name) ?? []),
          hidden: [home],
          network: grant.network,
          diskMiB: limits.diskMiB,
        })
      : undefined
  const node = [
    process.execPath,
    "--no-warnings",
    `--max-old-space-size=${limits.memoryMiB}`,
    ...(confinement || grant.unconfined ? [] : nodePermissions(folder, grant.network)),
    folder.runner,
  ]
  return {
    command: [
      ...backstop(env, limits, grant.unconfined),
      ...(confinement ?? []),
      ...(call.isModule ? node : []),
      folder.entry,
    ],
    cwd: folder.work,
    env: {
      ...minimalEnvironment(env),
      ...Object.fromEntries(["HOME", "TMPDIR", "TEMP", "TMP"].map((name) => [name, folder.work])),
      ...(grant.unconfined && dockerSettings(env)),
      TRACE_ID: traceId,
    },
    stdin: call.stdin,
    namespaced: confinement !== undefined,
  }
}
