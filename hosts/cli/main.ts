#!/usr/bin/env node
// Most of a short command's time is V8 compiling the bundle. This runs it from V8's own cache of an earlier run,
// which Node 20 cannot do by itself.
import { accessSync, constants, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { Script } from "node:vm"
import { writeAtomically } from "../../adapters/filesystem/write-atomically.js"

/** Without a cache, a command is merely slower. */
const ifPossible = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** Beside the bundle, a cache is as trusted as it, and goes with an upgrade. A read-only install uses the user's folder. */
const cacheFolder = (bundle: string) => {
  const isWritable = ifPossible(() => accessSync(__dirname, constants.W_OK) ?? true)
  if (isWritable) return { folder: join(__dirname, "cache"), isShared: false }
  const home = process.env.SKILLBOOK_HOME || join(process.getBuiltinModule("node:os").homedir(), ".skillbook")
  // Under sudo the folder may be someone else's, whose code must not run.
  if (statSync(home).uid !== (process.getuid?.() ?? 0)) return undefined
  // V8 tells one source from another by its length alone, so each install has a folder.
  const { ino, ctimeMs } = statSync(bundle)
  return { folder: join(home, "code-cache", `${ino}-${ctimeMs}`), isShared: true }
}

const runFromCache = () => {
  const bundle = join(__dirname, "start.cjs")
  const command = process.argv.slice(2).find((word) => /^[a-z][a-z-]{1,20}$/.test(word)) ?? "help"
  const name = `${command}-${process.version}-${process.arch}`
  const cache = ifPossible(() => cacheFolder(bundle))
  const cachedData = cache && ifPossible(() => readFileSync(join(cache.folder, name)))
  const script = new Script(readFileSync(bundle).toString(), { filename: bundle, cachedData })

  const save = () => {
    if (!cache) return
    // The first cache of an install replaces those of the installs before it.
    if (cache.isShared && !existsSync(cache.folder)) rmSync(dirname(cache.folder), { recursive: true, force: true })
    mkdirSync(cache.folder, { recursive: true })
    writeAtomically(join(cache.folder, name), script.createCachedData())
  }

  if (!cachedData || script.cachedDataRejected) process.on("exit", (status) => status === 0 && ifPossible(save))

  // Effect reads one stack trace as it loads, for which V8 would parse the bundle again. An empty one serves it too.
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  script.runInThisContext()(require, bundle)
  Error.stackTraceLimit = stackTraceLimit
}

/** SKILLBOOK_DEBUG goes the usual way, to compare. */
const answersQuickly = () => {
  const args = process.argv.slice(2)
  if (process.env.SKILLBOOK_DEBUG || !args.some((word) => ["list", "show", "search", "--words"].includes(word)))
    return false
  const { answerQuickly }: typeof import("./quick/quick.js") = require(join(__dirname, "quick.cjs"))
  return answerQuickly(args)
}

// An agent waits for its hook, so the words that set-up writes go straight to a small script of their own.
const [first, agent, ...options] = process.argv.slice(2)
const syncs = options[0] === "--sync"
const [option, spool, ...rest] = options.slice(syncs ? 1 : 0)
if (
  first === "hook" &&
  agent &&
  !agent.startsWith("-") &&
  (option === undefined || option === "--spool") &&
  rest.length === 0
) {
  const { hook }: typeof import("./hook.js") = require(join(__dirname, "hook.cjs"))
  hook(agent, spool, undefined, syncs)
} else if (!answersQuickly()) runFromCache()
