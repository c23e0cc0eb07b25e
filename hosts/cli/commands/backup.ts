import { closeSync, existsSync, fstatSync, openSync, readSync, realpathSync } from "node:fs"
import { resolve } from "node:path"
import type { Command } from "commander"
import * as Effect from "effect/Effect"
import { openAtomically } from "../../../adapters/filesystem/write-atomically.js"
import { concatBytes } from "../../../core/files/archive/concat.js"
import { writeBackup } from "../../../core/history/backup/backup.js"
import { readBackup } from "../../../core/history/backup/restore-backup.js"
import { Refused } from "../../../core/kernel/errors.js"
import { count } from "../../../core/kernel/text.js"
import { storeLocation } from "../../node/home.js"
import type { Cli } from "../cli.js"
import { onFile, refuseExisting } from "../files.js"
import { examples } from "../options.js"

const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : undefined)

/** The file takes its name only once it is whole and on disk, so a failure cannot spoil an earlier backup. */
const backUp = Effect.fnUntraced(function* (store: string, out: string, force: boolean | undefined) {
  if (realPath(out) && realPath(out) === realPath(store)) {
    return yield* new Refused({ code: "unsafe-path", message: `${out} is the library itself. Name another file.` })
  }
  if (!force) yield* refuseExisting([out])
  const file = yield* Effect.acquireRelease(
    onFile("write", out, () => openAtomically(out, { mode: 0o600, forceMode: true })),
    ({ close }) => Effect.ignore(Effect.try(close)),
  )
  const totals = yield* writeBackup((chunks) => onFile("write", out, () => file.write(concatBytes(chunks))))
  yield* onFile("write", out, file.finish)
  return { path: resolve(out), ...totals }
})

const restoreFrom = Effect.fnUntraced(function* (path: string) {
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
  return yield* readBackup({ name: path, size: stats.size, read })
})

const amount = ({ events, blobs }: { events: number; blobs: number }) =>
  `${count(events, "event")} and ${count(blobs, "blob")}`

export const register = (program: Command, cli: Cli): void => {
  program
    .command("backup")
    .description("write the whole library, history included, to one file")
    .requiredOption("-o, --out <file>", "the file to write")
    .option("--force", "replace the file if it exists")
    .addHelpText("after", examples("backup --out library.backup"))
    .action(({ out, force }: { out: string; force?: boolean }) =>
      cli.runLocal(
        backUp(storeLocation(cli.store), out, force),
        (written) => `Wrote ${amount(written)} to ${written.path}`,
      ),
    )

  program
    .command("restore-backup <file>")
    .description("fill an empty library, in any store, from a backup")
    .addHelpText(
      "after",
      examples("restore-backup library.backup", "restore-backup library.backup --store postgres://db/skills"),
    )
    .action((path: string) =>
      cli.runLocal(restoreFrom(path), (totals) => `Restored ${amount(totals)}.\nHead: ${totals.head}`),
    )
}
