import { randomUUID } from "node:crypto"
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { dirname, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { joined } from "../../core/delivery/paths.js"
import { AgentFolders, type Disk, type InstallPath } from "../../core/delivery/port.js"
import { ChangeNote } from "../../core/delivery/state.js"
import { Refused } from "../../core/kernel/errors.js"
import { writeAtomically } from "../filesystem/write-atomically.js"
import { committedFile } from "../git/committed-file.js"
import { attempt, unlessAbsent } from "./attempt.js"
import { checkedCopiesIn } from "./checked-copies.js"
import { exclusion } from "./exclusion.js"
import { libraryStateIn } from "./library-state.js"
import { linkAt, look } from "./look.js"
import { confined, type Environment, homePath, projectOf, realPath } from "./places.js"
import { requireUnchanged, rewrite, sweep } from "./rewrite.js"
import { beneathDev } from "./set-aside.js"
import { noteFileIn, notesIn } from "./state.js"
import { machineFileIn, stateIn } from "./state-paths.js"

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

/** Under the folder lock, so the next write can clear the partial file that a kill left. */
const replaceFile = (path: string, text: string) =>
  writeAtomically(path, text, { partial: `${path}.skillbook-partial` })

const decodeNote = Schema.decodeUnknownOption(Schema.parseJson(ChangeNote))

/** A note that is cut short belongs to a change that has not been committed. */
const readNotes = (folder: string) =>
  (unlessAbsent(() => readdirSync(folder)) ?? [])
    .flatMap((name) => Option.toArray(decodeNote(unlessAbsent(() => readFileSync(join(folder, name), "utf8")))))
    .sort((a, b) => a.version - b.version)

/** This computer's folders. What has been written to them is remembered in `state`, a folder of Skillbook's own. */
const nodeDisk = (state: string, env: Environment): Disk => {
  // Following the same few folders' symlinks anew for each of a thousand skills costs as much as writing them.
  let checked: Map<string, string> | undefined
  const exclusively = exclusion(state, (held) => {
    checked = held ? new Map() : undefined
  })
  const pathOf = (place: InstallPath) => beneathDev(confined(place, checked))
  const machineFile = machineFileIn(state)
  const machine = attempt(`read ${machineFile}`, () => readFile(machineFile)?.toString())
  const enrol = attempt(`write ${machineFile}`, () => {
    const id = readFile(machineFile)?.toString() ?? randomUUID()
    replaceFile(machineFile, id)
    return id
  })

  return {
    state,
    exclusively,
    machine,
    enrol: Effect.flatMap(machine, (id) => (id === undefined ? exclusively(enrol) : Effect.succeed(id))),
    projectOf: (folder = ".") => attempt(`open ${folder}`, () => projectOf(env, folder)),
    home: (path) => homePath(env, path),
    resolve: (path, from = ".") => attempt(`resolve ${path}`, () => realPath(resolve(from, path))),
    names: (folder) => attempt(`read ${folder}`, () => unlessAbsent(() => readdirSync(folder).sort())),
    readFile: (path) => attempt(`read ${path}`, () => readFile(path)),
    readCommitted: committedFile,
    writeFile: (place, text, expected) =>
      attempt(`write ${joined(place.root, place.path)}`, () => {
        const path = confined(place, checked)
        requireUnchanged(path, expected)
        return text === undefined ? rmSync(path, { force: true }) : replaceFile(path, text)
      }),
    linkAt: (place) => attempt(`read ${joined(place.root, place.path)}`, () => linkAt(pathOf(place))),
    look: (place) => attempt(`read ${joined(place.root, place.path)}`, () => look(pathOf(place))),
    rewrite: (place, steps, displaced) =>
      attempt(`write ${joined(place.root, place.path)}`, () => rewrite(pathOf(place), steps, displaced)),
    sweep: (place) => attempt(`tidy beside ${joined(place.root, place.path)}`, () => sweep(dirname(pathOf(place)))),
    checkedCopies: (scope) =>
      Effect.sync(() => {
        const folders = new Map<string, string>()
        return checkedCopiesIn(state, scope, (place) => beneathDev(confined(place, folders)))
      }),
    stateOf: (library) => libraryStateIn(state, library),
    notes: attempt(`read ${notesIn(state)}`, () => readNotes(notesIn(state))),
    removeNotes: (changes) =>
      attempt(`write in ${notesIn(state)}`, () => {
        for (const change of changes) rmSync(noteFileIn(state, change), { force: true })
      }),
  }
}

/** The agents' folders of this computer. `home` is Skillbook's own folder. */
export const agentFolders = (home: string, env: Environment = process.env): Layer.Layer<AgentFolders> =>
  Layer.sync(AgentFolders, () => nodeDisk(stateIn(home), env))
