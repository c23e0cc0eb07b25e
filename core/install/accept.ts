import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { PluginInstalled, PluginUpgraded } from "../catalog/plugin/events.js"
import { SkillImported } from "../catalog/skill/events.js"
import type { LoadedFile } from "../files/tree/tree.js"
import { abilitiesOf, atOrOver, type Finding, type Severity, worstFirst } from "../inspect/finding.js"
import { findingsOf } from "../inspect/findings.js"
import { Refused, remedy, type Warning } from "../kernel/errors.js"
import { type Origin, sourceRef } from "../kernel/origin.js"
import { count } from "../kernel/text.js"
import type { Fact } from "../ledger/events/definition.js"
import type { Judgement } from "./conflicts.js"
import { join } from "./discover/listing.js"
import { Questions } from "./questions.js"
import type { Staged } from "./stage.js"

interface Named {
  readonly kind: "skill" | "plugin"
  readonly name: string
}

export interface Inspected extends Named {
  readonly findings: ReadonlyArray<Finding>
}

export interface Arrival extends Named {
  readonly files: ReadonlyArray<LoadedFile>
  /** Where its files can be read again. */
  readonly origin?: Origin | undefined
  /** The user has accepted these very files before, so only `failOn` applies to them. */
  readonly isKnown?: boolean
}

const only = <A extends Inspected>(level: Severity, all: ReadonlyArray<A>): ReadonlyArray<A> =>
  all.map((one) => ({ ...one, findings: atOrOver(level, one.findings) })).filter(({ findings }) => findings.length > 0)

/** The refusal for findings at or over the level that the caller set, if there are any. */
export const overLevel = (level: Severity | undefined, inspected: ReadonlyArray<Inspected>) => {
  const details = (level ? only(level, inspected) : []).flatMap(({ name, findings }) =>
    worstFirst(findings).map(({ path, line, message, code }) => ({
      subject: `${name}/${path}:${line}`,
      note: `${message} [${code}]`,
    })),
  )
  if (details.length === 0) return undefined
  const message = `${count(details.length, "finding is", "findings are")} at or over the level ${level}.\nNothing was changed.`
  return new Refused({ code: "findings", message, details, facts: { level } })
}

const MOST_NAMED = 5

/** What to give `inspect` for an origin. With `isExact`, just its own folder, where an address can name one. */
const inputFor = (origin: Origin | undefined, isExact: boolean) => {
  if (!origin || !["path", "github", "git", "url"].includes(origin.kind)) return { source: null }
  const namesFolder = isExact && origin.kind === "github"
  return { source: sourceRef(namesFolder ? origin : { ...origin, path: undefined }), ref: origin.ref }
}

/** One source for them all, or else that of the worst. */
const remediesFor = (sorted: ReadonlyArray<Inspected & Arrival>) => {
  const [worst] = sorted
  const isShared = sorted.every(({ origin }) => origin?.location === worst?.origin?.location)
  const purpose = isShared ? "see each finding" : `see the findings of ${worst?.name}`
  return [remedy(purpose, "inspect", inputFor(worst?.origin, !isShared || sorted.length === 1))]
}

/** The worst few by name, and the rest together. */
const summaryOf = (notable: ReadonlyArray<Inspected & Arrival>): ReadonlyArray<Warning> => {
  const isHigh = ({ findings }: Inspected) => atOrOver("high", findings).length > 0
  const sorted = notable.toSorted((a, b) => Number(isHigh(b)) - Number(isHigh(a)))
  const groups = [...sorted.slice(0, MOST_NAMED).map((one) => [one]), sorted.slice(MOST_NAMED)]
  return groups.flatMap((group, index) => {
    const [first] = group
    if (!first) return []
    const who = group.length > 1 ? `One or more of ${group.length} others` : first.name
    const abilities = abilitiesOf(group.flatMap(({ findings }) => findings))
    const message = `${who} (${isHigh(first) ? "high" : "medium"}): ${abilities}.`
    const isLast = index === Math.min(sorted.length - 1, MOST_NAMED)
    return [{ code: "findings", message, ...(isLast && { remedies: remediesFor(sorted) }) }]
  })
}

/** Inspects what is about to come in. It fails at `failOn`, and unless `isPreview` asks before a high finding. */
export const acceptFindings = Effect.fnUntraced(function* <A extends Arrival>(
  arrivals: ReadonlyArray<A>,
  failOn: Severity | undefined,
  isPreview = false,
) {
  const inspected = arrivals
    .filter(({ isKnown }) => failOn || !isKnown)
    .map((arrival) => ({ ...arrival, findings: findingsOf(arrival.files, failOn === "low" ? failOn : "medium") }))
  yield* overLevel(failOn, inspected) ?? Effect.void
  const notable = only("medium", inspected).filter(({ isKnown }) => !isKnown)
  const high = only("high", notable)
  if (high.length > 0 && !isPreview) yield* (yield* Questions).findings(high)
  return { notable, warnings: summaryOf(notable) }
})

const subjectOf = (fact: Fact): Named | undefined => {
  if (SkillImported.is(fact)) return { kind: "skill", name: fact.data.skill.name }
  if (PluginInstalled.is(fact) || PluginUpgraded.is(fact)) return { kind: "plugin", name: fact.data.plugin.id }
  return fact.definition.delivers?.(fact.data)
}

/** Notes on each fact that brings a skill or plugin in, or pins or links one, which findings came with it. */
export const withAccepted = (facts: ReadonlyArray<Fact>, inspected: ReadonlyArray<Inspected>): ReadonlyArray<Fact> => {
  const keyOf = ({ kind, name }: Named) => `${kind} ${name}`
  const byKey = new Map(only("medium", inspected).map((one) => [keyOf(one), one.findings]))
  return facts.map((fact) => {
    const subject = subjectOf(fact)
    const findings = subject && byKey.get(keyOf(subject))
    if (!findings || !Predicate.isRecord(fact.data)) return fact
    return { ...fact, data: { ...fact.data, accepted: [...new Set(worstFirst(findings).map(({ code }) => code))] } }
  })
}

/** What an add brings. `key` finds each again once conflicts have settled its name. */
export const arrivalsOf = ({ skills, plugins }: Staged) => [
  ...skills.map(
    ({ draft: { name, files }, prepared: { id, origin } }) =>
      ({ kind: "skill", name, files, origin, key: id }) as const,
  ),
  ...plugins.map((staged) => {
    const inSkills = staged.draft.skills.flatMap(({ path, draft, oneFile }) =>
      draft.files.map((file) => ({ ...file, path: oneFile ? path : join(path, file.path) })),
    )
    const files = [...new Map([...staged.draft.files, ...inSkills].map((file) => [file.path, file])).values()]
    return { kind: "plugin", name: staged.draft.id, files, origin: staged.origin, key: staged } as const
  }),
]

/** The same under the names that they get in the library. */
export const asJudged = (
  inspected: ReadonlyArray<Inspected & { readonly key: unknown }>,
  { skills, plugins }: Judgement,
): ReadonlyArray<Inspected> => {
  const names = new Map<unknown, string>([
    ...skills.flatMap((verdict) => ("skill" in verdict ? [[verdict.prepared.id, verdict.skill.name] as const] : [])),
    ...plugins.flatMap(({ outcome, staged, plugin }) => (outcome === "skipped" ? [] : [[staged, plugin.id] as const])),
  ])
  const given = new Set(names.values())
  return inspected.flatMap((one) => {
    // What the library skips may still be pinned in a project, under its own name.
    const name = names.get(one.key) ?? (given.has(one.name) ? undefined : one.name)
    return name === undefined ? [] : [{ ...one, name }]
  })
}
