import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { PlacedDraft, PluginDraft, Skipped } from "../catalog/plugin/read/draft.js"
import { describeWiring } from "../catalog/plugin/wiring.js"
import type { Draft } from "../catalog/skill/read/draft.js"
import { collectionLimits, tooManyBytes, tooManyFiles } from "../files/tree/limits.js"
import { retryWith, type SkillbookError } from "../kernel/errors.js"
import { within } from "../kernel/origin.js"
import { Progress } from "../kernel/progress.js"
import { count } from "../kernel/text.js"
import { findCopies, type SkillCopy } from "./discover/copies.js"
import { isWithin, join } from "./discover/listing.js"
import { wiringOf } from "./discover/not-imported.js"
import type { Offer, PluginOffer, RemoteOffer } from "./discover/offer.js"
import type { Selected } from "./discover/select.js"
import type { Survey } from "./discover/survey.js"
import { Questions } from "./questions.js"
import { loaderFor } from "./read/load.js"
import { readDeclared } from "./read/read-declared.js"
import { readEcosystem } from "./read/read-ecosystem.js"
import { readLooseSkill, summaryOf } from "./read/read-skill.js"
import type { Reading } from "./read/reading.js"
import { missingSharedFiles } from "./read/references.js"

/** Whether plugins are taken with every file and their wiring. */
export type Whole = boolean | "ask" | undefined

export const skippedFor = (offer: Offer, { message, remedies }: SkillbookError): Skipped => ({
  path: offer.path || (offer.kind === "skill" ? "." : offer.id),
  reason: message,
  unusable: true,
  ...(remedies && { remedies }),
})

/** The plugin that an offer is when taken whole. A declared one is data only, and one that shares its folder has no whole. */
const asWhole = (offer: Offer) =>
  offer.kind === "unusable" ? offer.ifWhole : offer.kind === "ecosystem" && !offer.shared ? offer : undefined

/** The chosen plugins that are to be taken whole. With `"ask"`, one question shows the wiring of all that have any. */
const takenWhole = Effect.fnUntraced(function* ({ listing }: Reading, chosen: ReadonlyArray<Offer>, whole: Whole) {
  const offers = chosen.flatMap((offer) => asWhole(offer) ?? [])
  if (whole !== "ask") return whole ? offers : []
  const wired = offers.filter((offer) => wiringOf(listing, offer).length > 0)
  const described = Effect.forEach(wired, ({ id, path }) =>
    Effect.map(loaderFor(`Plugin ${id}`, collectionLimits)(listing.filesUnder(path), path), (files) => ({
      name: id,
      lines: describeWiring(files),
    })),
  )
  // A plugin that cannot be read whole is not offered so.
  return wired.length > 0 && (yield* (yield* Questions).whole(Effect.orElseSucceed(described, () => []))) ? wired : []
})

const readPlugin = Effect.fnUntraced(function* (
  reading: Reading,
  offer: Exclude<PluginOffer, RemoteOffer>,
  whole: boolean,
) {
  if (offer.kind === "unusable") return yield* offer.error
  const at = (path: string) => within(reading.source.origin, path)
  const listedAt = offer.kind === "ecosystem" && offer.listedIn !== undefined ? at(offer.listedIn) : undefined
  const draft: PluginDraft =
    offer.kind === "declared" ? yield* readDeclared(reading, offer) : yield* readEcosystem(reading, offer, whole)
  return { path: offer.path, origin: at(offer.path), listedAt, draft }
})

/** Counts what is read. Plugins may share files, so what they take together can outgrow the source that holds them. */
const sourceMeter = (label: string) => {
  const held = { files: 0, bytes: 0 }
  return (drafts: ReadonlyArray<Draft | PluginDraft>) => {
    for (const { files } of drafts) {
      held.files += files.length
      for (const { bytes } of files) held.bytes += bytes.length
    }
    if (held.files > collectionLimits.files) return tooManyFiles(label, collectionLimits.files)
    return held.bytes > collectionLimits.unpackedBytes
      ? tooManyBytes(label, collectionLimits.unpackedBytes)
      : Effect.void
  }
}

/** A copy's files stay in its plugin, so that links to them work and its digest does not depend on the selection. */
const withoutCopies = (draft: PluginDraft, isCopy: (skill: PlacedDraft) => boolean): PluginDraft => {
  const [skills, copies] = Arr.partition(draft.skills, isCopy)
  const files = copies.flatMap(({ path, draft }) =>
    draft.files.map((file) => ({ ...file, path: join(path, file.path) })),
  )
  return { ...draft, skills, files: [...draft.files, ...files] }
}

const MOST_SUGGESTED = 5

const outsidePlugins = Effect.fnUntraced(function* (reading: Reading, skills: ReadonlyArray<SkillCopy>) {
  const suggested = yield* Effect.forEach(skills.slice(0, MOST_SUGGESTED), ({ path }) => summaryOf(reading, path))
  const remedies = [
    retryWith(skills.length > 1 ? "take some" : "take it", { skills: suggested.map(({ name }) => name) }),
    retryWith("take everything", { all: true }),
  ]
  const reason = `${count(skills.length, "more skill lies", "more skills lie")} outside the plugin.`
  return skills.map(({ path }): Skipped => ({ path: path || ".", reason, remedies }))
})

