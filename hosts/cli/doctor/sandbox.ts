import * as Effect from "effect/Effect"
import { bytesOf } from "../../../core/kernel/text.js"
import { Sandbox } from "../../../core/runnable/call/sandbox.js"
import { describeReach } from "../../../core/runnable/grant.js"
import { failed, installCommand, ok, warning } from "./finding.js"

const grant = { network: false, unconfined: false, scopes: [] }
const trial = { path: "trial.cjs", executable: false, bytes: bytesOf("exports.handle = () => true") }

/** Makes a real call, of a handler of its own. */
export const checkSandbox = Effect.gen(function* () {
  const sandbox = yield* Sandbox
  const confinement = yield* sandbox.confinement
  const job = {
    id: "doctor/check",
    files: Effect.succeed([trial]),
    entry: trial.path,
    programs: [],
    grant,
    traceId: "doctor",
  }
  yield* sandbox.run({ ...job, input: {}, context: {} })
  if (confinement.kind === "bubblewrap") return [ok("bubblewrap confines files, processes and the network.")]
  const reach = describeReach(confinement, grant)
  if (process.platform !== "linux") return [ok(reach)]
  const isInstalled = confinement.reason?.includes("does not work")
  return [warning(reach, isInstalled ? "bwrap --unshare-all --ro-bind / / true" : installCommand("bubblewrap"))]
}).pipe(
  Effect.catchAll(({ message }) => {
    const variable = /SKILLBOOK_CALL_\w+/.exec(message)?.[0]
    return Effect.succeed([failed(message, variable ? `unset ${variable}` : "export TMPDIR=FOLDER")])
  }),
)
