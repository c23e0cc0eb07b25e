// Preloaded into the command line. Each start of git and each write of a file is a step, and one of them is its last.
const [childProcess, fs] = [require("node:child_process"), require("node:fs")]

const { KILL_AT_STEP, KILL_LATER } = process.env
let steps = 0

const step = (label) => {
  if (++steps !== Number(KILL_AT_STEP)) return
  fs.writeSync(3, label)
  // A kill from outside, a moment later, also lands inside git and SQLite.
  if (!KILL_LATER) process.kill(process.pid, "SIGKILL")
}

const counted = (module, name, labelOf = () => "file") => {
  const original = module[name]
  module[name] = (...args) => {
    step(labelOf(...args))
    const result = original(...args)
    step(labelOf(...args))
    return result
  }
}

const gitCommand = (_, args) => args.find((arg) => /^[a-z][a-z-]+$/.test(arg))
for (const name of ["spawn", "spawnSync"]) counted(childProcess, name, gitCommand)
for (const name of ["renameSync", "symlinkSync"]) counted(fs, name)
