import { closeSync, existsSync, fstatSync, openAsBlob, openSync, readSync, realpathSync } from "node:fs"
import { resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { openAtomically } from "../../../adapters/filesystem/write-atomically.js"
import { concatBytes } from "../../../core/files/archive/concat.js"
import { writeBackup } from "../../../core/history/backup/backup.js"
import { readBackup } from "../../../core/history/backup/restore-backup.js"
import { type Failed, Refused } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { skillbookHome, storeLocation } from "../../node/home.js"
import type { Cli } from "../cli.js"
import { onFile, refuseExisting } from "../files.js"
import { examples } from "../options.js"

interface Options {
  readonly out: string
  readonly force?: boolean
}

const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : undefined)

/** The file takes its name only once it is whole and on disk, so a failure cannot spoil an earlier backup. */
const backUp = Effect.fnUntraced(function* <A, E, R>(
  cli: Cli,
  { out, force }: Options,
  read: (write: (bytes: Uint8Array) => Effect.Effect<void, Failed>) => Effect.Effect<A, E, R>,
) {
  if (realPath(out) && realPath(out) === realPath(storeLocation(cli.store))) {
    return yield* new Refused({ code: "unsafe-path", message: `${out} is the library itself. Name another file.` })
  }
  if (!force) yield* refuseExisting([out])
  const file = yield* Effect.acquireRelease(
    onFile("write", out, () => openAtomically(out, { mode: 0o600, forceMode: true })),
    ({ close }) => Effect.ignore(Effect.try(close)),
  )
  const totals = yield* read((bytes) => onFile("write", out, () => file.write(bytes)))
  yield* onFile("write", out, file.finish)
  return { path: resolve(out), ...totals }
})

const openBackup = Effect.fnUntraced(function* (path: string) {
  const file = yield* Effect.acquireRelease(
    onFile("read", path, () => openSync(path, "r")),
    (file) => Effect.sync(() => closeSync(file)),
  )
  const stats = fstatSync(file)
  if (!stats.isFile()) {
    const message = `${path} is not a regular file. A backup is read twice, to check it first, so give a saved one.`
    return yield* new Refused({ code: "invalid-backup", message })
  }
  const read = (offset: number, length: number) =>
    onFile("read", path, () => {
      const bytes = new Uint8Array(length)
      return bytes.subarray(0, readSync(file, bytes, 0, length, offset))
    })
  return { name: path, size: stats.size, read }
})

const reach = (location: string) =>
  Effect.gen(function* () {
    const [{ serverAccess }, backups] = yield* Effect.promise(() =>
      Promise.all([
        import("../../../adapters/filesystem/logins.js"),
        import("../../../adapters/http-client/backups.js"),
      ]),
    )
    return { ...backups, server: yield* serverAccess(skillbookHome(), location) }
  })

const backUpServer = Effect.fnUntraced(function* (cli: Cli, location: string, options: Options) {
  const { server, downloadBackup } = yield* reach(location)
  return yield* backUp(cli, options, (write) => downloadBackup(server, write))
})

const restoreServer = Effect.fnUntraced(function* (location: string, path: string) {
  const { server, uploadBackup } = yield* reach(location)
  yield* openBackup(path)
  return yield* uploadBackup(server, yield* Effect.promise(() => openAsBlob(path)))
})

interface Totals {
  readonly events: number
  readonly blobs: number
}

const amount = ({ events, blobs }: Totals) => `${count(events, "event")} and ${count(blobs, "blob")}`

export const register = (program: Command, cli: Cli): void => {
  program
    .command("backup")
    .description("write the whole library, history included, to one file")
    .requiredOption("-o, --out <file>", "the file to write")
    .option("--force", "replace the file if it exists")
    .addHelpText("after", examples("backup --out library.backup"))
    .action((options: Options) => {
      const render = (written: Totals & { path: string }) => `Wrote ${amount(written)} to ${written.path}`
      if (cli.server) return cli.runAlone(backUpServer(cli, cli.server, options), render)
      return cli.runLocal(
        backUp(cli, options, (write) => writeBackup((chunks) => write(concatBytes(chunks)))),
        render,
      )
    })

  program
    .command("restore-backup <file>")
    .description("fill an empty library, in any store, from a backup")
    .addHelpText(
      "after",
      examples("restore-backup library.backup", "restore-backup library.backup --store postgres://db/skills"),
    )
    .action((path: string) => {
      const render = (totals: Totals & { head: string }) => `Restored ${amount(totals)}.\nHead: ${totals.head}`
      if (cli.server) return cli.runAlone(restoreServer(cli.server, path), render)
      return cli.runLocal(Effect.flatMap(openBackup(path), readBackup), render)
    })
}
