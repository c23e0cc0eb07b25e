import * as Effect from "effect/Effect"
import { toName } from "../../catalog/skill/name.js"
import { lastPart } from "../../files/tree/path.js"
import { didYouMean } from "../../kernel/did-you-mean.js"
import { NotFound, Refused, retryWith } from "../../kernel/errors.js"
import { count } from "../../kernel/text.js"
import { type Choice, Questions } from "../questions.js"
import { summaryOf } from "../read/read-skill.js"
import type { Reading } from "../read/reading.js"
import { findCopies } from "./copies.js"
import { descriptionOf, type Offer } from "./offer.js"
import type { Survey } from "./survey.js"

export interface Selection {
  /** Each by its name, `<plugin>:<name>` or its folder. A plugin's skill then comes in by itself. */
  readonly skills?: ReadonlyArray<string> | undefined
  readonly plugins?: ReadonlyArray<string> | undefined
  readonly all?: boolean | undefined
  /** Stands for `all` where the source would otherwise need a selection. */
  readonly allIfSeveral?: boolean | undefined
  /** Makes `allIfSeveral` stand for `all` in any source. */
  readonly list?: boolean | undefined
}

export interface Selected {
  /** A fault in one of these refuses the add, where `all` would pass over it. */
  readonly named: ReadonlyArray<Offer>
  readonly all: boolean
  /** Set where nothing was selected, and the source gave its one skill or plugin. */
  readonly byDefault: boolean
  /** Whether the source was found to need a selection. */
  readonly several: boolean
  /** The folders of the skills that were passed over as copies of a named one. */
  readonly copies: ReadonlyArray<string>
}

const seeAll = retryWith("see what it has", { list: true })

const copiesAmong = <S extends Survey["skills"][number]>(reading: Reading, skills: ReadonlyArray<S>) =>
  Effect.map(
    findCopies(
      reading,
      skills.map(({ path, plugin }) => ({ path, way: plugin ? "ecosystem" : "loose" }) as const),
    ),
    (copies) => new Set(Array.from(copies, ({ path }) => path)),
  )

const noSuchSkill = (reading: Reading, { offers }: Survey, typed: string, names: ReadonlyArray<string>) => {
  const isPlugin = offers.some((offer) => offer.kind !== "skill" && offer.id === typed)
  const hasDeclared = offers.some(({ kind }) => kind === "declared")
  const hint = isPlugin ? " It is a plugin." : didYouMean(typed, names)
  return new NotFound({
    code: "not-found",
    message: `${reading.label} has no skill named "${typed}".${hint}${hasDeclared ? " A declared plugin comes only as a whole." : ""}`,
    facts: { source: reading.label, name: typed },
    remedies: [
      ...(isPlugin || hasDeclared ? [retryWith("take the plugin", { plugins: isPlugin ? [typed] : null })] : []),
      seeAll,
    ],
  })
}

const namedSkills = Effect.fnUntraced(function* (reading: Reading, survey: Survey, names: ReadonlyArray<string>) {
  const known = yield* Effect.forEach(names.length > 0 ? survey.skills : [], (skill) =>
    Effect.map(summaryOf(reading, skill.path), ({ name }) => ({ ...skill, name })),
  )
  const named: Array<Offer> = []
  const copies: Array<string> = []
  for (const typed of names) {
    const [asName, asPath] = [toName(typed), typed.replace(/^\.(?:\/|$)|\/$/g, "")]
    const matches =
      [
        known.filter(({ name, plugin }) => typed === name || typed === `${plugin?.id}:${name}`),
        known.filter(({ path }) => typed !== "" && asPath === path),
        known.filter(({ name, path }) => asName === name || (typed !== "" && typed === lastPart(path))),
      ].find((found) => found.length > 0) ?? []
    const repeated = yield* copiesAmong(reading, matches)
    const [first, ...others] = matches.filter(({ path }) => !repeated.has(path))
    if (!first) {
      return yield* noSuchSkill(
        reading,
        survey,
        typed,
        known.map(({ name }) => name),
      )
    }
    if (others.length > 0) {
      const details = [first, ...others].map(({ path, plugin, name }) => ({
        subject: plugin && !typed.includes(":") ? `${plugin.id}:${name}` : `./${path}`,
        note: path,
      }))
      return yield* new Refused({
        code: "needs-selection",
        message: `${count(details.length, "skill")} here are named ${typed}.\nNothing was installed.`,
        details,
        facts: { name: typed },
        remedies: [retryWith("take the first", { skills: [details[0]?.subject] })],
      })
    }
    named.push({ kind: "skill", path: first.path })
    copies.push(...repeated)
  }
  return { named, copies }
})

