import * as Effect from "effect/Effect"
import type { Project } from "../../delivery/lock/open-project.js"
import { type Pin, suppliedTo } from "../../delivery/lock/pin.js"
import { carriedBy } from "../../delivery/lock/pinning.js"
import { joined } from "../../delivery/paths.js"
import { isTemporary } from "../../delivery/plan/compare.js"
import { layOut } from "../../delivery/plan/layout.js"
import { loadAll } from "../../delivery/plan/step.js"
import { AgentFolders } from "../../delivery/port.js"
import type { LoadedFile } from "../../files/tree/tree.js"

/**
 * A pin's files as the lock and the project's folders have them, with each version of one that differs between them.
 * Those that are `missing` from the folders are empty, and known by their names and modes alone.
 */
export const filesInFolders = Effect.fnUntraced(function* (project: Project, pin: Pin) {
  const disk = yield* AgentFolders
  const versions = new Map<string, LoadedFile>()
  const add = (file: LoadedFile) => {
    const key = project.fingerprint(file).digest + file.path
    versions.set(key, { ...file, executable: file.executable || versions.get(key)?.executable === true })
  }
  carriedBy(pin).forEach(add)
  for (const content of layOut(pin, yield* project.foldersOf(pin))) {
    const found = yield* disk.look(content)
    const origins = new Map(content.files.map(({ path, from }) => [path, from]))
    const files = found.kind === "folder" ? found.files.filter(({ path }) => !isTemporary(path)) : []
    for (const file of yield* loadAll(files, pin.name))
      add({ ...file, path: origins.get(file.path) ?? joined(content.from ?? "", file.path) })
  }
  const present = new Set(Array.from(versions.values(), ({ path }) => path))
  const missing = suppliedTo(pin)
    .filter(({ path }) => !present.has(path))
    .map(({ path, executable = false }) => ({ path, executable, bytes: new Uint8Array() }))
  return { files: [...versions.values(), ...missing], missing }
})
