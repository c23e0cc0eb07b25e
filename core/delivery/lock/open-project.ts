import * as Effect from "effect/Effect"
import { usesCrlf } from "../../files/line-endings.js"
import { lastPart } from "../../files/tree/path.js"
import { Sha256 } from "../../kernel/digest.js"
import { type Failed, type Misused, Refused } from "../../kernel/errors.js"
import { findAgent } from "../agents/agents.js"
import { type AgentFolder, formFor } from "../forms/form.js"
import { below, isPlainPath, joined } from "../paths.js"
import { type Fingerprint, portably } from "../plan/fingerprints.js"
import { AgentFolders, type DiskRefusal } from "../port.js"
import { parseLock } from "./lock.js"
import { keyOf, LOCK_FILE, type Pin } from "./pin.js"

export type Readers = Pick<Pin, "agents" | "dirs">

export interface Project {
  readonly root: string
  /** The lock file, if there is one. */
  readonly lock: Uint8Array | undefined
  /** As git checked the lock out. */
  readonly newline: string
  /** By `keyOf`. */
  readonly pins: ReadonlyMap<string, Pin>
  readonly fingerprint: Fingerprint
  /** Where a pin goes. Folders that a symlink makes one are given once. */
  readonly foldersOf: (readers: Readers) => Effect.Effect<ReadonlyArray<AgentFolder>, Misused | Failed | DiskRefusal>
}

/** Reads a project's lock as it is now. If that is still what `known` was read from, it is not parsed again. */
export const openProject = Effect.fnUntraced(function* (root: string, known?: Project) {
  const disk = yield* AgentFolders
  const file = joined(root, LOCK_FILE)
  const bytes = yield* disk.readFile(file)
  const sha256 = yield* Sha256
  if (bytes && known?.root === root && known.lock && sha256.hex(known.lock) === sha256.hex(bytes)) return known
  const pins = bytes ? yield* parseLock(bytes, file) : []

  const realFolder = Effect.fnUntraced(function* (folder: string) {
    const real = yield* disk.resolve(folder, root)
    const path = below(root, real)
    if (path && isPlainPath(path)) return path
    const message = `${joined(root, folder)} leads to ${real}, which is not a folder for skills inside the project.\nMake it a real folder. Nothing was changed.`
    return yield* new Refused({ code: "unsafe-path", message })
  })
  // Most pins go to the same agents.
  const resolved = new Map<string, ReadonlyArray<AgentFolder>>()
  const resolve = Effect.fnUntraced(function* (key: string, { agents, dirs = [] }: Readers) {
    const known = yield* Effect.forEach(agents, findAgent)
    const paths = yield* Effect.forEach([...known.map(({ project }) => project), ...dirs], realFolder)
    const folders = [...new Set(paths)].sort().map((path) => ({
      root,
      path,
      form: formFor(paths.flatMap((other, n) => (other === path ? [agents[n]] : []))),
    }))
    resolved.set(key, folders)
    return folders
  })
  const foldersOf = (readers: Readers) => {
    const key = JSON.stringify([readers.agents, readers.dirs])
    const folders = resolved.get(key)
    return folders ? Effect.succeed(folders) : resolve(key, readers)
  }

  const project: Project = {
    root,
    lock: bytes,
    newline: bytes && usesCrlf(bytes) ? "\r\n" : "\n",
    pins: new Map(pins.map((pin) => [keyOf(pin), pin])),
    fingerprint: portably(sha256),
    foldersOf,
  }
  return project
})

export const projectAround = (folder: string | undefined) =>
  Effect.flatMap(AgentFolders, (disk) => Effect.flatMap(disk.projectOf(folder), (root) => openProject(root)))

/** A plugin's skill stands for its plugin. */
export const findPin = (project: Project, name: string): Pin | undefined =>
  project.pins.get(keyOf({ kind: "skill", name })) ??
  project.pins.get(keyOf({ kind: "plugin", name: findPart(project, name)?.id ?? name })) ??
  [...project.pins.values()].find((pin) => pin.skills?.some((skill) => skill.name === name))

/** The paths of a pinned plugin's skills and commands. */
export const partPaths = ({ skills = [], commands = [] }: Pin): ReadonlyArray<string> => [
  ...skills.map(({ path }) => path),
  ...commands,
]

/** The skill or command of a pinned plugin that `<plugin>:<name>` names. */
export const findPart = ({ pins }: Project, qualified: string) => {
  const [id = "", name] = qualified.split(":")
  const pin = name === undefined ? undefined : pins.get(keyOf({ kind: "plugin", name: id }))
  const path =
    pin?.skills?.find((skill) => skill.name === name)?.path ??
    (pin && partPaths(pin).find((one) => lastPart(one).replace(/\.md$/i, "") === name))
  return path === undefined ? undefined : { id, path }
}
