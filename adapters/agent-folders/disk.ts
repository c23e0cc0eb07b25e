import { randomUUID } from "node:crypto"
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { Receipt } from "../../core/delivery/apply/receipt.js"
import { joined } from "../../core/delivery/paths.js"
import type { Disk } from "../../core/delivery/port.js"
import { Refused } from "../../core/kernel/errors.js"
import { attempt, unlessAbsent } from "./attempt.js"
import { exclusion } from "./exclusion.js"
import { look } from "./look.js"
import { confined, type Environment, homePath, projectOf, realPath } from "./places.js"
import { replaceFile } from "./replace-file.js"
import { rewrite, sweep } from "./rewrite.js"
import { machineFileIn } from "./state.js"

const LARGEST_FILE = 256 * 1024 * 1024

const readFile = (path: string) => {
  const stats = unlessAbsent(() => lstatSync(path))
  if (stats === undefined) return undefined
  if (!stats.isFile()) {
    throw new Refused({ code: "unsafe-path", message: `${path} is a symlink or a folder. Make it a plain file.` })
  }
  if (stats.size > LARGEST_FILE) throw new Refused({ code: "too-large", message: `${path} is over 256 MiB.` })
  return readFileSync(path)
}

const decodeReceipt = Schema.decodeUnknownOption(Schema.parseJson(Receipt))

/** This computer's folders. What has been written to them is remembered in `state`, a folder of Skillbook's own. */
export const nodeDisk = (state: string, env: Environment): Disk => {
  // Following the same few folders' symlinks anew for each of a thousand skills costs as much as writing them.
  let checked: Map<string, string> | undefined
  const exclusively = exclusion(state, (held) => {
    checked = held ? new Map() : undefined
  })
  const machineFile = machineFileIn(state)
  const machine = attempt(`read ${machineFile}`, () => readFile(machineFile)?.toString())
  const enrol = attempt(`write ${machineFile}`, () => {
    const id = readFile(machineFile)?.toString() ?? randomUUID()
    replaceFile(machineFile, id)
    return id
  })
  const receiptFile = (library: string) => join(state, `${library}.json`)

  return {
    exclusively,
    machine,
    enrol: Effect.flatMap(machine, (id) => (id === undefined ? exclusively(enrol) : Effect.succeed(id))),
    projectOf: (folder = ".") => attempt(`open ${folder}`, () => projectOf(env, folder)),
    home: (path) => homePath(env, path),
    resolve: (path, from = ".") => attempt(`resolve ${path}`, () => realPath(resolve(from, path))),
    names: (folder) => attempt(`read ${folder}`, () => unlessAbsent(() => readdirSync(folder).sort())),
    readFile: (path) => attempt(`read ${path}`, () => readFile(path)),
    writeFile: (place, text) =>
      attempt(`write ${joined(place.root, place.path)}`, () =>
        text === undefined
          ? rmSync(confined(place, checked), { force: true })
          : replaceFile(confined(place, checked), text),
      ),
    look: (place) => attempt(`read ${joined(place.root, place.path)}`, () => look(confined(place, checked))),
    rewrite: (place, steps) =>
      attempt(`write ${joined(place.root, place.path)}`, () => rewrite(confined(place, checked), steps)),
    sweep: (place) =>
      attempt(`tidy beside ${joined(place.root, place.path)}`, () => sweep(dirname(confined(place, checked)))),
    setAside: (files) =>
      attempt(`write in ${state}`, () => {
        const folder = join(state, "upstream")
        rmSync(folder, { recursive: true, force: true })
        if (files.length === 0) return folder
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        const put = [...new Map(files.map((file) => [file.path, file])).values()]
        rewrite(folder, { found: "folder", remove: [], put })
        return folder
      }),
    readReceipt: (library) =>
      attempt(`read ${receiptFile(library)}`, () =>
        Option.getOrUndefined(decodeReceipt(readFile(receiptFile(library))?.toString())),
      ),
    writeReceipt: (library, receipt) =>
      attempt(`write ${receiptFile(library)}`, () => replaceFile(receiptFile(library), JSON.stringify(receipt))),
  }
}
