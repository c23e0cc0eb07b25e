import * as Effect from "effect/Effect"
import { Sha256 } from "../../kernel/digest.js"
import { sourceRef } from "../../kernel/origin.js"
import { textOf } from "../../kernel/text.js"
import type { Project } from "../lock/open-project.js"
import { joined } from "../paths.js"
import { AgentFolders } from "../port.js"
import type { Tracked } from "./installed.js"

const FILE = "reported-gone"

/**
 * Splits what is gone from its source by whether this computer's user has been told. Being told changes neither the
 * library nor the lock, so it is no event: it is a file of hashes, which names nothing that a purge must erase.
 */
export const reportedGone = Effect.fnUntraced(function* (gone: ReadonlyArray<Tracked>, project: Project | undefined) {
  const [disk, sha256] = yield* Effect.all([AgentFolders, Sha256])
  const keyOf = (one: Tracked) => {
    const version = one.scope === "project" ? [project?.root, one.pin.files] : [one.record.id, one.from?.commit]
    return sha256.hex(JSON.stringify([sourceRef(one.origin), version]))
  }
  const bytes = gone.length > 0 ? yield* disk.readFile(joined(disk.state, FILE)) : undefined
  const told = new Set(bytes ? textOf(bytes).split("\n") : [])
  const unreported = gone.filter((one) => !told.has(keyOf(one)))
  const text = [...told, ...unreported.map(keyOf)].join("\n")
  return {
    unreported,
    known: gone.filter((one) => told.has(keyOf(one))),
    // If it cannot be written, the user is told again.
    markReported:
      unreported.length > 0
        ? Effect.ignore(disk.writeFile({ root: disk.state, path: FILE }, text, bytes))
        : Effect.void,
  }
})
