import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { PluginDraft, Skipped } from "../catalog/plugin/read/draft.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import { collectionLimits, tooManyBytes, tooManyFiles } from "../files/tree/limits.js"
import { type NotFound, Refused, type Warning } from "../kernel/errors.js"
import { type Origin, sourceRef, within } from "../kernel/origin.js"
import { Progress } from "../kernel/progress.js"
import { type OpenSource, type SourceRequest, Sources } from "../source/sources.js"
import type { Consent } from "./consent.js"
import { layoutOf } from "./discover/layout.js"
import type { Offer } from "./discover/offer.js"
import { descriptionOf, obviousOffer, type Selection, select } from "./discover/select.js"
import { survey } from "./discover/survey.js"
import { readAsPlugin, readPlugin } from "./read/read-plugin.js"
import { readLooseSkill } from "./read/read-skill.js"
import { readingOf } from "./read/reading.js"
import { leftBehind } from "./read/references.js"

export interface Planned<D> {
  /** Its folder in the source. */
  readonly path: string
  readonly origin: Origin
  /** The marketplace, for a plugin that its own folder does not describe. It is where the plugin is found again. */
  readonly listedAt?: Origin | undefined
  readonly draft: D
  /** What the user said of its scripts, where it has any. */
  readonly scripts?: Consent | undefined
}

/** What a source gives for a selection, read and checked. Nothing in it depends on a library. */
export interface Plan {
  readonly skills: ReadonlyArray<Planned<Draft>>
  readonly plugins: ReadonlyArray<Planned<PluginDraft>>
  /** Marketplace entries that were not fetched. */
  readonly remote: ReadonlyArray<{
    readonly id: string
    readonly location: string
    readonly description: string | undefined
  }>
  readonly skipped: ReadonlyArray<Skipped>
  readonly warnings: ReadonlyArray<Warning>
  /** Whether the source holds several things, so that an add has to say which. */
  readonly several: boolean
}

export interface Wanted extends Selection {
  readonly strict?: boolean | undefined
  /** Stands for `all` where the source would otherwise need a selection. */
  readonly allIfSeveral?: boolean | undefined
}

const notTaken = (offer: Offer): Skipped =>
  offer.kind === "remote"
    ? { path: offer.id, reason: "A remote plugin is fetched only when named with -p." }
    : {
        path: offer.path || (offer.kind === "skill" ? "." : offer.id),
        reason: "It is not part of the plugin. Take it with -s or --all.",
      }