/** Reads the selected local plugins and skills, each distinct skill once. */
export const take = Effect.fnUntraced(function* (
  reading: Reading,
  survey: Survey,
  selected: Omit<Selected, "several">,
  whole: Whole,
) {
  const named = new Set(selected.named)
  const chosen = [...new Set([...named, ...(selected.all ? survey.offers : [])])].filter(
    (offer) => offer.kind !== "remote",
  )
  const [progress, meter] = [yield* Progress, sourceMeter(reading.label)]
  const skipped: Array<Skipped> = []
  let done = 0
  const attempt = <A, E extends SkillbookError, R>(offer: Offer, read: Effect.Effect<A, E, R>) => {
    progress.report({ label: "Reading", done: done++, total: chosen.length })
    return Effect.catchAll(read, (error) =>
      Effect.gen(function* () {
        if (named.has(offer) || error._tag !== "Refused") return yield* Effect.fail(error)
        const name = offer.kind === "skill" ? (yield* summaryOf(reading, offer.path)).name : undefined
        skipped.push({ ...skippedFor(offer, error), ...(name && { name }) })
        return undefined
      }),
    )
  }

  // Plugins are read first: a skill repeats a plugin's only if that one really comes in.
  const read = []
  const inPlugins = new Map<PlacedDraft, SkillCopy>()
  const covered = new Set<string>()
  const wholes = yield* takenWhole(reading, chosen, whole)
  for (const offer of chosen.filter((offer) => offer.kind !== "skill")) {
    const own = wholes.find((one) => one === asWhole(offer))
    const plugin = yield* attempt(offer, readPlugin(reading, own ?? offer, own !== undefined))
    if (!plugin) continue
    const { draft } = plugin
    yield* meter([draft, ...draft.skills.map((skill) => skill.draft)])
    read.push({ ...plugin, isShared: offer.kind === "ecosystem" && offer.shared })
    if (offer.kind === "ecosystem") for (const folder of offer.skillFolders) covered.add(folder)
    for (const skill of draft.skills)
      if (!skill.oneFile) inPlugins.set(skill, { path: join(offer.path, skill.path), way: draft.format })
  }

  const homes = chosen.filter((offer) => offer.kind === "ecosystem" && (selected.byDefault || !offer.shared))
  const beside = survey.offers.filter(({ path }) => homes.some((home) => isWithin(home.path, path)))
  const isChosen = new Set<Offer>(chosen)
  const loose: Array<SkillCopy & { readonly offer: Offer }> = []
  for (const offer of [...chosen, ...beside]) {
    if (offer.kind !== "skill" || covered.has(offer.path)) continue
    covered.add(offer.path)
    loose.push({
      offer,
      path: offer.path,
      way: named.has(offer) ? "named" : isChosen.has(offer) ? "loose" : "unselected",
    })
  }
  const copies = yield* findCopies<SkillCopy>(reading, [...inPlugins.values(), ...loose])

  const plugins = read.flatMap(({ isShared, ...plugin }) => {
    const draft = withoutCopies(plugin.draft, (skill) => {
      const found = inPlugins.get(skill)
      return found !== undefined && copies.has(found)
    })
    // A plugin with a folder of its own is more than a list of skills.
    if (!isShared || draft.skills.length + draft.presets.length + draft.sites.length > 0) return [{ ...plugin, draft }]
    skipped.push({ path: plugin.path || draft.id, reason: "The plugin holds only skills that another plugin brings." })
    return []
  })

  const [unselected, wanted] = Arr.partition(
    loose.filter((skill) => !copies.has(skill)),
    ({ way }) => way !== "unselected",
  )
  const owners = new Map(survey.skills.map(({ path, plugin }) => [path, plugin]))
  const skills = []
  for (const { offer, path } of wanted) {
    const draft = yield* attempt(offer, readLooseSkill(reading, path))
    if (!draft) continue
    yield* meter([draft])
    const warnings = [...draft.warnings, ...missingSharedFiles(reading.listing, path, draft, owners.get(path))]
    skills.push({ path, origin: within(reading.source.origin, path), draft: { ...draft, warnings } })
  }

  const taken = new Set(skills.map(({ path }) => path))
  const repeated = new Set([...selected.copies, ...Array.from(copies, ({ path }) => path)])
  return {
    skills,
    plugins,
    skipped: [
      ...skipped,
      ...plugins.flatMap(({ draft }) => draft.skipped),
      ...(yield* outsidePlugins(reading, unselected)),
      ...[...repeated]
        .filter((path) => !taken.has(path))
        .map((path) => ({ path: path || ".", reason: "A skill that the source repeats is taken once." })),
    ],
  }
})
