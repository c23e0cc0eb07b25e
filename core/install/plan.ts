import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { PlacedDraft, PluginDraft, Skipped } from "../catalog/plugin/read/draft.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import { parentOf } from "../files/tree/path.js"
import { Refused, retryWith, type Warning } from "../kernel/errors.js"
import { type Origin, sourceRef, within } from "../kernel/origin.js"
import { count } from "../kernel/text.js"
import { type OpenSource, type SourceRequest, Sources } from "../source/sources.js"
import { leftOutOfExtension } from "./discover/gemini.js"
import { layoutOf } from "./discover/layout.js"
import { isWithin, listingOf } from "./discover/listing.js"
import { descriptionOf, listsContent, type RemoteOffer } from "./discover/offer.js"
import type { Candidate } from "./discover/plugin-offer.js"
import { type Selection, select } from "./discover/select.js"
import { type Survey, survey } from "./discover/survey.js"
import { type Reading, readingOf } from "./read/reading.js"
import { requestFor } from "./remote.js"
import { skippedFor, take, type Whole } from "./take.js"

export interface Planned<D> {
  /** Its folder in the source. */
  readonly path: string
  readonly origin: Origin
  /** The marketplace, for a plugin that its own folder does not describe. It is where the plugin is found again. */
  readonly listedAt?: Origin | undefined
  readonly draft: D
  /** What the user said of its scripts, where it has any. */
  readonly scripts?: PlacedDraft["scripts"]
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
  /** What was learnt of the whole source on the way. */
  readonly surveyed?: { readonly found: Survey; readonly reading: Reading }
}

export interface Wanted extends Selection {
  readonly strict?: boolean | undefined
  readonly whole?: Whole
  readonly agentFolders?: ReadonlyArray<string> | undefined
}

/** Reads a source as the one plugin that `entry` describes, whether or not it has a manifest. */
const takeAsPlugin = Effect.fnUntraced(function* (
  source: OpenSource,
  entry: Candidate["entries"][number],
  { strict, agentFolders, whole }: Wanted,
) {
  const found = yield* survey(source, entry)
  const named = found.offers.filter(({ kind }) => kind !== "skill")
  const reading = readingOf(source, found.listing, strict, agentFolders)
  // Its other skills cannot be selected from here, so they are not offered.
  return yield* take(reading, { ...found, offers: named }, { named, all: false, byDefault: false, copies: [] }, whole)
})

const takeRemote = Effect.fnUntraced(function* (marketplace: Origin, offer: RemoteOffer, wanted: Wanted) {
  const fetched = yield* (yield* Sources).open(yield* requestFor(offer, marketplace))
  const { plugins, skipped } = yield* takeAsPlugin(fetched, offer.entry, wanted)
  const listed = plugins.map(({ origin, draft }) => ({
    path: "",
    origin,
    listedAt: listsContent(offer.entry) && draft.id === offer.id ? within(marketplace, offer.path) : undefined,
    draft: { ...draft, warnings: [...fetched.warnings, ...draft.warnings] },
  }))
  return { plugins: listed, skipped }
})

/** Warns of each Gemini extension that something is taken from. If nothing is taken at all, of every one. */
const geminiWarnings = Effect.fnUntraced(function* (found: Survey, taken: ReadonlyArray<Planned<Draft | PluginDraft>>) {
  const warnings: Array<Warning> = []
  for (const manifest of found.geminiManifests) {
    const concerned = taken.length === 0 || taken.some(({ path }) => isWithin(parentOf(manifest.path), path))
    // A whole plugin has every file, and Gemini CLI gets an extension made from it.
    const isWhole = taken.some(({ path, draft }) => "whole" in draft && path === parentOf(manifest.path))
    const message = concerned && !isWhole ? yield* leftOutOfExtension(found.listing, manifest) : undefined
    if (message) warnings.push({ code: "gemini-extension", message })
  }
  return warnings
})

const skillsBelowRoot = ({ skills }: Survey): ReadonlyArray<Warning> => {
  if (skills.length < 2) return []
  const message = `The source is taken as one skill, with ${count(skills.length - 1, "more SKILL.md file")} below its root as its files.`
  const remedies = [retryWith("see them", { list: true }), retryWith("take each as a skill", { all: true })]
  return [{ code: "skills-below-root", message, remedies }]
}

