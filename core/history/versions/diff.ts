import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { readFileList, readFiles } from "../../catalog/content.js"
import { diffFiles, FileDiff } from "../../catalog/file-diff.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { skills } from "../../catalog/skill/tables.js"
import { Finding } from "../../inspect/finding.js"
import { loadFindings } from "../../inspect/load-findings.js"
import { Misused, remedy } from "../../kernel/errors.js"
import { operation } from "../../kernel/operation.js"
import { PURGED } from "../../kernel/text.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import { isBy, Moment } from "../../ledger/past/moment.js"
import { changeAt, sidesOf } from "../changes.js"
import { diffAssets } from "./asset-diff.js"
import { requireHistories, skillAt } from "./versions.js"

const MOST_SKILLS = 25

type Pair = readonly [before: Skill | undefined, after: Skill | undefined]

const filesOf = (skill: Skill | undefined) => (skill ? readFileList(skill.digest, skill.name) : Effect.succeed([]))

const compare = ([before, after]: Pair) =>
  Effect.all([filesOf(before), filesOf(after)]).pipe(
    Effect.flatMap(([old, next]) => diffFiles(old, next)),
    Effect.catchTag("NotFound", () =>
      Effect.succeed([FileDiff.make({ path: "", status: "changed", patch: `${PURGED}\n` })]),
    ),
    Effect.map((files) => files.map((file) => ({ skill: (after ?? before)?.name ?? "", ...file }))),
  )

/** A version that is purged cannot be inspected, and its diff says that it is. */
const gainsIn = Effect.fnUntraced(
  function* ([before, after]: Pair) {
    if (!after) return []
    const old = before ? yield* readFiles(before.digest, before.name) : []
    const findings = (yield* loadFindings).gainsBetween(old, yield* readFiles(after.digest, after.name))
    return findings.map((finding) => ({ skill: after.name, ...finding }))
  },
  Effect.catchTag("NotFound", () => Effect.succeed([])),
)

/** By default the last version, against the last one before it that differs. */
const pairOfSkill = Effect.fnUntraced(function* (name: string, from: Moment | undefined, to: Moment | undefined) {
  const histories = yield* requireHistories(name)
  const end = to === undefined ? undefined : yield* pointOf(to)
  const after = end ? skillAt(histories, name, end) : Arr.lastNonEmpty(histories[0]).row
  if (from !== undefined) return [skillAt(histories, name, yield* pointOf(from)), after] satisfies Pair
  const history = histories.find(([{ row }]) => row.id === after?.id) ?? histories[0]
  const earlier = history.findLast(({ row, from }) => (!end || isBy(from, end)) && row.digest !== after?.digest)
  return [earlier?.row ?? after, after] satisfies Pair
})

const pairsIn = (sides: ReturnType<typeof sidesOf>) => {
  const [before, after] = [sides.before.all(skills), sides.after.all(skills)]
  return Array.from(new Set([...after.keys(), ...before.keys()]), (id): Pair => [before.get(id), after.get(id)])
}

export const diff = operation({
  summary: "Compare two versions of a skill, or show what one change did, file by file",
  access: "read",
  input: Schema.Struct({
    name: Schema.optional(Schema.String),
    from: Schema.optional(Moment),
    to: Schema.optional(Moment),
    change: Schema.optional(Moment.annotations({ description: "The position or id of a change, instead of a name" })),
    first: Schema.optional(Schema.String.annotations({ description: "A skill or plugin of that change to put first" })),
  }),
  output: Schema.Struct({
    files: Schema.Array(Schema.Struct({ skill: Schema.String, ...FileDiff.fields })),
    /** The site instructions and presets that a change touched, as `site/ID` and `preset/ID`. */
    assets: Schema.optional(Schema.Array(FileDiff)),
    /** What the newer side can do that the older could not. */
    gains: Schema.optional(Schema.Array(Schema.Struct({ skill: Schema.String, ...Finding.fields }))),
    /** How many more skills the change touched. */
    omitted: Schema.Number,
  }),
  errors: ["invalid-position", "not-found"],
  run: Effect.fn("diff")(function* ({ name, from, to, change, first }) {
    if (change === undefined ? name === undefined : (name ?? from ?? to) !== undefined) {
      return yield* new Misused({
        code: "usage",
        message: "Give either the name of a skill, with any two points, or a change alone.",
        remedies: [
          remedy("compare a skill's versions", "diff", { name: name ?? null }),
          remedy("see what a change did", "diff", { change: change ?? null }),
        ],
      })
    }
    const sides = change === undefined ? undefined : sidesOf(yield* changeAt(change))
    const all = sides ? pairsIn(sides) : [yield* pairOfSkill((name ?? "").normalize(), from, to)]
    const leads = (pair: Pair) => pair.some((skill) => first && (skill?.name === first || skill?.plugin?.id === first))
    const pairs = all
      .filter(([before, after]) => before?.digest !== after?.digest)
      .sort((a, b) => Number(leads(b)) - Number(leads(a)))
    const assets = sides ? yield* diffAssets(sides.before, sides.after) : []
    const files = yield* Effect.forEach(pairs.slice(0, MOST_SKILLS), compare)
    const gains = (yield* Effect.forEach(pairs.slice(0, MOST_SKILLS), gainsIn)).flat()
    return {
      files: files.flat(),
      ...(gains.length > 0 && { gains }),
      ...(assets.length > 0 && { assets }),
      omitted: Math.max(0, pairs.length - MOST_SKILLS),
    }
  }),
})
