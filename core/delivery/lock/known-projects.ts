import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { readCatalog } from "../../ledger/library.js"
import { selecting } from "../../ledger/rows/selection.js"
import { AgentFolders } from "../port.js"
import { installedPins } from "../tables.js"
import { LOCK_FILE } from "./pin.js"

/** The projects that this library has written pins to on this computer, and that still have their lock file. */
export const knownProjects = Effect.gen(function* () {
  const disk = yield* AgentFolders
  const prefix = `${yield* disk.machine} `
  const pins = (yield* readCatalog(selecting(installedPins.startingWith(prefix)))).startingWith(installedPins, prefix)
  return yield* Effect.filter(Arr.dedupe(pins.map(({ project }) => project)).sort(), (root) =>
    // A project that cannot be read is no reason to fail for the others.
    Effect.orElseSucceed(
      Effect.map(disk.names(root), (names = []) => names.includes(LOCK_FILE)),
      () => false,
    ),
  )
})