const namedPlugin = (reading: Reading, survey: Survey, typed: string): Effect.Effect<Offer, NotFound<"not-found">> => {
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
    message: `${reading.label} has no plugin named "${typed}".${hint}`,
    facts: { source: reading.label, name: typed },
    remedies: [seeAll],
  })
}

/** The picker's lines for one offer. A plugin's skills follow it, and each can be taken alone. */
const choicesOf = Effect.fnUntraced(function* (reading: Reading, offer: Offer, copies: ReadonlySet<string>) {
  const choices: Array<Choice & { readonly offer: Offer }> = []
  if (offer.kind !== "skill") {
    const kind = offer.kind === "remote" ? "remote" : "plugin"
    choices.push({ kind, offer, name: offer.id, description: descriptionOf(offer) })
  }
  const plugin = offer.kind === "ecosystem" ? offer : undefined
  for (const path of offer.kind === "skill" ? [offer.path] : (plugin?.skillFolders ?? [])) {
    if (copies.has(path)) continue
    const { name, description } = yield* summaryOf(reading, path)
    choices.push({ kind: "skill", offer: { kind: "skill", path }, name, description, plugin: plugin?.id })
  }
  return choices
})

/** What a source gives without being asked: its one skill or plugin, or the plugin or skill that its root is. */
const defaultOffer = (survey: Survey, choosable: ReadonlyArray<Offer>): Offer | undefined => {
  if (survey.isOneSkill) return survey.offers.find(({ path }) => path === "")
  const [first, ...others] = choosable.length > 0 ? choosable : survey.offers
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
    message: `${reading.label} holds ${holds.join(" and ")}.\nNothing was installed.`,
    details: offers.map((offer) => ({
      subject: offer.kind === "skill" ? offer.path || "." : offer.id,
      note: `(${nouns[offer.kind]})`,
    })),
    facts: { source: reading.label },
    remedies: [
      seeAll,
      retryWith("choose skills", { skills: null }),
      ...(offers.some(({ kind }) => kind !== "skill") ? [retryWith("choose plugins", { plugins: null })] : []),
      retryWith("take all that is local", { all: true }),
    ],
  })
}

/** Resolves a selection to offers. Where there is none and the source needs one, it asks. */
export const select = Effect.fnUntraced(function* (reading: Reading, survey: Survey, selection: Selection) {
  const trimmed = (names: ReadonlyArray<string> = []) => names.map((typed) => typed.trim())
  const base: Selected = { named: [], all: selection.all === true, byDefault: false, several: false, copies: [] }
  const selected = (fields: Partial<Selected>): Selected => ({ ...base, ...fields })

  if (selection.skills?.length || selection.plugins?.length) {
    const plugins = yield* Effect.forEach(trimmed(selection.plugins), (typed) => namedPlugin(reading, survey, typed))
    const { named, copies } = yield* namedSkills(reading, survey, trimmed(selection.skills))
    return selected({ named: [...plugins, ...named], copies })
  }

  const copies = base.all ? new Set<string>() : yield* copiesAmong(reading, survey.skills)
  const choosable = survey.offers
    .filter((offer) => (offer.kind === "skill" ? !copies.has(offer.path) : offer.kind !== "unusable" || offer.broken))
    .sort((a, b) => Number(a.kind === "remote") - Number(b.kind === "remote"))
  const only = defaultOffer(survey, choosable)
  if (base.all || (selection.allIfSeveral && (selection.list || !only)))
    return selected({ all: true, named: only && choosable.length <= 1 ? [only] : [], several: !only })
  if (only) return selected({ named: [only], byDefault: true, copies: survey.isOneSkill ? [] : [...copies] })
  if (choosable.length === 0) return base

  const choices = Effect.forEach(choosable, (offer) => choicesOf(reading, offer, copies))
  const picked = yield* (yield* Questions).pick(
    Effect.map(choices, (lines) => lines.flat()),
    needsSelection(reading, choosable),
  )
  return selected({ named: picked.map(({ offer }) => offer), several: true })
})