/** Reads what was chosen from an open source. Remote plugins stay readable until the scope closes. */
export const planSource = Effect.fn("planSource")(function* (source: OpenSource, asked: Wanted) {
  const found = yield* survey(source.tree)
  const obvious = obviousOffer(found)
  const wanted = asked.allIfSeveral && !obvious ? { ...asked, all: true } : asked
  const reading = readingOf(source, found.listing, wanted.strict)
  const named = new Set<Offer>(yield* select(reading, found, wanted))
  const chosen = new Set([...named, ...(wanted.all ? found.offers.filter(({ kind }) => kind !== "remote") : [])])
  const covered = new Set([...chosen].flatMap((offer) => (offer.kind === "ecosystem" ? offer.skillFolders : [])))
  const owners = new Map(found.skills.map(({ path, plugin }) => [path, plugin]))
  const [skills, plugins]: [Array<Planned<Draft>>, Array<Planned<PluginDraft>>] = [[], []]
  const skipped = [...found.skipped]
  const warnings = [...source.warnings]

  const held = { files: 0, bytes: 0 }
  const tally = (files: Draft["files"]) => {
    held.files += files.length
    for (const { bytes } of files) held.bytes += bytes.length
  }

  const take = Effect.fnUntraced(function* (offer: Offer) {
    if (offer.kind !== "skill") {
      const plugin = yield* readPlugin(reading, offer)
      plugins.push(plugin)
      for (const { files } of [plugin.draft, ...plugin.draft.skills.map(({ draft }) => draft)]) tally(files)
      return
    }
    if (covered.has(offer.path)) return
    covered.add(offer.path)
    const draft = yield* readLooseSkill(reading, offer.path)
    skills.push({ path: offer.path, origin: within(source.origin, offer.path), draft })
    warnings.push(...leftBehind(found.listing, offer.path, draft, owners.get(offer.path)))
  })

  const progress = yield* Progress
  let done = 0
  for (const offer of chosen) {
    progress.report({ label: "Reading", done: done++, total: chosen.size })
    const result = yield* Effect.either(take(offer))
    // Plugins may share files, so what they take together can outgrow the source that holds them.
    if (held.files > collectionLimits.files) return yield* tooManyFiles(reading.label, collectionLimits.files)
    if (held.bytes > collectionLimits.unpackedBytes)
      return yield* tooManyBytes(reading.label, collectionLimits.unpackedBytes)
    if (Either.isRight(result)) continue
    if (named.has(offer) || result.left._tag !== "Refused") return yield* result.left
    skipped.push({ path: notTaken(offer).path, reason: result.left.message })
  }

  const unasked = !wanted.skills?.length && !wanted.plugins?.length && obvious !== undefined
  const left = wanted.all || unasked ? found.offers.filter((offer) => !chosen.has(offer)) : []
  return {
    skills,
    plugins,
    remote: left.flatMap((offer) =>
      offer.kind === "remote"
        ? [{ id: offer.id, location: offer.remote.location, description: descriptionOf(offer) }]
        : [],
    ),
    skipped: [
      ...skipped,
      ...plugins.flatMap(({ draft }) => draft.skipped),
      ...left.map((offer) =>
        offer.kind === "unusable" ? { ...notTaken(offer), reason: offer.error.message } : notTaken(offer),
      ),
    ],
    warnings,
    several: obvious === undefined,
  } satisfies Plan
})

export const refuseEmpty = (plan: Plan, origin: Origin): Either.Either<Plan, Refused> => {
  if (plan.skills.length + plan.plugins.length > 0) return Either.right(plan)
  const cause = plan.skipped.length > 0 ? "Nothing in it can be taken." : "It holds no SKILL.md and no plugin manifest."
  return Either.left(
    new Refused({
      code: "nothing-to-add",
      message: `There is nothing to add from ${sourceRef(origin)}. ${cause}`,
      details: plan.skipped.map(({ path, reason }) => ({ subject: path, note: reason })),
    }),
  )
}

/** A remote plugin without a manifest was one only by a marketplace's word, which its recorded origin does not repeat. */
const asRecorded = Effect.fnUntraced(function* (source: OpenSource, name: string, absent: NotFound) {
  const { marketplaces, manifests } = layoutOf(source.tree)
  if (marketplaces.has("") && !manifests.has("")) return yield* absent
  const plugin = yield* readAsPlugin(source, { name, described: { commands: [], unused: [] } }, false)
  if (plugin.draft.id !== name) return yield* absent
  const { skipped } = plugin.draft
  return {
    skills: [],
    plugins: [plugin],
    remote: [],
    skipped,
    warnings: source.warnings,
    several: false,
  } satisfies Plan
})

/** Opens a source and reads a selection from it. A plugin is found again by its origin and the id it came with. */
export const openPlan = Effect.fn("openPlan")(function* (request: SourceRequest, wanted: Wanted) {
  const source = yield* (yield* Sources).open(request)
  const [name, ...others] = "origin" in request ? (wanted.plugins ?? []) : []
  const plan: Plan = yield* Effect.catchTag(planSource(source, wanted), "NotFound", (absent) =>
    name !== undefined && others.length === 0 ? asRecorded(source, name, absent) : absent,
  )
  return yield* refuseEmpty(plan, source.origin)
}, Effect.scoped)
