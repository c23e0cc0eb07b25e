import * as Effect from "effect/Effect"
import { lookUpMember } from "../catalog/set/decide.js"
import { isSwitchedOn } from "../catalog/skill/tables.js"
import { openProject } from "../delivery/lock/open-project.js"
import { keyOf } from "../delivery/lock/pin.js"
import { joined } from "../delivery/paths.js"
import { pinCopies } from "../delivery/plan/compare.js"
import { bundleOf, lookUpSubject, type Subject } from "../delivery/plan/subject.js"
import { AgentFolders } from "../delivery/port.js"
import { linkedCopies } from "../delivery/status.js"
import { installedPins } from "../delivery/tables.js"
import { packFiles } from "../files/file-list.js"
import { Sha256 } from "../kernel/digest.js"
import { operation } from "../kernel/operation.js"
import { currentCatalog } from "../ledger/library.js"
import type { Catalog } from "../ledger/rows/rows.js"
import { type Place, where, whereabouts } from "../sync/follow/followers.js"

/** The digests of a subject as a project gets it. A renamed skill is written with other bytes than it is stored with. */
const digestsOf = Effect.fnUntraced(function* (subject: Subject) {
  const sha256 = yield* Sha256
  return [subject.record.digest, packFiles(sha256, (yield* bundleOf(subject)).files).digest]
})

const inProjects = Effect.fnUntraced(function* (catalog: Catalog, machine: string, name: string, subject?: Subject) {
  const current = subject ? yield* digestsOf(subject) : []
  const places: Array<Place> = []
  for (const row of catalog.startingWith(installedPins, `${machine} `)) {
    if (row.name !== (subject?.name ?? name)) continue
    const isCurrent = current.includes(row.digest)
    const digest = isCurrent ? subject?.record.digest : row.digest
    const known = { scope: "project", project: row.project, digest, current: isCurrent } as const
    // The project may have been deleted, or git may have dropped the pin.
    const copies = Effect.flatMap(openProject(row.project), (project) => {
      const pin = project.pins.get(keyOf(row))
      return pin ? pinCopies(project, pin) : Effect.succeed([])
    })
    for (const { folder, state } of yield* Effect.orElseSucceed(copies, () => [{ folder: "", state: "unreadable" }])) {
      places.push({ ...known, folder: joined(row.project, folder), state })
    }
  }
  return places
})

const placesOf = Effect.fnUntraced(function* (name: string) {
  const [machine, catalog] = [yield* (yield* AgentFolders).machine, yield* currentCatalog]
  if (!machine) return []
  const subject = lookUpSubject(catalog, name)
  const { copies } = yield* linkedCopies(catalog, machine, subject ? [subject] : [])
  const linked = copies
    .filter(({ state }) => state !== "disabled")
    .map(({ folder, state }): Place => {
      const current = state !== "stale"
      return { scope: "user", folder, state, current, digest: current ? subject?.record.digest : undefined }
    })
  const places = [...linked, ...(yield* inProjects(catalog, machine, name, subject))]
  const member = lookUpMember(catalog, name)
  if (member?.kind !== "skill" || !member.record.plugin) return places
  // These are its plugin's places. The user's folders get the plugin without a skill that is switched off.
  const isOn = isSwitchedOn(catalog, member.record)
  return places
    .filter(({ scope, state }) => isOn || scope === "project" || state !== "ok")
    .map((place) => ({ ...place, digest: place.current ? member.record.digest : undefined }))
})

/** `where` on a computer with agents' folders. */
export const whereWithFolders = operation({
  ...where,
  errors: ["changed-meanwhile", "invalid-archive", "invalid-source", "not-found", "purged", "unsafe-path"],
  run: Effect.fn("where")(({ name }) => whereabouts(name, placesOf)),
})
