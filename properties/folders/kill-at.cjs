// Preloaded into the command line. It sends the process SIGKILL just before the KILL_AT-th write to a file, counting
// only those whose arguments mention KILL_ON.
const fs = require("node:fs")

let left = Number(process.env.KILL_AT)
for (const name of ["renameSync", "rmSync", "symlinkSync", "unlinkSync", "writeFileSync"]) {
  const original = fs[name]
  fs[name] = (...args) => {
    const counts = `${name} ${args.filter((arg) => typeof arg === "string")}`.match(process.env.KILL_ON ?? "")
    if (counts && --left === 0) process.kill(process.pid, "SIGKILL")
    return original(...args)
  }
}
require("node:module").syncBuiltinESMExports()
