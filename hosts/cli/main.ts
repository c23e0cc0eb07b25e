#!/usr/bin/env node
// Most of a short command's time is V8 compiling the bundle. This runs it from V8's own cache of an earlier run,
// which Node 20 cannot do by itself. The cache lies beside the bundle, so it is as trusted, and goes with an upgrade.
import { accessSync, constants, mkdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Script } from "node:vm"
import { writeAtomically } from "../../adapters/filesystem/write-atomically.js"

/** A cache is only ever a gain: without one, as in a read-only install, the command is merely slower. */
const ifPossible = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

const runFromCache = () => {
  const bundle = join(__dirname, "start.cjs")
  const command = process.argv.slice(2).find((word) => /^[a-z][a-z-]{1,20}$/.test(word)) ?? "help"
  const cache = join(__dirname, "cache", `${command}-${process.version}-${process.arch}`)
  const cachedData = ifPossible(() => readFileSync(cache))
  const script = new Script(readFileSync(bundle).toString(), { filename: bundle, cachedData })

  const save = () => {
    accessSync(__dirname, constants.W_OK)
    mkdirSync(dirname(cache), { recursive: true })
    writeAtomically(cache, script.createCachedData())
  }

  if (!cachedData || script.cachedDataRejected) process.on("exit", (status) => status === 0 && ifPossible(save))

  // Effect reads one stack trace as it loads, for which V8 would parse the bundle again. An empty one serves it too.
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  script.runInThisContext()(require, bundle)
  Error.stackTraceLimit = stackTraceLimit
}

// An agent waits for its hook, so the words that set-up writes go straight to a small script of their own.
const [first, agent, option, spool, ...rest] = process.argv.slice(2)
if (
  first === "hook" &&
  agent &&
  !agent.startsWith("-") &&
  (option === undefined || option === "--spool") &&
  rest.length === 0
) {
  const { hook }: typeof import("./hook.js") = require(join(__dirname, "hook.cjs"))
  hook(agent, spool)
} else runFromCache()
