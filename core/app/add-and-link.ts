import * as Effect from "effect/Effect"
import { type Destination, destinationOrUsual, type Placement, type Where } from "../delivery/agents/destination.js"
import { withFolders } from "../delivery/apply/change-folders.js"
import { rememberingAgreements } from "../delivery/forms/agreement.js"
import { findPin } from "../delivery/lock/open-project.js"
import { withPendingBlobs } from "../delivery/plan/blob-collector.js"
import { type Planned, planContext } from "../delivery/plan/context.js"
import { decideLink } from "../delivery/plan/decide-link.js"
import { pluginSubject, skillSubject } from "../delivery/plan/subject.js"
import { withConsent } from "../install/consent.js"
import { type Added, decideAdd, judge } from "../install/decide.js"
import { install } from "../install/install.js"
import { planSource } from "../install/plan.js"
import { stage } from "../install/stage.js"
import type { Blob } from "../kernel/digest.js"
import { type Refused, remedy, retryWith, type Warning } from "../kernel/errors.js"
import { type Origin, samePlace } from "../kernel/origin.js"
import { currentCatalog } from "../ledger/library.js"
import { evolve } from "../ledger/rows/project.js"
import type { Catalog } from "../ledger/rows/rows.js"
import type { OpenSource } from "../source/sources.js"
import { addFrom, openFor, withSelection } from "./add-from.js"
import type { AddInput } from "./add-input.js"

interface Linked {
  readonly blobs: ReadonlyArray<Blob>
  readonly linked: ReadonlyArray<Placement>
  readonly warnings: ReadonlyArray<Warning>
}

const notLinked: Linked = {
  blobs: [],
  linked: [],
  warnings: [
    {
      code: "not-linked",
      message: "A runnable skill goes into no folder.",
      remedies: [remedy("serve it to agents", "mcp")],
    },
  ],
}

/** The linking half of an add, which remembers what it last decided. */
const linker = (
  machine: string,
  planned: Planned,
  destination: Destination & { readonly flat?: boolean | undefined },
  replace: boolean,
) => {
  let outcome = notLinked
  const decide = Effect.fnUntraced(function* (
    taken: Added["taken"],
    catalog: Catalog,
    blobs: ReadonlyArray<Blob>,
    unstored: ReadonlyArray<Blob> = [],
  ) {
    const stored = new Set(blobs.map(({ digest }) => digest))

    const subjects = [
      ...taken.skills.filter(({ kind }) => kind === "skill").map(skillSubject),
      ...taken.plugins.flatMap(({ id }) => pluginSubject(catalog, id) ?? []),
    ]
    const linking = { ...destination, subjects, pinned: [], force: false, replace }
    const { facts, result, kept } = yield* withPendingBlobs(
      [...blobs, ...unstored],
      Effect.gen(function* () {
        const context = yield* planContext(catalog, machine, planned)
        return { ...(yield* decideLink(context, linking)), kept: context.collector.blobs }
      }),
    )
    outcome = { ...result, blobs: kept }
    return { facts, blobs: kept.filter(({ digest }) => !stored.has(digest)) }
  })
  return { decide, outcome: () => outcome }
}

/**
 * A pin takes no name in the library, so a project can have a version other than the library's. That is no conflict
 * if both come from one source and the project has none yet: the library keeps its own, and the project gets this.
 */
const pinBesideLibrary = Effect.fnUntraced(function* (
  source: OpenSource,
  input: AddInput,
  { project }: Destination,
  link: ReturnType<typeof linker>["decide"],
  refusal: Refused,
) {
  if (!project || refusal.code !== "name-taken" || input.onConflict !== undefined) return yield* refusal
  const plan = yield* planSource(source, withSelection(source, input))
  const staged = yield* stage(withConsent(plan, input.scripts ?? "keep"))
  const { skills, plugins } = judge(yield* currentCatalog, staged, { onConflict: "error", now: "" })
  const clashes: ReadonlyArray<readonly [name: string, held: Origin | undefined, arriving: Origin | undefined]> = [
    ...skills.flatMap((one) =>
      one.outcome === "refused"
        ? [[one.conflict.holder.name, one.conflict.holder.origin, one.prepared.origin] as const]
        : [],
    ),
    ...plugins.flatMap((one) =>
      one.outcome === "refused" ? [[one.holder.id, one.holder.origin, one.plugin.origin] as const] : [],
    ),
  ]
  const harmless = clashes.every(
    ([name, held, arriving]) => held && arriving && samePlace(held, arriving) && !findPin(project, name),
  )
  if (clashes.length === 0 || !harmless) return yield* refusal

  const report = yield* install(plan, { ...input, onConflict: "skip" }, (_, catalog, blobs) =>
    Effect.flatMap(decideAdd(catalog, staged, { onConflict: "overwrite", now: "" }), (imagined) =>
      link(imagined.taken, evolve(catalog, imagined.facts), blobs, imagined.blobs),
    ),
  )
  const warnings = clashes.map(([name]) => ({
    code: "pinned-only",
    message: `The project pins this version of ${name}, and the library keeps its own.`,
    remedies: [retryWith("replace that too", { onConflict: "overwrite" })],
  }))
  return { ...report, warnings: [...report.warnings, ...warnings] }
})

/** Adds and links as one change: if the folders cannot take it, neither does the library. */
export const addAndLink = Effect.fn("addAndLink")(function* (
  input: AddInput,
  { flat, ...where }: Where & { readonly flat?: boolean | undefined },
) {
  // A mistyped agent or a broken lock should not cost a download.
  yield* destinationOrUsual(where)
  const source = yield* openFor(input)
  if (input.dryRun || input.list) return { ...(yield* addFrom(source, input)), linked: [] }

  let written: ReadonlyArray<Blob> = []
  return yield* withFolders(
    Effect.fnUntraced(function* (machine, planned) {
      const destination = yield* destinationOrUsual(where)
      const { decide, outcome } = linker(machine, planned, { ...destination, flat }, input.onConflict === "overwrite")
      const report = yield* Effect.catchTag(addFrom(source, input, decide), "Refused", (refusal) =>
        pinBesideLibrary(source, input, destination, decide, refusal),
      )
      const { linked, warnings, blobs } = outcome()
      written = blobs
      return { ...report, linked, warnings: [...report.warnings, ...warnings] }
    }),
    () => written,
  )
}, rememberingAgreements)