/** Reads what was chosen from an open source. Remote plugins stay readable until the scope closes. */
export const planSource = Effect.fn("planSource")(function* (source: OpenSource, wanted: Wanted) {
  const found = yield* survey(source)
  const reading = readingOf(source, found.listing, wanted.strict, wanted.agentFolders)
  const selected = yield* select(reading, found, wanted)
  const asOneSkill = selected.byDefault && found.isOneSkill
  const local = yield* take(
    asOneSkill ? { ...reading, listing: listingOf(source.tree) } : reading,
    found,
    selected,
    wanted.whole,
  )
  const fetched = yield* Effect.forEach(new Set(selected.named.filter((offer) => offer.kind === "remote")), (offer) =>
    takeRemote(source.origin, offer, wanted),
  )
  const plugins = [local, ...fetched].flatMap(({ plugins }): Plan["plugins"] => plugins)

  const wantsWhole = selected.all || (selected.byDefault && !asOneSkill)
  const left = wantsWhole ? found.offers.filter((offer) => !selected.named.includes(offer)) : []
  const remote = left.filter((offer) => offer.kind === "remote")
  return {
    skills: local.skills,
    plugins,
    remote: remote.map((offer) => ({
      id: offer.id,
      location: offer.remote.location,
      description: descriptionOf(offer),
    })),
    skipped: [
      ...(asOneSkill ? [] : found.skipped),
      ...[local, ...fetched].flatMap(({ skipped }) => skipped),
      ...left.flatMap((offer) => (offer.kind === "unusable" && !selected.all ? [skippedFor(offer, offer.error)] : [])),
      ...remote.map(({ id }) => ({
        path: id,
        reason: "A remote plugin is fetched only when it is named.",
        remedies: [retryWith("name it", { plugins: null })],
      })),
    ],
    warnings: [
      ...source.warnings,
      ...(asOneSkill ? skillsBelowRoot(found) : []),
      ...(yield* geminiWarnings(found, [...local.skills, ...local.plugins])),
    ],
    several: selected.several,
    surveyed: { found, reading },
  } satisfies Plan
})

export const refuseEmpty = (plan: Plan, origin: Origin): Either.Either<Plan, Refused<"nothing-to-add">> => {
  if (plan.skills.length + plan.plugins.length > 0) return Either.right(plan)
  const cause = plan.skipped.length > 0 ? "Nothing in it can be taken." : "It holds no SKILL.md and no plugin manifest."
  return Either.left(
    new Refused({
      code: "nothing-to-add",
      message: `There is nothing to add from ${sourceRef(origin)}. ${cause}`,
      details: [
        ...plan.skipped.map(({ path, reason }) => ({ subject: path, note: reason })),
        ...plan.warnings.map(({ code, message }) => ({ subject: code, note: message })),
      ],
      facts: { source: sourceRef(origin) },
      remedies: Arr.dedupeWith(
        plan.skipped.flatMap(({ remedies = [] }) => remedies),
        (a, b) => a.purpose === b.purpose,
      ),
    }),
  )
}

/** A remote plugin without a manifest is one only because a marketplace lists it, and its recorded origin does not say so. */
const asRecorded = Effect.fnUntraced(function* <E>(source: OpenSource, name: string, whole: Whole, absent: E) {
  const { marketplaces, manifests } = layoutOf(source.tree)
  if (marketplaces.has("") && !manifests.has("")) return yield* Effect.fail(absent)
  const taken = yield* takeAsPlugin(source, { name, described: { commands: [], unused: [] } }, { whole })
  if (taken.plugins[0]?.draft.id !== name) return yield* Effect.fail(absent)
  return { ...taken, remote: [], warnings: source.warnings, several: false } satisfies Plan
})

/** Opens a source and reads a selection from it. A plugin is found again by its origin and the id it came with. */
export const openPlan = Effect.fn("openPlan")(function* (request: SourceRequest, wanted: Wanted) {
  const source = yield* (yield* Sources).open(request)
  const [name, ...others] = "origin" in request ? (wanted.plugins ?? []) : []
  const plan: Plan = yield* Effect.catchTag(planSource(source, wanted), "NotFound", (absent) =>
    name !== undefined && others.length === 0 ? asRecorded(source, name, wanted.whole, absent) : absent,
  )
  return yield* refuseEmpty(plan, source.origin)
}, Effect.scoped)
