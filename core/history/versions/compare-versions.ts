import * as Effect from "effect/Effect"
import { readFileList } from "../../catalog/content.js"
import { diffFiles, FileDiff } from "../../catalog/file-diff.js"
import type { Skill } from "../../catalog/skill/skill.js"
import { Misused } from "../../kernel/errors.js"
import { PURGED } from "../../kernel/text.js"
import { currentCatalog } from "../../ledger/library.js"
import { pointOf } from "../../ledger/past/catalog-at.js"
import type { Moment } from "../../ledger/past/moment.js"
import { changeAt } from "../undo/find-change.js"
import type { DiffRequest } from "./diff.js"
import { historiesNamed, readHistories, skillAt, versionAt } from "./versions.js"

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

/** By default the last version, against the last one before it that differs. */
const pairOfSkill = Effect.fnUntraced(function* (name: string, from: Moment | undefined, to: Moment | undefined) {
  const histories = yield* historiesNamed(yield* currentCatalog, yield* readHistories, name)
  const [history] = histories
  const end = to === undefined ? undefined : yield* pointOf(to)
  const after = end ? skillAt(histories, end) : history.latest
  if (from !== undefined) return [skillAt(histories, yield* pointOf(from)), after] satisfies Pair
  const until = end ? (versionAt(history, end)?.position ?? 0) : Number.POSITIVE_INFINITY
  const earlier = history.versions.findLast(
    ({ position, skill }) => position < until && skill && skill.digest !== after?.digest,
  )
  return [earlier?.skill ?? after, after] satisfies Pair
})

const pairsOfChange = Effect.fnUntraced(function* (position: Moment) {
  const [{ change }] = yield* changeAt(position)
  return (yield* readHistories).flatMap(({ versions }): ReadonlyArray<Pair> => {
    const n = versions.findIndex((version) => version.change === change)
    return n < 0 ? [] : [[versions[n - 1]?.skill, versions[n]?.skill]]
  })
})

export const compareVersions = Effect.fn("diff")(function* ({ name, from, to, change }: typeof DiffRequest.Type) {
  if (change === undefined ? name === undefined : (name ?? from ?? to) !== undefined) {
    return yield* new Misused({
      code: "usage",
      message: "Give either the name of a skill, with any two points, or --change POSITION alone.",
    })
  }
  const all = name === undefined ? yield* pairsOfChange(change ?? 0) : [yield* pairOfSkill(name, from, to)]
  const pairs = all.filter(([before, after]) => before?.digest !== after?.digest)
  const files = yield* Effect.forEach(pairs.slice(0, MOST_SKILLS), compare)
  return { files: files.flat(), omitted: Math.max(0, pairs.length - MOST_SKILLS) }
})
