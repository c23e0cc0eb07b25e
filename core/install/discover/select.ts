import * as Effect from "effect/Effect"
import { toName } from "../../catalog/skill/name.js"
import { isEntry } from "../../catalog/skill/read/entry.js"
import { maxSkillBytes } from "../../catalog/skill/read/parse.js"
import { lastPart } from "../../files/tree/path.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Refused } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { type Choice, Questions } from "../questions.js"
import { draftOfFolder } from "../read/read-skill.js"
import type { Reading } from "../read/reading.js"
import { join, relativeTo } from "./listing.js"
import type { Offer, PluginOffer } from "./offer.js"
import type { Survey } from "./survey.js"

export interface Selection {
  /** Each by its name, `<plugin>:<name>` or its folder. A plugin's skill then comes in by itself. */
  readonly skills?: ReadonlyArray<string> | undefined
  readonly plugins?: ReadonlyArray<string> | undefined
  readonly all?: boolean | undefined
}

/** Reads just the SKILL.md. One that is unusable goes by its folder, so that choosing it shows what is wrong. */
const glance = (reading: Reading, folder: string): Effect.Effect<Omit<Choice, "kind">> => {
  const { listing } = reading
  const entry =
    listing.file(join(folder, "SKILL.md")) ??
    listing.filesUnder(folder).find(({ path }) => isEntry(relativeTo(folder, path)))
  const unread = { name: toName(lastPart(folder) || listing.name), description: undefined }
  if (!entry || entry.size > maxSkillBytes) return Effect.succeed(unread)
  return entry.read.pipe(
    Effect.flatMap((bytes) =>
      draftOfFolder({ ...reading, profile: "default" }, folder, [{ path: "SKILL.md", executable: false, bytes }]),
    ),
    Effect.match({ onFailure: () => unread, onSuccess: ({ name, card }) => ({ name, description: card.description }) }),
  )
}

const namedSkills = Effect.fnUntraced(function* (reading: Reading, survey: Survey, names: ReadonlyArray<string>) {
  if (names.length === 0) return []
  const known = yield* Effect.forEach(survey.skills, (skill) =>
    Effect.map(glance(reading, skill.path), ({ name }) => ({ ...skill, name })),
  )
  return yield* Effect.forEach(names, (typed): Effect.Effect<Offer, NotFound | Refused> => {
    const asName = toName(typed)
    const [only, ...others] =
      [
        known.filter(({ name, plugin }) => typed === name || typed === `${plugin}:${name}`),
        known.filter(({ path }) => typed.replace(/^\.\/|\/$/g, "") === path),
        known.filter(({ name, path }) => asName === name || typed === lastPart(path)),
      ].find((matches) => matches.length > 0) ?? []
    if (!only) {
      const hint = survey.offers.some((offer) => offer.kind !== "skill" && offer.id === typed)
        ? ` It is a plugin: use -p ${typed}.`
        : didYouMean(
            typed,
            known.map(({ name }) => name),
          )
      const whole = survey.offers.some(({ kind }) => kind === "declared")
        ? " A declared plugin comes only as a whole, with -p."
        : ""
      const message = `${reading.label} has no skill named "${typed}".${hint}${whole} --list shows what it has.`
      return new NotFound({ code: "not-found", message })
    }
    if (others.length === 0) return Effect.succeed({ kind: "skill", path: only.path })
    return new Refused({
      code: "needs-selection",
      message: `${count(others.length + 1, "skill")} here are named ${typed}.\nGive -s one of these instead. Nothing was installed.`,
      details: [only, ...others].map(({ path, plugin, name }) => ({
        subject: plugin ? `${plugin}:${name}` : `./${path}`,
        note: path,
      })),
    })
  })
})

const namedPlugin = (reading: Reading, survey: Survey, typed: string): Effect.Effect<Offer, NotFound> => {
  const plugins = survey.offers.filter((offer) => offer.kind !== "skill")
  const matches = [
    ...plugins.filter(({ id }) => id === typed),
    ...plugins.filter(({ aliases }) => aliases.includes(typed)),
  ]
  const found = matches.find(({ kind }) => kind !== "unusable") ?? matches[0]
  if (found) return Effect.succeed(found)
  const hint = didYouMean(
    typed,
    plugins.map(({ id }) => id),
  )
  return new NotFound({
    code: "not-found",
    message: `${reading.label} has no plugin named "${typed}".${hint} --list shows what it has.`,
  })
}

export const descriptionOf = (offer: PluginOffer): string | undefined => {
  if (offer.kind === "unusable") return offer.error.message
  return (
    offer.kind === "declared" ? offer.manifest : offer.kind === "remote" ? offer.entry.described : offer.described
  ).description
}

const choiceOf = (reading: Reading, offer: Offer): Effect.Effect<Choice & { readonly offer: Offer }> =>
  offer.kind === "skill"
    ? Effect.map(glance(reading, offer.path), (seen) => ({ kind: "skill", offer, ...seen }))
    : Effect.succeed({
        kind: offer.kind === "remote" ? "remote" : "plugin",
        offer,
        name: offer.id,
        description: descriptionOf(offer),
      })

/** What there is to choose from, the local things first. */
const candidatesOf = ({ offers }: Survey) =>
  offers
    .filter((offer) => offer.kind !== "unusable" || offer.broken)
    .sort((a, b) => Number(a.kind === "remote") - Number(b.kind === "remote"))

/** What a source gives without being asked: its one skill or plugin, or the plugin that it is. */
export const obviousOffer = (survey: Survey): Offer | undefined => {
  const candidates = candidatesOf(survey)
  const [first, ...others] = candidates.length > 0 ? candidates : survey.offers
  if (!first || first.kind === "remote") return undefined
  return others.every((other) => first.path === "" && first.kind !== "skill" && other.kind === "skill")
    ? first
    : undefined
}

const needsSelection = (reading: Reading, offers: ReadonlyArray<Offer>) => {
  const nouns = { skill: "skill", declared: "plugin", ecosystem: "plugin", unusable: "plugin", remote: "remote plugin" }
  const holds = ["plugin", "remote plugin", "skill"].flatMap((noun) => {
    const n = offers.filter(({ kind }) => nouns[kind] === noun).length
    return n > 0 ? [count(n, noun)] : []
  })
  return new Refused({
    code: "needs-selection",
    message: `${reading.label} holds ${holds.join(" and ")}.\nSee them with --list, choose with -s NAME or -p NAME, or take what is local with --all. Nothing was installed.`,
    details: offers.map((offer) => ({
      subject: offer.kind === "skill" ? offer.path : offer.id,
      note: `(${nouns[offer.kind]})`,
    })),
  })
}

/** The offers that were asked for by name. A fault in one of these refuses the add, where `all` would pass over it. */
export const select = Effect.fnUntraced(function* (
  reading: Reading,
  survey: Survey,
  { skills = [], plugins = [], all }: Selection,
) {
  if (skills.length + plugins.length > 0) {
    const named = yield* Effect.forEach(plugins, (typed) => namedPlugin(reading, survey, typed.trim()))
    return [
      ...named,
      ...(yield* namedSkills(
        reading,
        survey,
        skills.map((typed) => typed.trim()),
      )),
    ]
  }
  const [obvious, candidates] = [obviousOffer(survey), candidatesOf(survey)]
  if (obvious && (!all || candidates.length <= 1)) return [obvious]
  if (all || candidates.length === 0) return []
  const choices = Effect.forEach(candidates, (offer) => choiceOf(reading, offer))
  const picked = yield* (yield* Questions).pick(choices, needsSelection(reading, candidates))
  return picked.map(({ offer }) => offer)
})
